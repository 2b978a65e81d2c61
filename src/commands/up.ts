import { installApex } from '../compile/apex.ts';
import { withBuildContext } from '../compile/context.ts';
import { findTarget } from '../compile/vllm/soc.ts';
import { openInstaller } from '../pip/installers/installer.ts';
import { describeInterpreter } from '../python/interpreter.ts';
import { BadInput } from '../system/failure.ts';
import { noteEnvironment } from '../system/job/state.ts';
import { checkStack } from '../torch/check-on-npu.ts';
import { setUpStack } from '../torch/set-up.ts';
import { setUpVllm } from './build-vllm-ascend.ts';
import { defineCommand } from './definition.ts';
import { BUILD_MINUTES } from './inputs/build.ts';
import { projectIn } from './inputs/source-dir.ts';
import { JOB_INPUTS, JOB_OUTPUTS, type JobContext, type JobPlan, planJob } from './plan-job.ts';
import { setUpCann, setupCann } from './setup-cann.ts';
import { setUpFramework } from './setup-framework.ts';
import { installPackages, PACKAGES_MINUTES } from './setup-packages.ts';
import { setupTorchNpu, TORCH_MINUTES } from './setup-torch-npu.ts';
import { smokeTest, takeStep } from './smoke-test.ts';

export const up = defineCommand({
  name: 'up',
  role: 'train',
  subjectInputs: smokeTest.subjectInputs,
  summary:
    'Run the whole chain: CANN, the torch stack, the builds a framework needs, your packages, the framework, and one proven step.',
  example: '--device cpu',
  inputs: JOB_INPUTS,
  rest: smokeTest.rest,
  outputs: JOB_OUTPUTS,
  onFailure: smokeTest.onFailure,
  run: async (context) => applyPlan(context, await planJob(context)),
  async post(job) {
    for (const part of [setupCann, setupTorchNpu]) await part.post?.(job, {});
  },
});

/** `timeout-minutes` is the training step's, so each earlier part has its own command's default. */
async function applyPlan(context: JobContext, plan: JobPlan): Promise<void> {
  const { job, inputs, publish, publishStack } = context;
  const { torch, packages } = plan;
  let { stack } = torch;
  const cann = plan.cann && (await setUpCann(context, plan.cann)).cann;
  if (inputs['dry-run']) {
    const { vllm, vllmAscend, frameworkVersion } = stack;
    publish({ 'vllm-version': vllm, 'vllm-ascend-version': vllmAscend, 'framework-version': frameworkVersion });
    return job.print(torch.requirements.join('\n'));
  }

  const installer = await openInstaller(job, inputs, torch.environment);
  publishStack({ python: installer.python.executable });
  noteEnvironment(job, installer.python, { framework: stack.framework });
  publish({ constraints: (await setUpStack(job, installer, inputs, torch, TORCH_MINUTES)).constraints });
  context.carryInputsOver();

  // Where the step replaces the checks, they run only to explain a failure.
  const deferred: (() => Promise<void>)[] = [];
  const deferCheck = plan.stepReplacesChecks ? (check: () => Promise<void>) => void deferred.push(check) : undefined;
  const check = { ...inputs, cann, deviceCount: plan.deviceCount, minutes: TORCH_MINUTES };
  const checkTorch = () => checkStack(job, installer.python, check);
  await (deferCheck && inputs.verify !== 'none' ? deferCheck(checkTorch) : checkTorch());

  const checkoutOf = (name: string) => (projectIn(inputs['source-dir']) === name ? inputs['source-dir'] : undefined);
  const builds = plan.cann && { cann, inventory: plan.cann.inventory, installer, minutes: BUILD_MINUTES };
  try {
    const { vllmAscend: version } = stack;
    if (builds && version) {
      const target = await findTarget(job, inputs, builds);
      const request = { target, version, checkout: checkoutOf('vllm-ascend'), chooseRelease: () => version };
      const built = await withBuildContext(job, inputs, builds, (build) => setUpVllm(context, build, request));
      // A branch or a checkout tells its version only once it is read.
      stack = { ...stack, vllmAscend: built };
    }
    const apex = { ref: inputs['apex-version'], checkout: checkoutOf('apex') };
    if (builds && plan.framework.recipe.needsApex)
      await withBuildContext(job, inputs, builds, (build) => installApex(build, apex));
    if (packages && !packages.isEmpty)
      publish({ dropped: (await installPackages(job, installer, packages, stack, PACKAGES_MINUTES)).dropped });
    await setUpFramework(context, installer, { ...plan.framework, stack, deferCheck });
    // CANN and the framework may have added to the Python's import path.
    const python = (await describeInterpreter(job, installer.python.executable)) ?? installer.python;
    await takeStep(context, plan.step, { python, cann });
  } catch (error) {
    if (!(error instanceof BadInput)) for (const explain of deferred) await explain();
    throw error;
  }
}
