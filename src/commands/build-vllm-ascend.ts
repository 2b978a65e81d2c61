import { findBuildMachine, withBuildCann, withBuildContext } from '../compile/context.ts';
import { gitRefIn } from '../compile/sources/source.ts';
import { installVllmAscend } from '../compile/vllm/install-plugin.ts';
import { parseVllmRequest } from '../compile/vllm/install-vllm.ts';
import { choosePlugin } from '../compile/vllm/plugin-source.ts';
import { askedSoc, findTarget, spellSoc } from '../compile/vllm/soc.ts';
import { defaultValues, text, toggle } from '../inputs/kinds.ts';
import { shared } from '../inputs/shared.ts';
import { openInstaller } from '../pip/installers/installer.ts';
import { FRAMEWORK_ALIASES, FRAMEWORKS } from '../stack/stack.ts';
import { tablesWith } from '../stack/tables/index.ts';
import { type Context, defineCommand } from './definition.ts';
import { BUILD_INPUTS, BUILD_OUTPUTS } from './inputs/build.ts';
import { checkoutToBuild } from './inputs/source-dir.ts';

/** The framework that the leg or the stack file names, by which `resolve` chooses a vllm-ascend too. */
function frameworkOfJob({ leg, stackFile }: Pick<Context<never, never>, 'leg' | 'stackFile'>) {
  const setting = (name: string) => String(leg?.[name] ?? stackFile?.values.get(name) ?? '') || undefined;
  const written = setting('framework')?.toLowerCase() ?? '';
  const framework = FRAMEWORKS.find((name) => name === (FRAMEWORK_ALIASES[written] ?? written));
  return { framework, 'framework-version': framework && setting('framework-version') };
}

export const buildVllmAscend = defineCommand({
  name: 'build-vllm-ascend',
  role: 'build',
  summary: "Install vLLM and vllm-ascend, compiling once and within the job's real CPU and memory.",
  inputs: {
    ...shared('vllm-ascend-version', 'source-dir', 'chip', 'strict'),
    'vllm-version': text('vLLM release, branch or commit. Defaults to the one that this vllm-ascend is made for.'),
    'soc-version': text(
      "The exact chip to build for, such as `ascend910b1`. Give a builder and its consumers the same. Defaults to the card's.",
    ),
    'from-source': toggle('Compile a release even where its published wheel, or a copy in the image, would do.'),
    ...BUILD_INPUTS,
  },
  outputs: {
    ...BUILD_OUTPUTS,
    'soc-version': 'The chip that was built for, as this release spells `SOC_VERSION`.',
    'vllm-ascend-version': 'The vllm-ascend version.',
    'vllm-version': 'The vLLM version.',
  },
  async run(command) {
    const { job, publish, stackFile } = command;
    const inputs = {
      ...command.inputs,
      ...frameworkOfJob(command),
      'source-dir': checkoutToBuild(command, 'vllm-ascend'),
    };
    // Read first, so that a mistake in them is reported before any work.
    const vllm = inputs['vllm-version'] === undefined ? undefined : parseVllmRequest(inputs['vllm-version']);
    if (inputs['vllm-ascend-version']) gitRefIn('vllm-ascend-version', inputs['vllm-ascend-version']);
    askedSoc(inputs);

    const machine = await findBuildMachine(job, inputs);
    const target = await findTarget(job, inputs, machine);
    await withBuildContext(job, inputs, machine, publish, async (context) => {
      const plugin = await choosePlugin(context, inputs, target, tablesWith(stackFile));
      publish({ 'soc-version': spellSoc(target.soc, plugin.socSpelling), 'vllm-ascend-version': plugin.version });
      await installVllmAscend(context, { plugin, target, vllm, fromSource: inputs['from-source'] }, async () => {
        // Only this installer knows that it made the venv.
        await context.installer.ensurePip();
        const { setupTorchNpu } = await import('./setup-torch-npu.ts');
        const pins =
          plugin.kind === 'release'
            ? { 'vllm-ascend-version': plugin.version }
            : { 'vllm-ascend-version': undefined, 'torch-version': plugin.torch, 'torch-npu-version': plugin.torchNpu };
        const given = { ...inputs, ...pins, chip: target.soc.chip, verify: 'import' } as const;
        await setupTorchNpu.run({
          ...command,
          inputs: { ...defaultValues(setupTorchNpu.inputs), ...given },
          publish() {},
        });
        // Which indexes an installer uses depends on the torch that it finds.
        context.installer = await openInstaller(job, inputs);
        // So does ATB's C++ ABI.
        context.job = await withBuildCann(job, machine);
      });
    });
  },
});
