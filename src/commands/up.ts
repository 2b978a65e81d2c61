import { findCanns } from '../cann/find.ts';
import { loadRecipe } from '../frameworks/registry.ts';
import { defaultFramework, requireCheckout } from '../frameworks/setup.ts';
import type { Input, Inputs, Values } from '../inputs/kinds.ts';
import { readInventory } from '../npu/inventory.ts';
import { legVersions } from '../pip/guard/pins.ts';
import { readProjectLists } from '../pip/projects/project-lists.ts';
import { targetOf } from '../python/markers.ts';
import { enforceGrade } from '../stack/resolver/resolve.ts';
import { describeStack } from '../stack/stack.ts';
import { tablesWith } from '../stack/tables/index.ts';
import { BadInput } from '../system/failure.ts';
import { chooseStack } from '../torch/choose.ts';
import { userCommand } from '../train/command.ts';
import { requireCards } from '../train/machine.ts';
import { readLayout } from '../train/smoke.ts';
import { buildApex } from './build-apex.ts';
import { buildVllmAscend } from './build-vllm-ascend.ts';
import { type Command, type Context, defineCommand, type Outputs } from './definition.ts';
import { frameworkCheckout, projectIn } from './inputs/source-dir.ts';
import { commandLine, frameworkInput, refuseUnreadInputs } from './inputs/training.ts';
import { setupCann } from './setup-cann.ts';
import { setupFramework } from './setup-framework.ts';
import { setupPackages } from './setup-packages.ts';
import { setupTorchNpu } from './setup-torch-npu.ts';
import { smokeTest } from './smoke-test.ts';

// Stubs are for machines that cannot train.
const { stubs: _, ...cannInputs } = setupCann.inputs;
// Two commands have an `origin`, and two may build a wheel.
const { origin: _cann, ...cannOutputs } = setupCann.outputs;
const { requirements: _all, 'without-dependencies': _some, ...frameworkOutputs } = setupFramework.outputs;
const { origin: _torch, ...torchOutputs } = setupTorchNpu.outputs;
const { 'vllm-version': vllm, 'vllm-ascend-version': plugin } = buildVllmAscend.outputs;

const outputs = {
  ...cannOutputs,
  ...torchOutputs,
  'vllm-version': vllm,
  'vllm-ascend-version': plugin,
  dropped: setupPackages.outputs.dropped,
  ...frameworkOutputs,
  ...smokeTest.outputs,
};

const allInputs = {
  ...cannInputs,
  ...setupTorchNpu.inputs,
  ...buildVllmAscend.inputs,
  ...buildApex.inputs,
  ...setupPackages.inputs,
  ...setupFramework.inputs,
  ...smokeTest.inputs,
  ...frameworkInput('the one in `source-dir`, else `torch` for a `command`, else `colossalai`'),
};

type Chain = Context<typeof allInputs, typeof outputs>;

export const up = defineCommand({
  name: 'up',
  role: 'train',
  subjectInputs: smokeTest.subjectInputs,
  summary:
    'Run the whole chain: CANN, the torch stack, the builds a framework needs, your packages, the framework, and one proven step.',
  inputs: allInputs,
  rest: smokeTest.rest,
  outputs,
  onFailure: smokeTest.onFailure,
  async run(context) {
    const inputs = { ...context.inputs, command: commandLine(context.inputs.command, context.rest) };
    // A grade is about torch_npu and CANN, and a rehearsal uses neither.
    const isShown = (name: string) =>
      name in outputs && (inputs['dry-run'] || inputs.device === 'npu' || !/^(grade|reasons)$/.test(name));
    const publish = (values: object) =>
      context.publish(Object.fromEntries(Object.entries(values).filter(([name]) => isShown(name))));
    const chain = { ...context, inputs, publish, rest: [] };
    await runChain(chain, await planChain(chain));
  },
  async post(job) {
    for (const step of [setupCann, setupTorchNpu]) await step.post?.(job, {});
  },
});

function run<I extends Inputs, Result>(chain: Chain, step: Command<I, Outputs, Result>, inputs: NoInfer<Values<I>>) {
  return step.run({ ...chain, inputs });
}

/** For a command before the framework's: the deadline is the training step's, and the checkout the framework's. */
function inputsFor({ inputs }: Chain, step: { inputs: { 'timeout-minutes': Input<number> } }) {
  return { ...inputs, 'timeout-minutes': step.inputs['timeout-minutes'].absent, 'source-dir': undefined };
}

