import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  verdictLine
} from "./system-verdict-line.mjs";
import {
  RecordFile
} from "./system-record.mjs";
import {
  codeBlock,
  collapsed,
  escapeMarkdown,
  markdownTable
} from "./system-markdown.mjs";
import {
  createJobFolder
} from "./system-job-folder.mjs";
import {
  stopAllChildren
} from "./system-reaper.mjs";
import {
  Unacceptable,
  absolutePath,
  variableName
} from "./commands-definition.mjs";
import {
  MIB,
  SECOND,
  formatDuration
} from "./system-units.mjs";
import {
  BadInput,
  Failure,
  errorCode,
  messageOf
} from "./system-failure.mjs";
import {
  maskCredentials,
  maskedJson
} from "./system-mask.mjs";
import {
  isFile,
  splitPathList
} from "./system-files.mjs";

// src/commands/index.ts
var COMMANDS = /* @__PURE__ */ new Map([
  // One line each: ['setup-cann', async () => (await import('./setup-cann.ts')).setupCann],
  ["setup-torch-npu", async () => (await import("./commands-setup-torch-npu.lazy.mjs")).setupTorchNpu],
  ["setup-cann", async () => (await import("./commands-setup-cann.lazy.mjs")).setupCann],
  ["doctor", async () => (await import("./commands-doctor.lazy.mjs")).doctor],
  ["reserve-npu", async () => (await import("./commands-reserve-npu.lazy.mjs")).reserveNpu],
  ["prune", async () => (await import("./commands-prune.lazy.mjs")).prune],
  ["matrix", async () => (await import("./commands-matrix.lazy.mjs")).matrix],
  ["resolve", async () => (await import("./commands-resolve.lazy.mjs")).resolve],
  ["setup-framework", async () => (await import("./commands-setup-framework.lazy.mjs")).setupFramework],
  ["build-apex", async () => (await import("./commands-build-apex.lazy.mjs")).buildApex],
  ["build-vllm-ascend", async () => (await import("./commands-build-vllm-ascend.lazy.mjs")).buildVllmAscend],
  ["smoke-test", async () => (await import("./commands-smoke-test.lazy.mjs")).smokeTest],
  ["diagnose", async () => (await import("./commands-diagnose.lazy.mjs")).diagnose],
  ["report", async () => (await import("./commands-report.lazy.mjs")).report],
  ["up", async () => (await import("./commands-up.lazy.mjs")).up]
]);

// src/hosts/plain-text.ts
import { randomUUID } from "node:crypto";
var WORKFLOW_COMMAND = /^[\s\u0085]*::|##\[/m;
function inertLine(text) {
  if (!WORKFLOW_COMMAND.test(text)) return `${text}
`;
  const token = randomUUID();
  return `::stop-commands::${token}
${text}
::${token}::
`;
}
async function exitWhenFlushed(code) {
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))));
  process.exit(code);
}

