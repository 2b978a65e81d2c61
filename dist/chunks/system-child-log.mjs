import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  MINUTE,
  SECOND,
  TAGS_VARIABLE,
  endTree,
  formatDuration,
  randomId,
  readProcess,
  surveyTree,
  writeAtomically
} from "./system-files.mjs";
import {
  Failure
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

// src/commands/inputs/kinds.ts
import { homedir } from "node:os";
import { join, resolve } from "node:path";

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
function choice(description, choices, aliases = {}) {
  const known = new Map([...choices.map((name) => [name, name]), ...Object.entries(aliases)]);
  const parse = (value) => {
    const chosen = known.get(value.toLowerCase());
    if (chosen === void 0) throw new Unacceptable(`${didYouMean(value, choices)}Use one of: ${choices.join(", ")}.`);
    return chosen;
  };
  return { ...parsed(description, parse), choices };
}
function toggle(description, byDefault = false) {
  const parse = (value) => {
    if (!/^(true|false)$/i.test(value)) throw new Unacceptable("Use true or false.");
    return value.toLowerCase() === "true";
  };
  return { description, shape: "switch", defaultText: String(byDefault), absent: byDefault, parse };
}
function integer(description, least = 1, most = Number.MAX_SAFE_INTEGER) {
  return parsed(description, (value) => {
    if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    const range = most === Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`;
    throw new Unacceptable(`Use a whole number ${range}.`);
  });
}
function positiveNumber(description) {
  return parsed(description, (value) => {
    if (Number.isFinite(Number(value)) && Number(value) > 0) return Number(value);
    throw new Unacceptable("Use a number above 0, such as 5 or 0.5.");
  });
}
function withDefault(input, defaultText) {
  return { ...input, defaultText, absent: input.parse(defaultText, ".") };
}
function runnerMaySet(input) {
  return { ...input, runnerMaySet: true };
}
function variableName(inputName) {
  return `ASCEND_CI_${inputName.toUpperCase().replaceAll("-", "_")}`;
}

// src/commands/definition.ts
function defineCommand(command) {
  return command;
}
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

// src/system/reaper.ts
import { spawn } from "node:child_process";
import { join as join2 } from "node:path";

// src/system/bundle.ts
import { fileURLToPath } from "node:url";
function bundlePath(path2) {
  return fileURLToPath(new URL(`../${path2}`, import.meta.url));
}

// src/system/child-environment.ts
var RUNNER_CHANNELS = /^(GITHUB_(ENV|OUTPUT|PATH|STATE|STEP_SUMMARY)$|ACTIONS_)/;
function childEnvironment(changes = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !RUNNER_CHANNELS.test(name));
  const merged = Object.entries({ ...Object.fromEntries(inherited), ...changes });
  return Object.fromEntries(merged.filter(([, value]) => value !== void 0));
}

// src/system/reaper.ts
function childNotesFolder(job) {
  return join2(job.folder, "children", job.stepId);
}
var WAIT_THEN_REAP = 'read -r _; rmdir "$1" 2>/dev/null || [ ! -d "$1" ] || exec "$2" "$3" "$1"';
var isWatching = false;
function startReaper(job) {
  if (isWatching) return;
  isWatching = true;
  const args = [
    "-c",
    WAIT_THEN_REAP,
    "ascend-ci-reaper",
    childNotesFolder(job),
    process.execPath,
    bundlePath("reap.mjs")
  ];
  const reaper = spawn("/bin/sh", args, {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    cwd: "/",
    env: childEnvironment()
  });
  reaper.on("error", (error) => job.warning(`Children may outlive this step if it is killed: ${error.message}`));
  reaper.unref();
  reaper.stdin.unref();
}

// src/system/supervisor.ts
import { spawn as spawn2 } from "node:child_process";
import { rmSync } from "node:fs";
import { join as join3 } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

// src/system/child-log.ts
import { closeSync, mkdirSync, openSync, writeSync } from "node:fs";
import { dirname } from "node:path";
var LONGEST_LINE = 64 * 1024;
var TAIL_LINES = 30;
var TAIL_LINE_LENGTH = 500;
var ChildLog = class {
  constructor(path2, onLines) {
    this.path = path2;
    this.onLines = onLines;
    mkdirSync(dirname(path2), { recursive: true });
    this.descriptor = openSync(path2, "a");
  }
  path;
  onLines;
  descriptor;
  lastLines = [];
  flushes = [];
  follow(stream) {
    let unfinished = "";
    const flush = () => {
      this.add([unfinished], stream);
      unfinished = "";
    };
    stream.setEncoding("utf8").on("data", (chunk) => {
      const lines = (unfinished + chunk).split(/[\r\n]+/);
      unfinished = lines.pop() ?? "";
      this.add(lines, stream);
      if (unfinished.length > LONGEST_LINE) flush();
    });
    this.flushes.push(flush);
  }
  /** Takes in any unterminated lines, and returns the tail. */
  close() {
    for (const flush of this.flushes) flush();
    this.closeFile();
    return this.lastLines.join("\n");
  }
  add(written, stream) {
    const lines = written.filter((line) => line !== "").map(maskCredentials);
    if (lines.length === 0) return;
    const shortened = lines.slice(-TAIL_LINES).map((line) => line.slice(0, TAIL_LINE_LENGTH));
    this.lastLines = [...this.lastLines, ...shortened].slice(-TAIL_LINES);
    try {
      if (this.descriptor !== void 0) writeSync(this.descriptor, `${lines.join("\n")}
`);
    } catch {
      this.closeFile();
    }
    this.onLines(lines, stream);
  }
  closeFile() {
    if (this.descriptor !== void 0) closeSync(this.descriptor);
    this.descriptor = void 0;
  }
};

// src/system/supervisor.ts
var GRACE = 3 * SECOND;
var SURVEY_INTERVAL = 3 * SECOND;
var LONGEST_TIMER = 2 ** 31 - 1;
var running = /* @__PURE__ */ new Set();
function startChild(job, spec) {
  job.signal.throwIfAborted();
  const startedAt = performance.now();
  const tree = { tag: randomId(), since: readProcess(process.pid)?.started ?? 0, sessions: {} };
  const note = join3(childNotesFolder(job), `${tree.tag}.json`);
  writeAtomically(note, JSON.stringify(tree));
  startReaper(job);
  const subprocess = spawn2(spec.program, spec.args, {
    cwd: spec.cwd,
    env: childEnvironment({ ...spec.env, [TAGS_VARIABLE]: `${process.env[TAGS_VARIABLE] ?? ""} ${tree.tag}`.trim() }),
    detached: true,
    stdio: ["ignore", "pipe", "pipe", ...(spec.holding ?? []).map((lock) => lock.descriptor)]
  });
  if (subprocess.pid) tree.sessions[subprocess.pid] = readProcess(subprocess.pid)?.started ?? 0;
  const output = relayOutput(job, spec, subprocess, tree.tag);
  const survey = keepNoteCurrent(note, tree);
  let endedBy;
  let ending;
  let finish = () => {
  };
  const isOver = new Promise((resolve2) => {
    finish = resolve2;
  });
  const end = (reason) => {
    if (!ending) endedBy ??= reason;
    finish();
  };
  subprocess.once("exit", (exitCode, signal) => {
    ending = { exitCode, signal };
    finish();
  });
  subprocess.on("error", (error) => {
    ending ??= { exitCode: null, signal: null, startError: error.message };
    finish();
  });
  const deadline = setTimeout(() => end("deadline"), Math.min(spec.timeoutMs, LONGEST_TIMER));
  const finished = isOver.then(async () => {
    clearTimeout(deadline);
    clearInterval(survey);
    const survivors = await endTree(tree, GRACE);
    if (survivors.length === 0) rmSync(note, { force: true });
    else
      job.warning(`${spec.label} left processes that ignore SIGKILL: ${survivors.map(({ pid }) => pid).join(", ")}.`);
    const tail = await output.drain();
    running.delete(child);
    const { exitCode = null, signal = null, startError } = ending ?? {};
    const durationMs = performance.now() - startedAt;
    const ok = exitCode === 0 && endedBy === void 0;
    return { label: spec.label, ok, exitCode, signal, endedBy, startError, durationMs, tail, logFile: output.path };
  });
  const child = {
    logFile: output.path,
    finished,
    stop() {
      end("stop");
      return finished;
    }
  };
  running.add(child);
  return child;
}
async function runChild(job, spec) {
  const outcome = await startChild(job, spec).finished;
  job.signal.throwIfAborted();
  return outcome;
}
function childFailure(outcome, details) {
  const { tail, logFile } = outcome;
  const timeout = outcome.endedBy === "deadline" ? { cause: "timeout" } : {};
  return new Failure(`${outcome.label} ${describeEnding(outcome)}.`, { tail, logFile, ...details, ...timeout });
}
function describeEnding({ startError, endedBy, signal, exitCode, durationMs }) {
  if (startError) return `could not be started (${startError})`;
  if (endedBy === "deadline") return `timed out, and was stopped after ${formatDuration(durationMs)}`;
  if (endedBy === "stop") return "was stopped";
  return signal ? `was killed by ${signal}` : `exited with code ${exitCode}`;
}
async function stopAllChildren() {
  await Promise.all([...running].map((child) => child.stop()));
}
function keepNoteCurrent(note, tree) {
  let noted = "";
  const save = () => {
    if (noted === JSON.stringify(tree)) return;
    noted = JSON.stringify(tree);
    try {
      writeAtomically(note, noted);
    } catch {
    }
  };
  save();
  return setInterval(() => {
    surveyTree(tree);
    save();
  }, SURVEY_INTERVAL);
}
function relayOutput(job, spec, subprocess, tag) {
  const startedAt = performance.now();
  const heartbeat = setInterval(
    () => job.info(`${spec.label} is still running (${formatDuration(performance.now() - startedAt)}).`),
    MINUTE / 2
  );
  const name = spec.label.toLowerCase().replace(/^the /, "").replace(/[^a-z0-9]+/g, "-").slice(0, 60);
  const log = new ChildLog(join3(job.folder, "logs", `${name}-${tag}.log`), (lines, stream) => {
    if (spec.printsResult && stream === subprocess.stdout) job.print(lines.join("\n"));
    else if (!spec.quiet) job.info(lines.join("\n"));
    if (!spec.quiet) heartbeat.refresh();
    for (const line of lines) spec.onLine?.(line);
  });
  const streams = [subprocess.stdout, subprocess.stderr].flatMap((stream) => stream ?? []);
  for (const stream of streams) log.follow(stream);
  const closed = new Promise((resolve2) => subprocess.once("close", resolve2));
  return {
    path: log.path,
    async drain() {
      clearInterval(heartbeat);
      await Promise.race([closed, sleep(2 * SECOND, void 0, { ref: false })]);
      for (const stream of streams) stream.destroy();
      return log.close();
    }
  };
}

export {
  childEnvironment,
  maskCredentials,
  maskedJson,
  secretsIn,
  childNotesFolder,
  runChild,
  childFailure,
  stopAllChildren,
  require_mod,
  didYouMean,
  Unacceptable,
  parsed,
  text,
  path,
  absolutePath,
  choice,
  toggle,
  integer,
  positiveNumber,
  withDefault,
  runnerMaySet,
  variableName,
  defineCommand,
  allInputs,
  allOutputs
};
