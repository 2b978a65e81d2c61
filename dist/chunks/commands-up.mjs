import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  buildApex
} from "./commands-build-apex.mjs";
import {
  readProjectLists,
  setupPackages
} from "./commands+pip-projects.mjs";
import {
  setupFramework
} from "./commands+frameworks.mjs";
import {
  readLayout,
  requireCards,
  smokeTest,
  userCommand
} from "./train+train-baseline.mjs";
import {
  commandLine,
  frameworkInput,
  refuseUnreadInputs
} from "./train-nodes+train-witness.mjs";
import {
  loadRecipe
} from "./frameworks-registry.mjs";
import {
  setupTorchNpu
} from "./commands-setup-torch-npu.mjs";
import {
  buildVllmAscend
} from "./compile-vllm.mjs";
import {
  defaultFramework,
  frameworkCheckout,
  projectIn,
  requireCheckout
} from "./compile+compile-sources.build-cache.mjs";
import {
  chooseStack,
  legVersions
} from "./pip-installers+torch.mjs";
import {
  enforceGrade
} from "./stack-resolver.mjs";
import {
  tablesWith
} from "./stack-tables.mjs";
import {
  targetOf
} from "./python+python-project-files.mjs";
import {
  defineCommand,
  describeStack,
  readInventory,
  setupCann
} from "./core.mjs";
import {
  BadInput,
  findCanns
} from "./cann+system-store.mjs";

