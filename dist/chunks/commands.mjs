import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  planStep,
  readLayout,
  requireCards,
  smokeTest,
  takeStep,
  userCommand
} from "./train+train-baseline+train-witness.mjs";
import {
  TORCH_MINUTES,
  TORCH_OUTPUTS,
  publishTorchPlan,
  setupTorchNpu
} from "./commands-setup-torch-npu.mjs";
import {
  VLLM_OUTPUTS,
  buildVllmAscend,
  checkVllmInputs,
  setUpVllm
} from "./compile-vllm.mjs";
import {
  findTarget
} from "./compile-vllm-soc.mjs";
import {
  buildApex
} from "./commands-build-apex.mjs";
import {
  BUILD_MINUTES
} from "./commands-inputs-build.mjs";
import {
  FRAMEWORK_OUTPUTS,
  setUpFramework,
  setupFramework
} from "./commands+frameworks.mjs";
import {
  commandLine,
  frameworkInput,
  refuseUnreadInputs
} from "./commands-inputs+train-baseline+train-nodes.mjs";
import {
  loadRecipe
} from "./frameworks-registry.mjs";
import {
  defaultFramework,
  frameworkCheckout,
  installApex,
  projectIn,
  requireCheckout
} from "./compile+compile-cache+compile-sources.mjs";
import {
  withBuildContext
} from "./compile+compile-limit+compile-wheels.mjs";
import {
  PACKAGES_MINUTES,
  installPackages,
  planPackages,
  setupPackages
} from "./commands+pip-projects.mjs";
import {
  acceptPlan,
  checkStack,
  chooseStack,
  describeInterpreter,
  findPython,
  legVersions,
  openInstaller,
  planInstall,
  setUpStack
} from "./pip-installers+torch.mjs";
import {
  tablesWith
} from "./stack-tables.mjs";
import {
  CANN_INPUTS,
  CANN_MINUTES,
  CANN_OUTPUTS,
  cannRequestOf,
  defineCommand,
  describeStack,
  planCann,
  setUpCann,
  setupCann
} from "./core.mjs";
import {
  withoutMessages
} from "./cann+system-job.mjs";
import {
  BadInput,
  chipOfCann,
  noteEnvironment,
  rememberedCann
} from "./system-store.mjs";

// src/commands/plan-job.ts
var JOB_INPUTS = {
  ...CANN_INPUTS,
  ...setupTorchNpu.inputs,
  ...buildVllmAscend.inputs,
  ...buildApex.inputs,
  ...setupPackages.inputs,
  ...setupFramework.inputs,
  ...smokeTest.inputs,
  ...frameworkInput(
    "the one in `source-dir`, else `colossalai`; but to `torch` for a `command`, and where ColossalAI does not suit the stack or packages that you ask for"
  )
};
var JOB_OUTPUTS = {
  ...CANN_OUTPUTS,
  ...TORCH_OUTPUTS,
  ...VLLM_OUTPUTS,
  dropped: setupPackages.outputs.dropped,
  ...FRAMEWORK_OUTPUTS,
  ...smokeTest.outputs
};
async function planJob(context) {
  const { job, inputs, publish, publishStack, inherited } = context;
  const { device, "dry-run": isDry } = inputs;
  publishStack({ device });
  if (!isDry) publish({ verdict: "failed" });
  const command = commandLine(inputs.command, context.rest);
  const sourceDir = frameworkCheckout(context, inputs.framework);
  const hasPackages = inputs.packages.length + inputs.requirements.length + legVersions(job).size > 0;
  const isDefault = !inputs.framework && !sourceDir && !inputs["framework-version"];
  const hasOwnStack = isDefault && (hasPackages || inputs["vllm-ascend-version"] !== void 0);
  const wanted = inputs.framework ?? (command && !sourceDir || hasOwnStack ? "torch" : defaultFramework(sourceDir));
  publishStack({ framework: wanted });
  const wantedRecipe = await loadRecipe(wanted);
  requireCheckout(wanted, wantedRecipe.title, sourceDir);
  refuseUnreadInputs(command ? userCommand : wantedRecipe, { ...inputs, command });
  const { deviceCount, topology } = readLayout(inputs);
  const tables = tablesWith(context.stackFile);
  const cann = device === "npu" ? await planCannOfJob(context, deviceCount) : void 0;
  const chip = cann?.request.chip ?? chipOfCann(cann?.fitting) ?? inputs.chip;
  const version = sourceDir ? void 0 : inputs["framework-version"];
  const choice = { ...inputs, inherited, chip, framework: wanted, "framework-version": version };
  const machine = cann?.fitting ? { cann: cann.fitting.version, chip } : { chip, driver: cann?.request.driver };
  const torch = planInstall(await chooseStack(job, { ...choice, frameworkYields: isDefault }, machine, tables));
  const { stack, environment } = torch;
  const { framework = wanted } = stack;
  publishStack({ framework });
  publishTorchPlan(context, torch, { withGrade: isDry || device === "npu" });
  acceptPlan(job, inputs, torch, stack.cann);
  if (isDefault && !command && framework === "torch")
    job.info("Plain torch takes the step, since ColossalAI would not suit what this job has or asks for.");
  const recipe = await loadRecipe(framework);
  if (stack.vllmAscend) checkVllmInputs(inputs);
  if (device === "npu" && !isDry && !command) await recipe.checkMachine?.(stack.frameworkVersion, deviceCount, inputs);
  const packages = environment && await planPackages(job, inputs, environment.python);
  const step = { trainer: command ? userCommand : recipe, inputs: { ...inputs, command, framework, tables } };
  if (isDry || !(sourceDir || version)) {
    const trial = { ...step.inputs, "framework-version": stack.frameworkVersion, "dry-run": true };
    const place = { python: environment?.python ?? await findPython(job), cann: void 0 };
    const { plan } = await planStep(isDry ? job : withoutMessages(job), step.trainer, trial, place);
    publish(plan.outputs ?? {});
  }
  job.info(
    cann ? `Planned: ${describeStack(stack)}.` : `A CPU rehearsal of ${recipe.title}: no card or CANN is needed.`
  );
  return {
    cann: cann && { ...cann, version: cann.version ?? stack.cann },
    torch,
    packages,
    framework: { recipe, stack, tables, sourceDir, isVersionAsked: version !== void 0 },
    step,
    deviceCount,
    // The built-in step imports torch and the framework, and compares gradients, which proves more than their own checks.
    stepReplacesChecks: recipe.checksGradients && !command && !inputs.model && topology.nodes === 1
  };
}
async function planCannOfJob(context, deviceCount) {
  const { job, inputs } = context;
  const cards = inputs["dry-run"] ? void 0 : await requireCards(deviceCount, inputs.chip);
  const earlier = rememberedCann(job, inputs["cann-root"]);
  const home = earlier?.isFromSetupCann ? earlier.home : void 0;
  return planCann(job, { ...cannRequestOf(context, CANN_MINUTES), home }, cards?.inventory);
}

