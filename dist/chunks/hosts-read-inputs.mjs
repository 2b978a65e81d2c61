import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  MIB,
  SECOND,
  formatDuration,
  isFile,
  listFolder,
  randomId,
  readJsonIfPresent,
  readTextIfPresent,
  splitPathList,
  writeAtomically
} from "./system-files.mjs";
import {
  BadInput,
  Failure,
  errorCode,
  messageOf
} from "./system-failure.mjs";
import {
  __commonJS,
  __toESM
} from "./runtime.mjs";

// node_modules/fastest-levenshtein/mod.js
var require_mod = __commonJS({
  "node_modules/fastest-levenshtein/mod.js"(exports) {
    "use strict";
    exports.__esModule = true;
    exports.distance = exports.closest = void 0;
    var peq = new Uint32Array(65536);
    var myers_32 = function(a, b) {
      var n = a.length;
      var m = b.length;
      var lst = 1 << n - 1;
      var pv = -1;
      var mv = 0;
      var sc = n;
      var i = n;
      while (i--) {
        peq[a.charCodeAt(i)] |= 1 << i;
      }
      for (i = 0; i < m; i++) {
        var eq = peq[b.charCodeAt(i)];
        var xv = eq | mv;
        eq |= (eq & pv) + pv ^ pv;
        mv |= ~(eq | pv);
        pv &= eq;
        if (mv & lst) {
          sc++;
        }
        if (pv & lst) {
          sc--;
        }
        mv = mv << 1 | 1;
        pv = pv << 1 | ~(xv | mv);
        mv &= xv;
      }
      i = n;
      while (i--) {
        peq[a.charCodeAt(i)] = 0;
      }
      return sc;
    };
    var myers_x = function(b, a) {
      var n = a.length;
      var m = b.length;
      var mhc = [];
      var phc = [];
      var hsize = Math.ceil(n / 32);
      var vsize = Math.ceil(m / 32);
      for (var i = 0; i < hsize; i++) {
        phc[i] = -1;
        mhc[i] = 0;
      }
      var j = 0;
      for (; j < vsize - 1; j++) {
        var mv_1 = 0;
        var pv_1 = -1;
        var start_1 = j * 32;
        var vlen_1 = Math.min(32, m) + start_1;
        for (var k = start_1; k < vlen_1; k++) {
          peq[b.charCodeAt(k)] |= 1 << k;
        }
        for (var i = 0; i < n; i++) {
          var eq = peq[a.charCodeAt(i)];
          var pb = phc[i / 32 | 0] >>> i & 1;
          var mb = mhc[i / 32 | 0] >>> i & 1;
          var xv = eq | mv_1;
          var xh = ((eq | mb) & pv_1) + pv_1 ^ pv_1 | eq | mb;
          var ph = mv_1 | ~(xh | pv_1);
          var mh = pv_1 & xh;
          if (ph >>> 31 ^ pb) {
            phc[i / 32 | 0] ^= 1 << i;
          }
          if (mh >>> 31 ^ mb) {
            mhc[i / 32 | 0] ^= 1 << i;
          }
          ph = ph << 1 | pb;
          mh = mh << 1 | mb;
          pv_1 = mh | ~(xv | ph);
          mv_1 = ph & xv;
        }
        for (var k = start_1; k < vlen_1; k++) {
          peq[b.charCodeAt(k)] = 0;
        }
      }
      var mv = 0;
      var pv = -1;
      var start = j * 32;
      var vlen = Math.min(32, m - start) + start;
      for (var k = start; k < vlen; k++) {
        peq[b.charCodeAt(k)] |= 1 << k;
      }
      var score = m;
      for (var i = 0; i < n; i++) {
        var eq = peq[a.charCodeAt(i)];
        var pb = phc[i / 32 | 0] >>> i & 1;
        var mb = mhc[i / 32 | 0] >>> i & 1;
        var xv = eq | mv;
        var xh = ((eq | mb) & pv) + pv ^ pv | eq | mb;
        var ph = mv | ~(xh | pv);
        var mh = pv & xh;
        score += ph >>> m - 1 & 1;
        score -= mh >>> m - 1 & 1;
        if (ph >>> 31 ^ pb) {
          phc[i / 32 | 0] ^= 1 << i;
        }
        if (mh >>> 31 ^ mb) {
          mhc[i / 32 | 0] ^= 1 << i;
        }
        ph = ph << 1 | pb;
        mh = mh << 1 | mb;
        pv = mh | ~(xv | ph);
        mv = ph & xv;
      }
      for (var k = start; k < vlen; k++) {
        peq[b.charCodeAt(k)] = 0;
      }
      return score;
    };
    var distance2 = function(a, b) {
      if (a.length < b.length) {
        var tmp = b;
        b = a;
        a = tmp;
      }
      if (b.length === 0) {
        return a.length;
      }
      if (a.length <= 32) {
        return myers_32(a, b);
      }
      return myers_x(a, b);
    };
    exports.distance = distance2;
    var closest2 = function(str, arr) {
      var min_distance = Infinity;
      var min_index = 0;
      for (var i = 0; i < arr.length; i++) {
        var dist = distance2(str, arr[i]);
        if (dist < min_distance) {
          min_distance = dist;
          min_index = i;
        }
      }
      return arr[min_index];
    };
    exports.closest = closest2;
  }
});

