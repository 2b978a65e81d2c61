import { planCann } from '../cann/adopt-or-install.ts';
import { chipOfCann, rememberedCann } from '../cann/find.ts';
import { loadRecipe } from '../frameworks/registry.ts';
import { defaultFramework, requireCheckout } from '../frameworks/setup.ts';
import { legVersions } from '../pip/guard/pins.ts';
import { findPython } from '../python/environment.ts';
import { describeStack } from '../stack/stack.ts';
import { tablesWith } from '../stack/tables/index.ts';
import { withoutMessages } from '../system/job/job.ts';
import { acceptPlan } from '../torch/check-plan.ts';
import { chooseStack } from '../torch/choose.ts';
import { planInstall } from '../torch/plan.ts';
import { userCommand } from '../train/command.ts';
import { requireCards } from '../train/machine.ts';
import { planStep, readLayout } from '../train/smoke.ts';
import { buildApex } from './build-apex.ts';
import { buildVllmAscend, checkVllmInputs, VLLM_OUTPUTS } from './build-vllm-ascend.ts';
import type { Context } from './definition.ts';
import { frameworkCheckout } from './inputs/source-dir.ts';
import { commandLine, frameworkInput, refuseUnreadInputs } from './inputs/training.ts';
import { CANN_INPUTS, CANN_MINUTES, CANN_OUTPUTS, cannRequestOf } from './setup-cann.ts';
import { FRAMEWORK_OUTPUTS, setupFramework } from './setup-framework.ts';
import { planPackages, setupPackages } from './setup-packages.ts';
import { publishTorchPlan, setupTorchNpu, TORCH_OUTPUTS } from './setup-torch-npu.ts';
import { smokeTest } from './smoke-test.ts';

export const JOB_INPUTS = {
  ...CANN_INPUTS,
  ...setupTorchNpu.inputs,
  ...buildVllmAscend.inputs,
  ...buildApex.inputs,
  ...setupPackages.inputs,
  ...setupFramework.inputs,
  ...smokeTest.inputs,
  ...frameworkInput(
    'the one in `source-dir`, else `colossalai`; but to `torch` for a `command`, and where ColossalAI does not suit the stack or packages that you ask for',
  ),
};

export const JOB_OUTPUTS = {
  ...CANN_OUTPUTS,
  ...TORCH_OUTPUTS,
  ...VLLM_OUTPUTS,
  dropped: setupPackages.outputs.dropped,
  ...FRAMEWORK_OUTPUTS,
  ...smokeTest.outputs,
};

export type JobContext = Context<typeof JOB_INPUTS, typeof JOB_OUTPUTS>;
export type JobPlan = Awaited<ReturnType<typeof planJob>>;

/** Decides each part of a whole job once, and refuses all that can be refused before anything is installed. */
export async function planJob(context: JobContext) {
  const { job, inputs, publish, publishStack, inherited } = context;
  const { device, 'dry-run': isDry } = inputs;
  publishStack({ device });
  if (!isDry) publish({ verdict: 'failed' });
  const command = commandLine(inputs.command, context.rest);
  const sourceDir = frameworkCheckout(context, inputs.framework);
  const hasPackages = inputs.packages.length + inputs.requirements.length + legVersions(job).size > 0;
  const isDefault = !inputs.framework && !sourceDir && !inputs['framework-version'];
  // The default framework pins packages of its own, which would replace those of the project and of vLLM.
  const hasOwnStack = isDefault && (hasPackages || inputs['vllm-ascend-version'] !== undefined);
  const wanted = inputs.framework ?? ((command && !sourceDir) || hasOwnStack ? 'torch' : defaultFramework(sourceDir));
  publishStack({ framework: wanted });
  const wantedRecipe = await loadRecipe(wanted);
  requireCheckout(wanted, wantedRecipe.title, sourceDir);
  refuseUnreadInputs(command ? userCommand : wantedRecipe, { ...inputs, command });
  const { deviceCount, topology } = readLayout(inputs);

  const tables = tablesWith(context.stackFile);
  const cann = device === 'npu' ? await planCannOfJob(context, deviceCount) : undefined;
  const chip = cann?.request.chip ?? chipOfCann(cann?.fitting) ?? inputs.chip;
  const version = sourceDir ? undefined : inputs['framework-version'];
  const choice = { ...inputs, inherited, chip, framework: wanted, 'framework-version': version };
  const machine = cann?.fitting ? { cann: cann.fitting.version, chip } : { chip, driver: cann?.request.driver };
  const torch = planInstall(await chooseStack(job, { ...choice, frameworkYields: isDefault }, machine, tables));
  const { stack, environment } = torch;
  const { framework = wanted } = stack;
  publishStack({ framework });
  // A grade is about torch_npu and CANN, and a rehearsal uses neither.
  publishTorchPlan(context, torch, { withGrade: isDry || device === 'npu' });
  acceptPlan(job, inputs, torch, stack.cann);
  if (isDefault && !command && framework === 'torch')
    job.info('Plain torch takes the step, since ColossalAI would not suit what this job has or asks for.');

  const recipe = await loadRecipe(framework);
  if (stack.vllmAscend) checkVllmInputs(inputs);
  if (device === 'npu' && !isDry && !command) await recipe.checkMachine?.(stack.frameworkVersion, deviceCount, inputs);
  const packages = environment && (await planPackages(job, inputs, environment.python));
  const step = { trainer: command ? userCommand : recipe, inputs: { ...inputs, command, framework, tables } };
  // A framework that is about to be replaced is no judge of the step's inputs.
  if (isDry || !(sourceDir || version)) {
    const trial = { ...step.inputs, 'framework-version': stack.frameworkVersion, 'dry-run': true };
    const place = { python: environment?.python ?? (await findPython(job)), cann: undefined };
    // The step itself gives the warnings about its inputs, when it runs.
    const { plan } = await planStep<typeof trial>(isDry ? job : withoutMessages(job), step.trainer, trial, place);
    publish(plan.outputs ?? {});
  }
  job.info(
    cann ? `Planned: ${describeStack(stack)}.` : `A CPU rehearsal of ${recipe.title}: no card or CANN is needed.`,
  );
  return {
    cann: cann && { ...cann, version: cann.version ?? stack.cann },
    torch,
    packages,
    framework: { recipe, stack, tables, sourceDir, isVersionAsked: version !== undefined },
    step,
    deviceCount,
    // The built-in step imports torch and the framework, and compares gradients, which proves more than their own checks.
    stepReplacesChecks: recipe.checksGradients && !command && !inputs.model && topology.nodes === 1,
  };
}

/** A CANN that setup-cann chose for this job comes before the machine's others. */
async function planCannOfJob(context: JobContext, deviceCount: number) {
  const { job, inputs } = context;
  const cards = inputs['dry-run'] ? undefined : await requireCards(deviceCount, inputs.chip);
  const earlier = rememberedCann(job, inputs['cann-root']);
  const home = earlier?.isFromSetupCann ? earlier.home : undefined;
  return planCann(job, { ...cannRequestOf(context, CANN_MINUTES), home }, cards?.inventory);
}
