import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  INSTALLER_INPUTS,
  TORCH_STACK_INPUTS,
  checkPlan,
  checkStack,
  chooseStack,
  describeMachine,
  noteAskedVersions,
  notePlannedLayers,
  noteUnfollowedConstraints,
  openInstaller,
  passIndexesOn,
  planInstall,
  plannedIndexes,
  setUpStack
} from "./pip-installers+torch.mjs";
import {
  saveByteCode
} from "./python-reuse+system-job.mjs";
import {
  enforceGrade
} from "./stack-resolver.mjs";
import {
  tablesWith
} from "./stack-tables.mjs";
import {
  defineCommand,
  escapeMarkdown,
  shared,
  timeoutMinutes
} from "./core.mjs";
import {
  MINUTE
} from "./cann+system-store.mjs";

// src/commands/setup-torch-npu.ts
var setupTorchNpu = defineCommand({
  name: "setup-torch-npu",
  role: "set-up",
  summary: "Install the torch and torch_npu that fit the CANN, Python and architecture, and guard them.",
  inputs: {
    ...shared("torch-version", "torch-npu-version", "python-version", "cann-version", "vllm-ascend-version"),
    ...shared("framework", "framework-version", "chip", "arch", "device", "device-count", "cann-root"),
    ...TORCH_STACK_INPUTS,
    ...INSTALLER_INPUTS,
    ...shared("python-mirror"),
    ...shared("strict", "dry-run"),
    ...timeoutMinutes("the install, and again for the check", 60)
  },
  outputs: {
    python: "Path of the interpreter that has the stack.",
    "python-version": "The Python version, as major and minor.",
    "torch-version": "The torch version, without a label such as `+cpu`. A local build keeps its own, such as `+git1a2b3c`.",
    "torch-npu-version": "The torch_npu version; empty with `device: cpu`.",
    grade: "`paired`, `attested`, `compatible`, `unverified` or `impossible`.",
    reasons: "A list of sentences that explain the grade, with their sources.",
    requirements: "The list of requirements that the stack consists of.",
    indexes: "An object of the `default`, `torch` and `ascend` indexes in the plan. No `default` means the runner's own.",
    origin: "`found` if the stack was there, else `installed`.",
    constraints: "Path of the guard's constraints file; empty with `guard: false`."
  },
  async run({ inputs, job, publish, stackFile, inherited, deferCheck }) {
    const { device, verify } = inputs;
    const machine = await describeMachine(job, inputs);
    const chosen = await chooseStack(job, { ...inputs, inherited }, machine, tablesWith(stackFile));
    const { stack } = chosen;
    publish({
      "python-version": stack.python,
      "torch-version": stack.torch,
      "torch-npu-version": device === "npu" ? stack.torchNpu : "",
      grade: stack.grade,
      reasons: stack.reasons
    });
    enforceGrade(stack, inputs.strict, job);
    const plan = planInstall(chosen);
    publish({ requirements: plan.requirements, indexes: plannedIndexes(inputs, plan.indexNeeds) });
    checkPlan(job, inputs, chosen, plan, machine.cann);
    if (inputs["dry-run"]) {
      job.print(plan.requirements.join("\n"));
      return void 0;
    }
    const installer = await openInstaller(job, inputs, chosen.environment);
    const timeoutMs = inputs["timeout-minutes"] * MINUTE;
    publish({ python: installer.python.executable });
    publish(await setUpStack({ job, installer, choice: inputs, chosen, plan, timeoutMs }, inputs.guard));
    noteAskedVersions(job, installer.python, inputs.extras);
    notePlannedLayers(job, installer.python, stack);
    passIndexesOn(job, inputs);
    noteUnfollowedConstraints(job, inputs.constraints, installer.python);
    const check = verify !== "none" && {
      device,
      verify,
      deviceCount: inputs["device-count"],
      timeoutMs,
      cannRoot: inputs["cann-root"]
    };
    const runCheck = async () => {
      const verdict = check ? await job.phase("Check the torch stack", () => checkStack(job, installer.python, check)) : `torch ${stack.torch} is in place and was not loaded. No NPU was tested.`;
      job.info(verdict);
      job.summary(escapeMarkdown(verdict));
    };
    await (check && deferCheck ? deferCheck(runCheck) : runCheck());
    return installer.python;
  },
  post: (job) => saveByteCode(job, { ranUsersCode: true })
});

export {
  setupTorchNpu
};