// src/commands/index.ts
var COMMANDS = /* @__PURE__ */ new Map([
  // One line each: ['setup-cann', async () => (await import('./setup-cann.ts')).setupCann],
]);

// src/hosts/plain-text.ts
import { randomUUID } from "node:crypto";
var WORKFLOW_COMMAND = /^[\s\u0085]*::|##\[/m;
function inertLine(text2) {
  if (!WORKFLOW_COMMAND.test(text2)) return `${text2}
`;
  const token = randomUUID();
  return `::stop-commands::${token}
${text2}
::${token}::
`;
}
async function exitWhenFlushed(code) {
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))));
  process.exit(code);
}

// src/system/suggest.ts
var import_fastest_levenshtein = __toESM(require_mod(), 1);
function didYouMean(written, known) {
  if (known.length === 0) return "";
  const nearest = (0, import_fastest_levenshtein.closest)(written.toLowerCase(), known);
  const isNear = (0, import_fastest_levenshtein.distance)(written.toLowerCase(), nearest) <= Math.max(1, Math.floor(nearest.length / 3));
  const completion = written.length >= 3 ? known.find((name) => name.startsWith(written.toLowerCase())) : void 0;
  const suggestion = isNear ? nearest : completion;
  return suggestion === void 0 ? "" : `Did you mean ${suggestion}? `;
}

// src/commands/inputs/kinds.ts
import { homedir } from "node:os";
import { join, resolve } from "node:path";
var Unacceptable = class extends Error {
};
function parsed(description, parse) {
  return { description, shape: "value", absent: void 0, parse };
}
function text(description) {
  return parsed(description, (value) => value);
}
function path(description) {
  return parsed(description, absolutePath);
}
function absolutePath(value, baseFolder) {
  return value === "~" || value.startsWith("~/") ? join(homedir(), value.slice(1)) : resolve(baseFolder, value);
}
function toggle(description, byDefault = false) {
  const parse = (value) => {
    if (!/^(true|false)$/i.test(value)) throw new Unacceptable("Use true or false.");
    return value.toLowerCase() === "true";
  };
  return { description, shape: "switch", defaultText: String(byDefault), absent: byDefault, parse };
}
function variableName(inputName) {
  return `ASCEND_CI_${inputName.toUpperCase().replaceAll("-", "_")}`;
}

// src/commands/definition.ts
var COMMON_INPUTS = {
  leg: text("One row of the `matrix` output, as JSON. It supplies the inputs that are not given."),
  "stack-file": path("The stack file. Defaults to `ascend-stack.yml` in the working directory, if there is one.")
};
var COMMON_OUTPUTS = {
  record: "Path of the job record, which every command of the job adds to."
};
function allInputs(command) {
  return { ...command.inputs, ...COMMON_INPUTS };
}
function allOutputs(command) {
  return { ...command.outputs, ...COMMON_OUTPUTS };
}