// src/hosts/read-inputs.ts
import { readFileSync, statSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
var DEFAULT_STACK_FILES = ["ascend-stack.yml", "ascend-stack.yaml"];
var LARGEST_STACK_FILE = MIB;
function readLeg(given) {
  const text = given.get("leg")?.trim();
  if (!text || text === "null") return void 0;
  const fix = "Pass one row of the matrix output, such as leg: ${{ toJSON(matrix) }}.";
  let leg;
  try {
    leg = JSON.parse(text);
  } catch (error) {
    throw new BadInput(`leg is not JSON: ${messageOf(error)}`, fix);
  }
  if (typeof leg !== "object" || leg === null || Array.isArray(leg))
    throw new BadInput("leg is not a JSON object.", fix);
  if ("include" in leg) throw new BadInput("leg holds the whole matrix.", fix);
  return leg;
}
async function readInputs(command, given, leg) {
  const cwd = process.cwd();
  const stackPath = locateStackFile(given.get("stack-file")?.trim());
  const stackFile = stackPath ? await loadStackFile(stackPath) : void 0;
  const sources = [
    { origin: "", baseFolder: cwd, text: (name) => given.get(name) },
    { origin: " in the leg", baseFolder: cwd, text: (name) => legText(leg, name) },
    {
      origin: ` in ${relative(cwd, stackPath ?? cwd)}`,
      baseFolder: dirname(stackPath ?? cwd),
      text: (name) => stackFile?.values.get(name)
    }
  ];
  const values = Object.entries(command.inputs).map(([name, input]) => {
    const variable = variableName(name);
    const runner = { origin: ` in ${variable}`, baseFolder: cwd, text: () => process.env[variable] };
    return [name, readValue(name, input, input.runnerMaySet ? [...sources, runner] : sources)];
  });
  return { inputs: Object.fromEntries(values), stackFile };
}
function checkGiven(inputs, given) {
  const source = { origin: "", baseFolder: process.cwd(), text: (name) => given.get(name) };
  for (const [name, input] of Object.entries(inputs)) readValue(name, input, [source]);
}
function readValue(name, input, sources) {
  for (const source of sources) {
    const text = source.text(name)?.trim();
    if (!text) continue;
    try {
      return input.parse(text, source.baseFolder);
    } catch (error) {
      if (!(error instanceof Unacceptable)) throw error;
      const shown = text.length > 200 ? `${text.slice(0, 200)}...` : text;
      throw new BadInput(`${name} cannot be "${shown}"${source.origin}.`, error.message);
    }
  }
  return input.absent;
}
function legText(leg, name) {
  const value = name === "device" ? void 0 : leg?.[name];
  if (value === void 0 || value === null) return void 0;
  return Array.isArray(value) ? value.join("\n") : typeof value === "object" ? JSON.stringify(value) : String(value);
}
function locateStackFile(named) {
  if (!named) return DEFAULT_STACK_FILES.map((name) => resolve(name)).find(isFile);
  const path = absolutePath(named, process.cwd());
  if (isFile(path)) return path;
  throw new BadInput(
    `There is no stack file at ${path}.`,
    "Check the path, and that the repository is checked out first."
  );
}
async function loadStackFile(path) {
  const name = relative(process.cwd(), path);
  if (statSync(path).size > LARGEST_STACK_FILE) {
    throw new BadInput(
      `${name} is larger than 1 MB, too large for a stack file.`,
      "Check that stack-file names the right file."
    );
  }
  const { parseStackFile } = await import("./stack-stack-file.lazy.mjs");
  return parseStackFile(readFileSync(path), name);
}

// src/hosts/step.ts
import { delimiter } from "node:path";
var Step = class {
  constructor(outlet, folder, stepId, signal) {
    this.outlet = outlet;
    this.folder = folder;
    this.stepId = stepId;
    this.signal = signal;
    this.host = outlet.kind;
    this.record = new RecordFile(folder);
  }
  outlet;
  folder;
  stepId;
  signal;
  host;
  record;
  phases = [];
  warnings = [];
  sections = [];
  dryRun = false;
  openPhases = 0;
  info(text) {
    this.outlet.log(maskCredentials(text));
  }
  print(text) {
    this.outlet.print(maskCredentials(text));
  }
  notice(text) {
    this.outlet.annotate("notice", maskCredentials(text));
  }
  warning(text) {
    if (this.warnings.includes(text)) return;
    this.warnings.push(text);
    this.outlet.annotate("warning", maskCredentials(text));
  }
  async phase(title, work) {
    this.signal.throwIfAborted();
    if (this.openPhases++ === 0) this.outlet.startGroup(maskCredentials(title));
    else this.info(title);
    const startedAt = performance.now();
    try {
      return await work();
    } finally {
      const durationMs = performance.now() - startedAt;
      this.phases.push({ title, seconds: Math.round(durationMs) / SECOND });
      if (durationMs >= SECOND) this.info(`${title}: ${formatDuration(durationMs)}`);
      if (--this.openPhases === 0) this.outlet.endGroup();
    }
  }
  summary(markdown) {
    this.sections.push(markdown);
  }
  exportVariable(name, value) {
    process.env[name] = value;
    if (!this.dryRun) this.outlet.exportVariable(name, value);
  }
  prependPath(folders) {
    this.changePath({ prepend: [...new Set(folders)], remove: [] });
  }
  removeFromPath(folders) {
    this.changePath({ prepend: [], remove: folders });
  }
  changePath(change) {
    const { prepend, remove } = change;
    if (prepend.length + remove.length === 0) return;
    const kept = splitPathList(process.env.PATH).filter((entry) => !prepend.includes(entry) && !remove.includes(entry));
    process.env.PATH = [...prepend, ...kept].join(delimiter);
    if (!this.dryRun) this.outlet.changePath(change);
  }
};

// src/hosts/run-command.ts
import { setTimeout as sleep } from "node:timers/promises";

// src/hosts/describe-failure.ts
async function describeFailure(error) {
  const { message, details } = asFailure(error);
  const { cause = "none", blame = "unknown", fix, retry = false, logFile, tail } = details;
  const described = { cause, blame, message, fix, retry, log: logFile };
  if (error instanceof BadInput) return described;
  const { explainFailure } = await import("./diagnose-explain.lazy.mjs");
  return explainFailure(described, tail);
}
function asFailure(error) {
  if (error instanceof Failure) return error;
  const code = errorCode(error);
  if (code === "ENOSPC" || code === "EDQUOT") {
    return new Failure(`The disk is full: ${messageOf(error)}`, {
      cause: "disk-full",
      blame: "runner",
      fix: "Free some space (`ascend-ci prune` empties the store), or choose a folder on a larger disk."
    });
  }
  if (code === "EACCES" || code === "EPERM" || code === "EROFS") {
    return new Failure(`Access was refused: ${messageOf(error)}`, {
      cause: "runner-user-permissions",
      blame: "runner",
      fix: "Give this user access to that path, or choose another."
    });
  }
  if (code === "ENOTDIR" || code === "EISDIR" || code === "EEXIST") {
    return new Failure(`A path cannot be used: ${messageOf(error)}`, {
      cause: "unusable-path",
      blame: "environment",
      fix: "Check that no input names a file where a folder belongs, or the reverse."
    });
  }
  return new Failure(`Unexpected error: ${messageOf(error)}`, {
    cause: "internal-error",
    fix: "This is a fault in ascend-ci. Please report it with the log above.",
    tail: error instanceof Error ? error.stack : void 0
  });
}

// src/hosts/step-summary.ts
var LARGEST_SUMMARY_BYTES = 9e5;
var LONGEST_SHOWN_OUTPUT = 200;
function renderSummary(step, sections, tail) {
  const outputs = Object.entries(step.outputs).flatMap(
    ([name, value]) => name !== "record" && typeof value !== "object" && value !== "" && String(value).length <= LONGEST_SHOWN_OUTPUT ? [[name, String(value)]] : []
  );
  const timings = step.phases.map(({ title, seconds }) => [title, formatDuration(seconds * SECOND)]);
  const outputTable = outputs.length > 0 && markdownTable(["Output", "Value"], outputs);
  const blocks = [
    heading(step),
    step.error && describeError(step.error),
    tail && collapsed("End of the log", codeBlock(tail)),
    ...step.warnings.map((warning) => `> \u26A0\uFE0F ${escapeMarkdown(warning)}`),
    ...sections,
    outputTable && (sections.length > 0 ? collapsed("Outputs", outputTable) : outputTable),
    timings.length > 0 && collapsed("Timings", markdownTable(["Phase", "Time"], timings))
  ];
  let room = LARGEST_SUMMARY_BYTES;
  const fitted = blocks.flatMap((block) => {
    if (!block) return [];
    if (Buffer.byteLength(block) > room) return "A section is too large to show here.";
    room -= Buffer.byteLength(block);
    return block;
  });
  return maskCredentials(`${fitted.join("\n\n")}

`);
}
function heading({ command, status, dryRun, seconds }) {
  const ending = status === "succeeded" ? dryRun ? "dry run" : "done" : status;
  return `### ${status === "succeeded" ? "" : "\u274C "}${command}: ${ending} (${formatDuration(seconds * SECOND)})`;
}
function describeError(error) {
  return [escapeMarkdown(error.message), `**Fix:** ${escapeMarkdown(error.fix)}`, verdictLine(error)].join("\n\n");
}

// src/hosts/run-command.ts
var STACK_OUTPUT = /^(.+-version|cann-home|chip|arch|python|framework|grade|device)$/;
async function runCommand(host, invocation) {
  const { command, given, rest } = invocation;
  const cancellation = listenForCancellation();
  const outputs = {};
  let thrown = invocation.mistake && { error: invocation.mistake };
  let leg;
  try {
    leg = readLeg(given);
  } catch (error2) {
    thrown ??= { error: error2 };
  }
  let job;
  let save;
  try {
    job = new Step(
      host,
      createJobFolder(leg && String(leg.name ?? JSON.stringify(leg))),
      invocation.stepId,
      cancellation
    );
    save = recorder(job, command, leg, outputs);
    save("running");
  } catch (error2) {
    return reportEarlyFailure(host, error2);
  }
  try {
    if (thrown) throw thrown.error;
    invocation.onStart(job.folder);
    const { inputs, stackFile } = await readInputs(command, given, leg);
    job.dryRun = inputs["dry-run"] === true;
    const publish = (values) => {
      Object.assign(outputs, JSON.parse(maskedJson(values)));
      save("running");
    };
    await untilCancelled(command.run({ inputs, job, publish, stackFile, leg, rest }), cancellation);
  } catch (error2) {
    thrown = { error: cancellation.aborted ? cancellation.reason : error2 };
  }
  await stopAllChildren();
  const failure = thrown && asFailure(thrown.error);
  const error = failure && JSON.parse(maskedJson(await describeFailure(failure)));
  const tail = failure?.details.tail;
  if (tail) job.info(`The end of the log:
${tail.replace(/^/gm, "  ")}`);
  if (error) host.reportError(error);
  outputs.record = job.record.path;
  const status = !failure ? "succeeded" : failure.details.cause === "cancelled" ? "cancelled" : "failed";
  const step = save(status, error);
  return { exitCode: exitCodeOf(failure), outputs, error, summary: renderSummary(step, job.sections, tail) };
}
async function reportEarlyFailure(host, thrown) {
  const error = JSON.parse(maskedJson(await describeFailure(thrown)));
  host.reportError(error);
  return { exitCode: exitCodeOf(asFailure(thrown)), outputs: {}, error };
}
function exitCodeOf(failure) {
  if (!failure) return 0;
  return failure instanceof BadInput ? 2 : failure.details.exitCode ?? 1;
}
function recorder(job, command, leg, outputs) {
  const startedAt = /* @__PURE__ */ new Date();
  return (status, error) => {
    const { stepId: id, dryRun, phases, warnings } = job;
    const seconds = (Date.now() - startedAt.getTime()) / SECOND;
    const step = {
      id,
      command: command.name,
      startedAt: startedAt.toISOString(),
      status,
      dryRun,
      seconds,
      phases,
      warnings,
      outputs,
      error
    };
    try {
      job.record.update((record) => {
        if (leg) record.leg = leg;
        const index = record.steps.findIndex((other) => other.id === id);
        record.steps[index === -1 ? record.steps.length : index] = step;
        if (dryRun || command.plansOnly) return;
        for (const [name, value] of Object.entries(outputs)) {
          if (STACK_OUTPUT.test(name) && typeof value === "string" && value !== "") record.stack[name] = value;
        }
      });
    } catch (refusal) {
      job.warning(`The job record cannot be written: ${messageOf(refusal).split(",")[0]}`);
    }
    return step;
  };
}
function listenForCancellation() {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    const details = {
      cause: "cancelled",
      retry: true,
      fix: "Run it again. If a time limit ended it, raise the limit."
    };
    process.on(name, () => controller.abort(new Failure(`Cancelled by ${name}.`, details)));
  }
  process.on("uncaughtException", (error) => controller.abort(error));
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {
  });
  return controller.signal;
}
async function untilCancelled(work, signal) {
  const cancelled = new Promise((resolve2) => signal.addEventListener("abort", resolve2));
  if (!signal.aborted) await Promise.race([work, cancelled]);
  if (!signal.aborted) return;
  const unwound = work.catch(() => {
  });
  await stopAllChildren();
  await Promise.race([unwound, sleep(1.5 * SECOND)]);
  throw signal.reason;
}

export {
  COMMANDS,
  checkGiven,
  Step,
  runCommand,
  reportEarlyFailure,
  inertLine,
  exitWhenFlushed
};