// src/commands/up.ts
var { stubs: _, ...cannInputs } = setupCann.inputs;
var { origin: _cann, ...cannOutputs } = setupCann.outputs;
var { requirements: _all, "without-dependencies": _some, ...frameworkOutputs } = setupFramework.outputs;
var { origin: _torch, ...torchOutputs } = setupTorchNpu.outputs;
var { "vllm-version": vllm, "vllm-ascend-version": plugin } = buildVllmAscend.outputs;
var outputs = {
  ...cannOutputs,
  ...torchOutputs,
  "vllm-version": vllm,
  "vllm-ascend-version": plugin,
  dropped: setupPackages.outputs.dropped,
  ...frameworkOutputs,
  ...smokeTest.outputs
};
var allInputs = {
  ...cannInputs,
  ...setupTorchNpu.inputs,
  ...buildVllmAscend.inputs,
  ...buildApex.inputs,
  ...setupPackages.inputs,
  ...setupFramework.inputs,
  ...smokeTest.inputs,
  ...frameworkInput("the one in `source-dir`, else `torch` for a `command`, else `colossalai`")
};
var up = defineCommand({
  name: "up",
  role: "train",
  subjectInputs: smokeTest.subjectInputs,
  summary: "Run the whole chain: CANN, the torch stack, the builds a framework needs, your packages, the framework, and one proven step.",
  inputs: allInputs,
  rest: smokeTest.rest,
  outputs,
  onFailure: smokeTest.onFailure,
  async run(context) {
    const inputs = { ...context.inputs, command: commandLine(context.inputs.command, context.rest) };
    const isShown = (name) => name in outputs && (inputs["dry-run"] || inputs.device === "npu" || !/^(grade|reasons)$/.test(name));
    const publish = (values) => context.publish(Object.fromEntries(Object.entries(values).filter(([name]) => isShown(name))));
    const chain = { ...context, inputs, publish, rest: [] };
    await runChain(chain, await planChain(chain));
  },
  async post(job) {
    for (const step of [setupCann, setupTorchNpu]) await step.post?.(job, {});
  }
});
function run(chain, step, inputs) {
  return step.run({ ...chain, inputs });
}
function inputsFor({ inputs }, step) {
  return { ...inputs, "timeout-minutes": step.inputs["timeout-minutes"].absent, "source-dir": void 0 };
}
async function planChain(chain) {
  const { job, inputs, publish, stackFile, inherited } = chain;
  const { device, command, "dry-run": isDry } = inputs;
  const sourceDir = frameworkCheckout(chain, inputs.framework);
  const framework = inputs.framework ?? (command && !sourceDir ? "torch" : defaultFramework(sourceDir));
  publish({ framework, device, verdict: isDry ? void 0 : "failed" });
  const recipe = await loadRecipe(framework);
  requireCheckout(framework, recipe.title, sourceDir);
  refuseUnreadInputs(command ? userCommand : recipe, inputs);
  const { deviceCount, topology } = readLayout(inputs);
  const hasPackages = inputs.packages.length + inputs.requirements.length + legVersions(job).size > 0;
  const chip = device === "npu" && !isDry ? (await requireCards(deviceCount, inputs.chip)).chip : inputs.chip;
  const [found] = device === "npu" && inputs.install !== "always" ? findCanns(inputs["cann-root"]) : [];
  const driver = device === "npu" && !found ? (await readInventory()).driverVersion : void 0;
  const wanted = {
    framework,
    chip,
    "source-dir": sourceDir,
    "framework-version": sourceDir ? void 0 : inputs["framework-version"]
  };
  const machine = { cann: found?.version, chip, driver };
  const { stack, environment } = await chooseStack(
    job,
    { ...inputs, ...wanted, inherited },
    machine,
    tablesWith(stackFile)
  );
  publish({ grade: stack.grade, reasons: stack.reasons });
  enforceGrade(stack, inputs.strict, { notice() {
  }, warning() {
  } });
  if (device === "npu" && !isDry && !command) await recipe.checkMachine?.(stack.frameworkVersion, deviceCount, inputs);
  if (environment) await readProjectLists(job, inputs.packages, inputs.requirements, targetOf(environment.python));
  if (isDry || !(sourceDir || inputs["framework-version"])) {
    const planned = { python: environment?.python.executable, venv: void 0, "python-version": void 0 };
    await run(chain, smokeTest, {
      ...inputs,
      ...planned,
      framework,
      "framework-version": stack.frameworkVersion,
      "dry-run": true
    });
  }
  job.info(
    device === "cpu" ? `A CPU rehearsal of ${recipe.title}: no card or CANN is needed.` : `Planned: ${describeStack(stack)}.`
  );
  return {
    stack,
    wanted,
    deviceCount,
    hasPackages,
    cannVersion: found && !inputs["cann-version"] ? void 0 : stack.cann,
    builds: device === "npu" ? recipe.builds ?? [] : [],
    // It imports all that the set-up's checks do, and compares its gradients. They then serve only to explain its failure.
    stepChecksMore: recipe.checksGradients && !command && !inputs.model && topology.nodes === 1
  };
}
async function runChain(whole, plan) {
  const { inputs, publish } = whole;
  const { stack, wanted, builds } = plan;
  const { chip, framework } = wanted;
  const deferredChecks = [];
  const chain = plan.stepChecksMore ? { ...whole, deferCheck: (check) => deferredChecks.push(check) } : whole;
  const forCann = { ...inputsFor(chain, setupCann), chip, stubs: false, "cann-version": plan.cannVersion };
  const cann = inputs.device === "npu" && await run(chain, setupCann, forCann);
  const python = await run(chain, setupTorchNpu, {
    ...inputsFor(chain, setupTorchNpu),
    ...wanted,
    "device-count": plan.deviceCount,
    ...inputs["dry-run"] && cann && { "cann-version": cann }
  });
  if (python === void 0) {
    const { vllm: vllm2, vllmAscend, frameworkVersion } = stack;
    return publish({ "vllm-version": vllm2, "vllm-ascend-version": vllmAscend, "framework-version": frameworkVersion });
  }
  const place = { python: python.executable, venv: void 0 };
  const checkoutOf = (project) => ({
    "source-dir": projectIn(inputs["source-dir"]) === project ? inputs["source-dir"] : void 0
  });
  const plugin2 = { chip, "vllm-ascend-version": stack.vllmAscend, ...checkoutOf("vllm-ascend") };
  const forPackages = { ...chain, publish: ({ dropped }) => publish({ dropped }) };
  try {
    if (builds.includes("build-vllm-ascend"))
      await run(chain, buildVllmAscend, { ...inputsFor(chain, buildVllmAscend), ...place, ...plugin2 });
    if (builds.includes("build-apex"))
      await run(chain, buildApex, { ...inputsFor(chain, buildApex), ...place, ...checkoutOf("apex") });
    if (plan.hasPackages) await run(forPackages, setupPackages, { ...inputsFor(chain, setupPackages), ...place });
    await run(chain, setupFramework, { ...inputs, ...place, ...wanted });
    await run(chain, smokeTest, { ...inputs, ...place, framework });
  } catch (error) {
    if (!(error instanceof BadInput)) for (const check of deferredChecks) await check();
    throw error;
  }
}

export {
  up
};