// src/system/mask.ts
var USER_INFO = /(:\/\/)[^\s/?#]{1,2048}@/g;
var SECRET_PARAMETER = /([?&](?:[\w-]{0,40}(?:token|signature|secret|password|credential)|sig|api[_-]?key|access_?key_?id)=)[^\s&#"'<>]+/gi;
function maskCredentials(text2) {
  if (!text2.includes("://")) return text2;
  return text2.replace(USER_INFO, "$1***@").replace(SECRET_PARAMETER, "$1***");
}
function maskedJson(value, indent) {
  return JSON.stringify(value, (_key, item) => typeof item === "string" ? maskCredentials(item) : item, indent);
}
function secretsIn(text2) {
  return [...text2.matchAll(USER_INFO)].map(([match]) => match.slice("://".length, -1)).map((userInfo) => userInfo.slice(userInfo.indexOf(":") + 1)).filter((secret) => secret.length >= 4);
}

// src/system/job-folder.ts
import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { homedir as homedir2, tmpdir } from "node:os";
import { join as join2, resolve as resolve2 } from "node:path";
var JOB_FOLDER_VARIABLE = "ASCEND_CI_JOB_FOLDER";
function shellJobRoots() {
  return [
    join2(process.env.XDG_CACHE_HOME || join2(homedir2(), ".cache"), "ascend-ci", "jobs"),
    join2(tmpdir(), `ascend-ci-jobs-${process.getuid?.() ?? 0}`)
  ];
}
function createJobFolder(legName = "") {
  let refusal;
  for (const folder of candidates(legName)) {
    try {
      mkdirSync(folder, { recursive: true });
      return folder;
    } catch (error) {
      refusal = error;
    }
  }
  throw new Failure(`The job's folder cannot be created: ${messageOf(refusal)}`, {
    cause: "runner-user-permissions",
    blame: "runner",
    fix: `Set ${JOB_FOLDER_VARIABLE} to a folder that this user can write.`
  });
}
function candidates(legName) {
  const { [JOB_FOLDER_VARIABLE]: named, RUNNER_TEMP: runnerTemp } = process.env;
  if (named) return [resolve2(named)];
  if (runnerTemp) return [join2(runnerTemp, "ascend-ci")];
  const name = createHash("sha256").update(`${process.cwd()}\0${legName}`).digest("hex").slice(0, 12);
  return shellJobRoots().map((root) => join2(root, name));
}

// src/system/reaper.ts
import { join as join3 } from "node:path";
function childNotesFolder(job) {
  return join3(job.folder, "children", job.stepId);
}

// src/hosts/step.ts
import { delimiter } from "node:path";

// src/system/record.ts
import { hostname, machine } from "node:os";
import { join as join4 } from "node:path";

// src/system/machine.ts
function inContainer() {
  return isFile("/.dockerenv") || isFile("/run/.containerenv") || Boolean(process.env.KUBERNETES_SERVICE_HOST);
}
function operatingSystem() {
  const release = readTextIfPresent("/etc/os-release") ?? "";
  const field = (key) => new RegExp(`^${key}="?([^"\\n]*)`, "m").exec(release)?.[1]?.toLowerCase();
  return {
    id: field("ID") ?? process.platform,
    version: field("VERSION_ID") ?? "",
    like: field("ID_LIKE")?.split(" ") ?? []
  };
}

// src/system/record.ts
var RECORD_FORMAT = 1;
var RECORD_NAME = /^record-\w+\.json$/;
var MOST_STEPS = 200;
var RecordFile = class {
  /** Differs between jobs, so that their records can be copied into one folder. */
  path;
  constructor(jobFolder) {
    const ours = listFolder(jobFolder).filter((name) => RECORD_NAME.test(name)).map((name) => join4(jobFolder, name)).find((path2) => readRecord(path2) !== void 0);
    this.path = ours ?? join4(jobFolder, `record-${randomId()}.json`);
  }
  read() {
    return readRecord(this.path) ?? { format: RECORD_FORMAT, host: describeHost(), stack: {}, steps: [] };
  }
  update(change) {
    const record = this.read();
    change(record);
    record.steps = record.steps.slice(-MOST_STEPS);
    writeAtomically(this.path, `${maskedJson(record, 2)}
`);
  }
};
function readRecord(path2) {
  const record = readJsonIfPresent(path2);
  const isWhole = record?.format === RECORD_FORMAT && Array.isArray(record.steps) && record.stack && record.host;
  return isWhole ? record : void 0;
}
function describeHost() {
  const { RUNNER_NAME, GITHUB_SERVER_URL, GITHUB_REPOSITORY, GITHUB_RUN_ID } = process.env;
  const { id, version } = operatingSystem();
  return {
    name: hostname(),
    arch: machine(),
    os: `${id} ${version}`.trim(),
    container: inContainer(),
    runner: RUNNER_NAME,
    runUrl: GITHUB_RUN_ID && `${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}/actions/runs/${GITHUB_RUN_ID}`
  };
}

// src/hosts/step.ts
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
  info(text2) {
    this.outlet.log(maskCredentials(text2));
  }
  print(text2) {
    this.outlet.print(maskCredentials(text2));
  }
  notice(text2) {
    this.outlet.annotate("notice", maskCredentials(text2));
  }
  warning(text2) {
    if (this.warnings.includes(text2)) return;
    this.warnings.push(text2);
    this.outlet.annotate("warning", maskCredentials(text2));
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

// src/system/markdown.ts
function escapeMarkdown(text2) {
  return text2.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replace(/[\\`*[\]|~$]|(?<![a-z0-9])_|_(?![a-z0-9])/gi, "\\$&").replace(/\r\n|[\r\n]/g, "<br>");
}
function markdownTable(header, rows) {
  return formattedTable(
    header.map(escapeMarkdown),
    rows.map((row) => row.map(escapeMarkdown))
  );
}
function formattedTable(header, rows) {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
function codeBlock(text2) {
  const longestRun = (text2.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}text
${text2.trimEnd()}
${fence}`;
}
function collapsed(title, markdown) {
  return `<details><summary>${escapeMarkdown(title)}</summary>

${markdown}

</details>`;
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
function verdictLine({ cause, blame, retry }) {
  const rerun = retry ? "A re-run may help." : blame === "unknown" ? "" : "A re-run alone will not help.";
  return `Cause: ${cause}. Blame: ${blame}. ${rerun}`.trimEnd();
}

// src/hosts/run-command.ts
import { setTimeout as sleep } from "node:timers/promises";

// src/system/child-log.ts
var LONGEST_LINE = 64 * 1024;

// src/system/supervisor.ts
var GRACE = 3 * SECOND;
var SURVEY_INTERVAL = 3 * SECOND;
var LONGEST_TIMER = 2 ** 31 - 1;
var running = /* @__PURE__ */ new Set();
async function stopAllChildren() {
  await Promise.all([...running].map((child) => child.stop()));
}

// src/hosts/describe-failure.ts
async function describeFailure(error) {
  const { message, details } = asFailure(error);
  const { cause = "none", blame = "unknown", fix, retry = false, logFile } = details;
  return { cause, blame, message, fix, retry, log: logFile };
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

// src/hosts/read-inputs.ts
import { readFileSync, statSync } from "node:fs";
import { dirname, relative, resolve as resolve3 } from "node:path";
var DEFAULT_STACK_FILES = ["ascend-stack.yml", "ascend-stack.yaml"];
var LARGEST_STACK_FILE = MIB;
function readLeg(given) {
  const text2 = given.get("leg")?.trim();
  if (!text2 || text2 === "null") return void 0;
  const fix = "Pass one row of the matrix output, such as leg: ${{ toJSON(matrix) }}.";
  let leg;
  try {
    leg = JSON.parse(text2);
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
function readValue(name, input, sources) {
  for (const source of sources) {
    const text2 = source.text(name)?.trim();
    if (!text2) continue;
    try {
      return input.parse(text2, source.baseFolder);
    } catch (error) {
      if (!(error instanceof Unacceptable)) throw error;
      const shown = text2.length > 200 ? `${text2.slice(0, 200)}...` : text2;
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
  if (!named) return DEFAULT_STACK_FILES.map((name) => resolve3(name)).find(isFile);
  const path2 = absolutePath(named, process.cwd());
  if (isFile(path2)) return path2;
  throw new BadInput(
    `There is no stack file at ${path2}.`,
    "Check the path, and that the repository is checked out first."
  );
}
async function loadStackFile(path2) {
  const name = relative(process.cwd(), path2);
  if (statSync(path2).size > LARGEST_STACK_FILE) {
    throw new BadInput(
      `${name} is larger than 1 MB, too large for a stack file.`,
      "Check that stack-file names the right file."
    );
  }
  const { parseStackFile } = await import("./stack-stack-file.lazy.mjs");
  return parseStackFile(readFileSync(path2), name);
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
  return failure instanceof BadInput ? 2 : 1;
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
  const cancelled = new Promise((resolve4) => signal.addEventListener("abort", resolve4));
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
  require_mod,
  didYouMean,
  path,
  absolutePath,
  toggle,
  variableName,
  allInputs,
  allOutputs,
  secretsIn,
  JOB_FOLDER_VARIABLE,
  childNotesFolder,
  Step,
  verdictLine,
  runCommand,
  reportEarlyFailure,
  inertLine,
  exitWhenFlushed
};
