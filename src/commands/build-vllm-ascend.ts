import {
  type BuildContext,
  buildInstaller,
  findBuildMachine,
  withBuildCann,
  withBuildContext,
} from '../compile/context.ts';
import { gitRefIn } from '../compile/sources/source.ts';
import { chooseRelease } from '../compile/vllm/choose-release.ts';
import { installVllmAscend, vllmOf } from '../compile/vllm/install-plugin.ts';
import { parseVllmRequest } from '../compile/vllm/install-vllm.ts';
import { choosePlugin, type PluginRequest, type PluginSource } from '../compile/vllm/plugin-source.ts';
import { askedSoc, findTarget, spellSoc, type Target } from '../compile/vllm/soc.ts';
import { text, toggle, type Values } from '../inputs/kinds.ts';
import { shared } from '../inputs/shared.ts';
import { tablesWith } from '../stack/tables/index.ts';
import { publicVersion } from '../stack/versions/wheel-version.ts';
import { checkStack } from '../torch/check-on-npu.ts';
import { acceptPlan } from '../torch/check-plan.ts';
import { chooseVersions } from '../torch/choose-versions.ts';
import { planInstall } from '../torch/plan.ts';
import { setUpStack } from '../torch/set-up.ts';
import { type Context, defineCommand } from './definition.ts';
import { BUILD_INPUTS, BUILD_OUTPUTS } from './inputs/build.ts';
import { versionsOfJob } from './inputs/job-versions.ts';
import { checkoutToBuild } from './inputs/source-dir.ts';

const VLLM_INPUTS = {
  ...shared('vllm-ascend-version', 'source-dir', 'chip', 'strict'),
  'vllm-version': text('vLLM release, branch or commit. Defaults to the one that this vllm-ascend is made for.'),
  'soc-version': text(
    "The exact chip to build for, such as `ascend910b1`. Give a builder and its consumers the same. Defaults to the card's.",
  ),
  'from-source': toggle('Compile a release even where its published wheel, or a copy in the image, would do.'),
};

export const VLLM_OUTPUTS = {
  'soc-version': 'The chip that was built for, as this release spells `SOC_VERSION`.',
  'vllm-ascend-version': 'The vllm-ascend version.',
  'vllm-version': 'The vLLM version.',
};

export const buildVllmAscend = defineCommand({
  name: 'build-vllm-ascend',
  role: 'build',
  summary: "Install vLLM and vllm-ascend, compiling once and within the job's real CPU and memory.",
  example: '--vllm-ascend-version 0.23.0',
  inputs: { ...VLLM_INPUTS, ...BUILD_INPUTS },
  outputs: { ...BUILD_OUTPUTS, ...VLLM_OUTPUTS },
  async run(context) {
    const { inputs, job, publish } = context;
    const checkout = checkoutToBuild(context, 'vllm-ascend');
    checkVllmInputs(inputs);
    // `resolve` chooses a vllm-ascend by the job's framework too.
    const { framework, 'framework-version': frameworkVersion } = versionsOfJob(context);
    const choice = { ...inputs, framework, 'framework-version': framework && frameworkVersion };
    const tables = tablesWith(context.stackFile);
    const machine = await findBuildMachine(job, inputs);
    const target = await findTarget(job, inputs, machine);
    const installer = await buildInstaller(job, inputs);
    const minutes = inputs['timeout-minutes'];

    await withBuildContext(job, inputs, { ...machine, installer, minutes, publish }, (build) =>
      setUpVllm(context, build, {
        target,
        checkout,
        version: inputs['vllm-ascend-version'],
        chooseRelease: () => chooseRelease(build, choice, target, tables),
        async setUpTorch({ kind, version, torch, torchNpu }) {
          const pins =
            kind === 'release'
              ? { 'vllm-ascend-version': version }
              : { 'vllm-ascend-version': undefined, 'torch-version': torch, 'torch-npu-version': torchNpu };
          const request = { ...choice, ...pins, chip: target.soc.chip, extras: [], wheels: [], guard: true };
          const sources = { machine: { cann: machine.cann?.version }, tables };
          const plan = planInstall(await chooseVersions(job, { python: installer.python }, request, sources));
          // chooseRelease has graded a release's stack.
          if (kind !== 'release') acceptPlan(job, inputs, plan, sources.machine.cann);
          await setUpStack(job, installer, request, plan, minutes);
          await checkStack(job, installer.python, {
            ...machine,
            device: 'npu',
            verify: 'import',
            deviceCount: 1,
            minutes,
          });
          // Which of ATB's libraries are loaded depends on torch's C++ ABI.
          build.job = await withBuildCann(job, machine);
        },
      }),
    );
  },
});

/** Reports a mistake in these before any work. */
export function checkVllmInputs(inputs: Values<typeof VLLM_INPUTS>): void {
  if (inputs['vllm-version']) parseVllmRequest(inputs['vllm-version']);
  if (inputs['vllm-ascend-version']) gitRefIn('vllm-ascend-version', inputs['vllm-ascend-version']);
  askedSoc(inputs);
}

interface VllmPlan extends PluginRequest {
  readonly target: Target;
  /** For an environment that has no torch stack yet. */
  setUpTorch?(plugin: PluginSource): Promise<void>;
}

/** Installs vLLM and vllm-ascend, and returns the latter's version. */
export async function setUpVllm(
  { inputs, publishStack, stackFile }: Context<typeof VLLM_INPUTS, typeof VLLM_OUTPUTS>,
  build: BuildContext,
  { target, setUpTorch, ...request }: VllmPlan,
): Promise<string> {
  const plugin = await choosePlugin(build, request, tablesWith(stackFile));
  publishStack({ 'soc-version': spellSoc(target.soc, plugin.socSpelling), 'vllm-ascend-version': plugin.version });
  const vllm = inputs['vllm-version'] ? parseVllmRequest(inputs['vllm-version']) : vllmOf(plugin);
  publishStack({ 'vllm-version': 'release' in vllm ? vllm.release : vllm.ref });
  await installVllmAscend(build, { plugin, target, vllm, fromSource: inputs['from-source'] }, async () =>
    setUpTorch?.(plugin),
  );
  if (!build.dryRun)
    publishStack({ 'vllm-version': publicVersion(build.installer.packages().get('vllm')?.version ?? '') });
  return plugin.version;
}