// src/commands/up.ts
var up = defineCommand({
  name: "up",
  role: "train",
  subjectInputs: smokeTest.subjectInputs,
  summary: "Run the whole chain: CANN, the torch stack, the builds a framework needs, your packages, the framework, and one proven step.",
  example: "--device cpu",
  inputs: JOB_INPUTS,
  rest: smokeTest.rest,
  outputs: JOB_OUTPUTS,
  onFailure: smokeTest.onFailure,
  run: async (context) => applyPlan(context, await planJob(context)),
  async post(job) {
    for (const part of [setupCann, setupTorchNpu]) await part.post?.(job, {});
  }
});
async function applyPlan(context, plan) {
  const { job, inputs, publish, publishStack } = context;
  const { torch, packages } = plan;
  let { stack } = torch;
  const cann = plan.cann && (await setUpCann(context, plan.cann)).cann;
  if (inputs["dry-run"]) {
    const { vllm, vllmAscend, frameworkVersion } = stack;
    publish({ "vllm-version": vllm, "vllm-ascend-version": vllmAscend, "framework-version": frameworkVersion });
    return job.print(torch.requirements.join("\n"));
  }
  const installer = await openInstaller(job, inputs, torch.environment);
  publishStack({ python: installer.python.executable });
  noteEnvironment(job, installer.python, { framework: stack.framework });
  publish({ constraints: (await setUpStack(job, installer, inputs, torch, TORCH_MINUTES)).constraints });
  context.carryInputsOver();
  const deferred = [];
  const deferCheck = plan.stepReplacesChecks ? (check2) => void deferred.push(check2) : void 0;
  const check = { ...inputs, cann, deviceCount: plan.deviceCount, minutes: TORCH_MINUTES };
  const checkTorch = () => checkStack(job, installer.python, check);
  await (deferCheck && inputs.verify !== "none" ? deferCheck(checkTorch) : checkTorch());
  const checkoutOf = (name) => projectIn(inputs["source-dir"]) === name ? inputs["source-dir"] : void 0;
  const builds = plan.cann && { cann, inventory: plan.cann.inventory, installer, minutes: BUILD_MINUTES };
  try {
    const { vllmAscend: version } = stack;
    if (builds && version) {
      const target = await findTarget(job, inputs, builds);
      const request = { target, version, checkout: checkoutOf("vllm-ascend"), chooseRelease: () => version };
      const built = await withBuildContext(job, inputs, builds, (build) => setUpVllm(context, build, request));
      stack = { ...stack, vllmAscend: built };
    }
    const apex = { ref: inputs["apex-version"], checkout: checkoutOf("apex") };
    if (builds && plan.framework.recipe.needsApex)
      await withBuildContext(job, inputs, builds, (build) => installApex(build, apex));
    if (packages && !packages.isEmpty)
      publish({ dropped: (await installPackages(job, installer, packages, stack, PACKAGES_MINUTES)).dropped });
    await setUpFramework(context, installer, { ...plan.framework, stack, deferCheck });
    const python = await describeInterpreter(job, installer.python.executable) ?? installer.python;
    await takeStep(context, plan.step, { python, cann });
  } catch (error) {
    if (!(error instanceof BadInput)) for (const explain of deferred) await explain();
    throw error;
  }
}

export {
  up
};
