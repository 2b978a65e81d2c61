import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  bundlePath
} from "./system-bundle.mjs";
import {
  childEnvironment
} from "./system-child-environment.mjs";
import {
  TAGS_VARIABLE,
  endTree,
  readProcess,
  surveyTree
} from "./system-process-tree.mjs";
import {
  MINUTE,
  SECOND,
  formatDuration
} from "./system-units.mjs";
import {
  Failure
} from "./system-failure.mjs";
import {
  maskCredentials
} from "./system-mask.mjs";
import {
  randomId,
  writeAtomically
} from "./system-files.mjs";

// src/system/supervisor.ts
import { spawn as spawn2 } from "node:child_process";
import { rmSync } from "node:fs";
import { join as join2 } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

// src/system/child-log.ts
import { closeSync, mkdirSync, openSync, writeSync } from "node:fs";
import { dirname } from "node:path";
var LONGEST_LINE = 64 * 1024;
var TAIL_LINES = 30;
var TAIL_LINE_LENGTH = 500;
var ChildLog = class {
  constructor(path, onLines) {
    this.path = path;
    this.onLines = onLines;
    mkdirSync(dirname(path), { recursive: true });
    this.descriptor = openSync(path, "a");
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

// src/system/reaper.ts
import { spawn } from "node:child_process";
import { join } from "node:path";
function childNotesFolder(job) {
  return join(job.folder, "children", job.stepId);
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
var GRACE = 3 * SECOND;
var SURVEY_INTERVAL = 3 * SECOND;
var LONGEST_TIMER = 2 ** 31 - 1;
var running = /* @__PURE__ */ new Set();
function startChild(job, spec) {
  job.signal.throwIfAborted();
  const startedAt = performance.now();
  const tree = { tag: randomId(), since: readProcess(process.pid)?.started ?? 0, sessions: {} };
  const note = join2(childNotesFolder(job), `${tree.tag}.json`);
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
  const isOver = new Promise((resolve) => {
    finish = resolve;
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
async function runOrFail(job, spec, details) {
  const outcome = await runChild(job, spec);
  if (!outcome.ok) throw childFailure(outcome, details);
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
    () => spec.isService || job.info(`${spec.label} is still running (${formatDuration(performance.now() - startedAt)}).`),
    MINUTE / 2
  );
  const name = spec.label.toLowerCase().replace(/^the /, "").replace(/[^a-z0-9]+/g, "-").slice(0, 60);
  const log = new ChildLog(join2(job.folder, "logs", `${name}-${tag}.log`), (lines, stream) => {
    if (spec.printsResult && stream === subprocess.stdout) job.print(lines.join("\n"));
    else if (!spec.quiet) job.info(lines.join("\n"));
    if (!spec.quiet) heartbeat.refresh();
    for (const line of lines) spec.onLine?.(line);
  });
  const streams = [subprocess.stdout, subprocess.stderr].flatMap((stream) => stream ?? []);
  for (const stream of streams) log.follow(stream);
  const closed = new Promise((resolve) => subprocess.once("close", resolve));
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
  childNotesFolder,
  startChild,
  runChild,
  runOrFail,
  childFailure,
  describeEnding,
  stopAllChildren
};