/** Chooses the stack, and refuses all that can be refused before it is installed. */
async function planChain(chain: Chain) {
  const { job, inputs, publish, stackFile, inherited } = chain;
  const { device, command, 'dry-run': isDry } = inputs;
  const sourceDir = frameworkCheckout(chain, inputs.framework);
  const framework = inputs.framework ?? (command && !sourceDir ? 'torch' : defaultFramework(sourceDir));
  publish({ framework, device, verdict: isDry ? undefined : 'failed' });
  const recipe = await loadRecipe(framework);
  requireCheckout(framework, recipe.title, sourceDir);
  refuseUnreadInputs(command ? userCommand : recipe, inputs);
  const { deviceCount, topology } = readLayout(inputs);
  const hasPackages = inputs.packages.length + inputs.requirements.length + legVersions(job).size > 0;
  const chip = device === 'npu' && !isDry ? (await requireCards(deviceCount, inputs.chip)).chip : inputs.chip;
  const [found] = device === 'npu' && inputs.install !== 'always' ? findCanns(inputs['cann-root']) : [];
  const driver = device === 'npu' && !found ? (await readInventory()).driverVersion : undefined;
  const wanted = {
    framework,
    chip,
    'source-dir': sourceDir,
    'framework-version': sourceDir ? undefined : inputs['framework-version'],
  };
  const machine = { cann: found?.version, chip, driver };
  const { stack, environment } = await chooseStack(
    job,
    { ...inputs, ...wanted, inherited },
    machine,
    tablesWith(stackFile),
  );
  publish({ grade: stack.grade, reasons: stack.reasons });
  enforceGrade(stack, inputs.strict, { notice() {}, warning() {} }); // setup-torch-npu gives those
  if (device === 'npu' && !isDry && !command) await recipe.checkMachine?.(stack.frameworkVersion, deviceCount, inputs);
  if (environment) await readProjectLists(job, inputs.packages, inputs.requirements, targetOf(environment.python));
  // A framework that is about to be replaced is no judge of the step's inputs.
  if (isDry || !(sourceDir || inputs['framework-version'])) {
    const planned = { python: environment?.python.executable, venv: undefined, 'python-version': undefined };
    await run(chain, smokeTest, {
      ...inputs,
      ...planned,
      framework,
      'framework-version': stack.frameworkVersion,
      'dry-run': true,
    });
  }
  job.info(
    device === 'cpu'
      ? `A CPU rehearsal of ${recipe.title}: no card or CANN is needed.`
      : `Planned: ${describeStack(stack)}.`,
  );
  return {
    stack,
    wanted,
    deviceCount,
    hasPackages,
    cannVersion: found && !inputs['cann-version'] ? undefined : stack.cann,
    builds: device === 'npu' ? (recipe.builds ?? []) : [],
    // It imports all that the set-up's checks do, and compares its gradients. They then serve only to explain its failure.
    stepChecksMore: recipe.checksGradients && !command && !inputs.model && topology.nodes === 1,
  };
}

async function runChain(whole: Chain, plan: Awaited<ReturnType<typeof planChain>>): Promise<void> {
  const { inputs, publish } = whole;
  const { stack, wanted, builds } = plan;
  const { chip, framework } = wanted;
  const deferredChecks: (() => Promise<void>)[] = [];
  const chain: Chain = plan.stepChecksMore ? { ...whole, deferCheck: (check) => deferredChecks.push(check) } : whole;

  const forCann = { ...inputsFor(chain, setupCann), chip, stubs: false, 'cann-version': plan.cannVersion };
  const cann = inputs.device === 'npu' && (await run(chain, setupCann, forCann));
  const python = await run(chain, setupTorchNpu, {
    ...inputsFor(chain, setupTorchNpu),
    ...wanted,
    'device-count': plan.deviceCount,
    ...(inputs['dry-run'] && cann && { 'cann-version': cann }),
  });
  if (python === undefined) {
    const { vllm, vllmAscend, frameworkVersion } = stack;
    return publish({ 'vllm-version': vllm, 'vllm-ascend-version': vllmAscend, 'framework-version': frameworkVersion });
  }

  const place = { python: python.executable, venv: undefined };
  const checkoutOf = (project: string) => ({
    'source-dir': projectIn(inputs['source-dir']) === project ? inputs['source-dir'] : undefined,
  });
  const plugin = { chip, 'vllm-ascend-version': stack.vllmAscend, ...checkoutOf('vllm-ascend') };
  // Its `requirements` would hide those of the torch stack.
  const forPackages: Chain = { ...chain, publish: ({ dropped }) => publish({ dropped }) };
  try {
    if (builds.includes('build-vllm-ascend'))
      await run(chain, buildVllmAscend, { ...inputsFor(chain, buildVllmAscend), ...place, ...plugin });
    if (builds.includes('build-apex'))
      await run(chain, buildApex, { ...inputsFor(chain, buildApex), ...place, ...checkoutOf('apex') });
    if (plan.hasPackages) await run(forPackages, setupPackages, { ...inputsFor(chain, setupPackages), ...place });
    await run(chain, setupFramework, { ...inputs, ...place, ...wanted });
    await run(chain, smokeTest, { ...inputs, ...place, framework });
  } catch (error) {
    if (!(error instanceof BadInput)) for (const check of deferredChecks) await check();
    throw error;
  }
}
