import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  frameworkInput
} from "./train-nodes+train-witness.mjs";
import {
  loadRecipe
} from "./frameworks-registry.mjs";
import {
  defaultFramework,
  frameworkCheckout,
  requireCheckout
} from "./compile+compile-sources.build-cache.mjs";
import {
  frameworkPins
} from "./stack-framework-pins.mjs";
import {
  INSTALLER_INPUTS,
  Installer,
  STACK_PACKAGES,
  askedInPlaceOf,
  checkDrift,
  installedStack,
  jobMachine,
  openInstaller,
  planEnvironment,
  plannedPython
} from "./pip-installers+torch.mjs";
import {
  enforceGrade,
  resolveStack
} from "./stack-resolver.mjs";
import {
  tablesWith
} from "./stack-tables.mjs";
import {
  versionFits
} from "./python-requirement.mjs";
import {
  defineCommand,
  shared
} from "./core.mjs";
import {
  Failure
} from "./cann+system-store.mjs";

// src/frameworks/pins.ts
async function holdAskedVersions({ job, installer, stack, tables }) {
  const held = [];
  for (const [name, specifier] of Object.entries(frameworkPins(tables, stack).pins)) {
    const asked = await askedInPlaceOf(job, installer, { name, specifier });
    if (asked === void 0) continue;
    await installer.hold(name, asked);
    held.push(name);
  }
  return held;
}
function reportUnmetPins(request, title, asked, strict) {
  const { job, installer, stack, tables, sourceDir } = request;
  const { pins, areBinding } = frameworkPins(tables, stack);
  if (sourceDir !== void 0 || !areBinding) return false;
  const packages = installer.packages();
  const unmet = Object.entries(pins).filter(
    ([name, pin]) => !STACK_PACKAGES.includes(name) && packages.has(name) && !versionFits(packages.get(name)?.version, pin)
  );
  for (const [name, pin] of unmet) {
    const published = `${title} ${stack.frameworkVersion} is published with ${name}${pin}`;
    const present = `${name} ${packages.get(name)?.version}`;
    if (asked.includes(name)) {
      job.notice(`${published}. This job asks for ${present}, which stays, so the stack is unverified.`);
      continue;
    }
    const message = `${published}. This environment came with ${present}, which stays, so the stack is unverified.`;
    const fix = `Give setup-packages the version that you want, such as ${name}${pin}.`;
    if (strict) throw new Failure(message, { cause: "unverified-stack", fix });
    job.warning(`${message} ${fix}`);
  }
  return unmet.length > 0;
}

// src/commands/setup-framework.ts
var setupFramework = defineCommand({
  name: "setup-framework",
  role: "set-up",
  summary: "Install ColossalAI, verl or MindSpeed-RL, from a release or a checkout, leaving the torch stack as it is.",
  inputs: {
    ...frameworkInput("the one in `source-dir`, else `colossalai`"),
    ...shared("framework-version", "source-dir", "device", "chip", "cann-root"),
    ...INSTALLER_INPUTS,
    ...shared("git-mirror"),
    ...shared("strict", "dry-run")
  },
  outputs: {
    framework: "The framework, which a later `smoke-test` uses unless it is given another.",
    "framework-version": "Its installed version.",
    grade: "The grade of the stack with this framework on it.",
    python: "The interpreter that it is installed for.",
    requirements: "In a dry run, the list of what it installs, for filling the wheel folder of an offline host.",
    "without-dependencies": "In a dry run, those of `requirements` that are installed with `--no-deps`."
  },
  async run(command) {
    const { job, publish, stackFile, deferCheck } = command;
    const sourceDir = frameworkCheckout(command, command.inputs.framework);
    const inputs = { ...command.inputs, "source-dir": sourceDir };
    const framework = inputs.framework ?? defaultFramework(sourceDir);
    publish({ framework });
    const recipe = await loadRecipe(framework);
    requireCheckout(framework, recipe.title, sourceDir);
    const environment = await planEnvironment(job, inputs);
    const machine = jobMachine(job, inputs["cann-root"]);
    const installed = installedStack(plannedPython(environment), machine, recipe.distribution);
    if (installed.torch === void 0 && !inputs["dry-run"]) {
      throw new Failure(`${recipe.title} needs torch, and this job's Python environment has none.`, {
        cause: "package-missing",
        fix: "Run setup-torch-npu first, with the same python, venv and device. It installs the torch that fits, and guards it."
      });
    }
    const tables = tablesWith(stackFile);
    const version = sourceDir ? void 0 : inputs["framework-version"];
    const stackWith = (companions) => resolveStack({ ...inputs, framework, "framework-version": version }, { ...installed, companions }, tables);
    const found = stackWith(installed.companions);
    const pinsTriton = "triton-ascend" in frameworkPins(tables, found).pins;
    const stack = pinsTriton ? stackWith({ ...installed.companions, "triton-ascend": void 0 }) : found;
    publish({ grade: stack.grade });
    enforceGrade(stack, inputs.strict, job);
    const request = { job, stack, tables, sourceDir, isVersionAsked: version !== void 0, inputs };
    if (inputs["dry-run"]) {
      const installer2 = new Installer(job, plannedPython(environment), inputs, false);
      const { withDependencies = [], withoutDependencies = [] } = recipe.requirements?.({ ...request, installer: installer2 }) ?? {};
      publish({
        "framework-version": sourceDir ? void 0 : stack.frameworkVersion,
        requirements: [...withDependencies, ...withoutDependencies],
        "without-dependencies": withoutDependencies
      });
      return job.print([...withDependencies, ...withoutDependencies.map((text) => `${text}  # --no-deps`)].join("\n"));
    }
    checkDrift(job, environment.python);
    const installer = await openInstaller(job, inputs, environment);
    const setUp = { ...request, installer, deferCheck };
    const asked = await holdAskedVersions(setUp);
    const result = await recipe.install(setUp);
    publish({ "framework-version": result.version, python: installer.python.executable });
    if (pinsTriton) {
      const triton = installer.packages().get("triton-ascend")?.version;
      const finished = stackWith({ ...installed.companions, "triton-ascend": triton });
      publish({ grade: finished.grade });
      enforceGrade(finished, inputs.strict, job);
    }
    if (reportUnmetPins(setUp, recipe.title, asked, inputs.strict)) publish({ grade: "unverified" });
    job.info(`${recipe.title} ${result.version} is ready.`);
  }
});

export {
  setupFramework
};
