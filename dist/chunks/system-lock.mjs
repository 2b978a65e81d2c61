import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  Unacceptable,
  absolutePath,
  childEnvironment,
  choice,
  integer,
  parsed,
  path,
  positiveNumber,
  runnerMaySet,
  size,
  text,
  toggle,
  withDefault
} from "./system-child-environment.mjs";
import {
  MIB,
  MINUTE,
  SECOND,
  formatDuration,
  readTextIfPresent
} from "./system-files.mjs";
import {
  Failure,
  errorCode,
  messageOf
} from "./system-failure.mjs";

// src/commands/inputs/shared.ts
import { statSync } from "node:fs";

// src/stack/hardware.ts
var CHIPS = ["310p", "310b", "910", "910b", "a3", "950"];
var CHIP_ALIASES = { a2: "910b", "910a": "910", "910c": "a3", a5: "950" };
var ARCHES = ["aarch64", "x86_64"];
var ARCH_ALIASES = { arm64: "aarch64", amd64: "x86_64", x64: "x86_64" };
var DEVICES = ["npu", "cpu"];

// src/commands/inputs/shared.ts
var SHARED = {
  "cann-version": text("CANN version or range, such as `9.1.0`, `8.3.RC2`, `8.5.x` or `latest`."),
  "torch-version": text("torch version or range, such as `2.9` or `2.7.1`."),
  "torch-npu-version": text("torch_npu version or range, such as `2.9.0.post2`."),
  "python-version": text("Python version or range, such as `'3.10'`. Quote it in YAML."),
  "vllm-ascend-version": text("vllm-ascend version or range, such as `0.23.0`."),
  framework: choice("Training framework.", ["torch", "colossalai", "verl", "mindspeed-rl"], {
    mindspeed_rl: "mindspeed-rl"
  }),
  "framework-version": text("The framework's release. Defaults to the newest that fits the stack."),
  chip: runnerMaySet(choice("Chip family. Detected when a card is present.", CHIPS, CHIP_ALIASES)),
  arch: choice("Processor architecture. Defaults to this machine's.", ARCHES, ARCH_ALIASES),
  python: runnerMaySet(text("Python interpreter to use, by path or name.")),
  venv: runnerMaySet(path("Folder of a virtual environment to use, created if it is missing.")),
  "source-dir": parsed("A checkout to use instead of a release.", existingFolder),
  device: withDefault(choice("Where to compute. `cpu` is a rehearsal that needs no card and no CANN.", DEVICES), "npu"),
  "device-count": withDefault(integer("Number of devices on each node. Each die of an A3 card is one.", 1, 1024), "1"),
  store: runnerMaySet(path("Folder that keeps installs, downloads and wheels between a host's jobs.")),
  strict: toggle("Fail on an `unverified` stack instead of warning."),
  "dry-run": toggle("Return the plan's outputs and change nothing.")
};
function shared(...names) {
  return Object.fromEntries(names.map((name) => [name, SHARED[name]]));
}
function timeoutMinutes(covering, minutes) {
  return { "timeout-minutes": withDefault(positiveNumber(`Deadline in minutes for ${covering}.`), String(minutes)) };
}
function storeLimit(byDefault) {
  const description = "Size that the store may keep, such as `40GiB`. Past it the least recently used entries go, unless a running job uses them.";
  return { "store-limit": withDefault(size(description), byDefault) };
}
function existingFolder(value, baseFolder) {
  const folder = absolutePath(value, baseFolder);
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  throw new Unacceptable(`There is no folder at ${folder}. Check the path, and that an earlier step creates it.`);
}

// src/system/probe.ts
import { spawn } from "node:child_process";
var MOST_OUTPUT = 64 * MIB;
var groups = /* @__PURE__ */ new Set();
process.once("exit", () => groups.forEach(killGroup));
function probe(program, args, options = {}) {
  const { timeoutMs = 30 * SECOND, cwd, env } = options;
  const child = spawn(program, args, {
    cwd,
    env: childEnvironment(env),
    detached: true,
    stdio: ["ignore", "pipe", "pipe"]
  });
  if (child.pid) groups.add(child.pid);
  const text2 = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (chunk) => {
      if (text2[name].length < MOST_OUTPUT) text2[name] += chunk;
    });
  }
  return new Promise((resolve) => {
    const settle = (exitCode, timedOut) => {
      clearTimeout(deadline);
      if (child.pid) killGroup(child.pid);
      resolve({ ok: exitCode === 0, exitCode, timedOut, ...text2 });
    };
    const deadline = setTimeout(() => settle(null, true), timeoutMs);
    child.once("exit", () => child.pid && killGroup(child.pid));
    child.once("close", (exitCode) => settle(exitCode, false));
    child.on("error", (error) => {
      text2.stderr += error.message;
      settle(null, false);
    });
  });
}
function killGroup(leader) {
  if (!groups.delete(leader)) return;
  try {
    process.kill(-leader, "SIGKILL");
  } catch {
  }
}

// src/system/lock.ts
import { spawn as spawn2 } from "node:child_process";
import {
  closeSync,
  constants,
  fchmodSync,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  statSync as statSync2,
  writeSync
} from "node:fs";
import { hostname } from "node:os";
import { dirname } from "node:path";
function tryLock(path2, options = {}) {
  return attempt(path2, options, 0);
}
async function acquireLock(job, path2, options) {
  const startedAt = performance.now();
  let announcedAt = Number.NEGATIVE_INFINITY;
  for (let patienceMs = 0; ; patienceMs = SECOND) {
    const lock = await attempt(path2, options, patienceMs);
    if (lock) return lock;
    job.signal.throwIfAborted();
    const waitedMs = performance.now() - startedAt;
    const holder = lockNote(path2) ?? "another job";
    if (waitedMs >= options.timeoutMs) {
      throw new Failure(`Waited ${formatDuration(waitedMs)} for ${options.subject}, still held by ${holder}.`, {
        cause: "lock-timeout",
        blame: "runner",
        retry: true,
        fix: "Run the job again when that one has ended. The lock frees itself: do not delete its file."
      });
    }
    if (waitedMs - announcedAt >= MINUTE) {
      job.info(`Waiting for ${options.subject}, held by ${holder}.`);
      announcedAt = waitedMs;
    }
  }
}
async function withLock(job, path2, options, work) {
  const lock = await acquireLock(job, path2, options);
  try {
    return await work(lock);
  } finally {
    lock.release();
  }
}
function lockNote(path2) {
  return readTextIfPresent(path2)?.trim() || void 0;
}
function describeThisJob() {
  const { GITHUB_REPOSITORY, GITHUB_JOB, GITHUB_RUN_ID } = process.env;
  const where = `pid ${process.pid} on ${hostname()}`;
  return GITHUB_RUN_ID ? `job ${GITHUB_JOB} of ${GITHUB_REPOSITORY} run ${GITHUB_RUN_ID} (${where})` : where;
}
async function attempt(path2, options, patienceMs) {
  const descriptor = openLockFile(path2);
  let isOpen = true;
  const release = () => {
    if (isOpen) closeSync(descriptor);
    isOpen = false;
  };
  const isTaken = await flock(path2, descriptor, options.shared ?? false, patienceMs).catch((error) => {
    release();
    throw error;
  });
  const isCurrent = statSync2(path2, { throwIfNoEntry: false })?.ino === fstatSync(descriptor).ino;
  if (!isTaken || !isCurrent) {
    release();
    return isTaken ? attempt(path2, options, patienceMs) : void 0;
  }
  if (!options.shared) leaveNote(descriptor, options.note ?? describeThisJob());
  return { path: path2, descriptor, release };
}
var HELD_BY_ANOTHER = 1;
function flock(path2, descriptor, shared2, patienceMs) {
  const args = [shared2 ? "-s" : "-x", ...patienceMs > 0 ? ["-w", String(patienceMs / SECOND)] : ["-n"], "3"];
  return new Promise((resolve, reject) => {
    const refuse = (reason, fix) => reject(new Failure(`Cannot lock ${path2}: ${reason}`, { cause: "lock-unavailable", blame: "runner", fix }));
    spawn2("flock", args, { detached: true, stdio: ["ignore", "ignore", "ignore", descriptor] }).on(
      "error",
      (error) => refuse(`flock did not start (${error.message}).`, "Install util-linux, which provides flock.")
    ).on("exit", (code) => {
      if (code === 0 || code === HELD_BY_ANOTHER) resolve(code === 0);
      else
        refuse(`flock exited with code ${code}.`, "Use a folder on a local file system, which supports file locks.");
    });
  });
}
function openLockFile(path2) {
  const { O_CREAT, O_EXCL, O_NOFOLLOW, O_RDONLY, O_RDWR } = constants;
  try {
    mkdirSync(dirname(path2), { recursive: true });
    try {
      const descriptor = openSync(path2, O_CREAT | O_EXCL | O_RDWR);
      fchmodSync(descriptor, 438);
      return descriptor;
    } catch (error) {
      if (errorCode(error) !== "EEXIST") throw error;
    }
    try {
      return openSync(path2, O_RDWR | O_NOFOLLOW);
    } catch (error) {
      return errorCode(error) === "ENOENT" ? openLockFile(path2) : openSync(path2, O_RDONLY | O_NOFOLLOW);
    }
  } catch (error) {
    if (error instanceof Failure || errorCode(error) === "ENOSPC") throw error;
    throw new Failure(`Cannot open the lock file ${path2}: ${messageOf(error)}`, {
      cause: "runner-user-permissions",
      blame: "runner",
      fix: `Let this user write to ${dirname(path2)}, or choose another folder.`
    });
  }
}
function leaveNote(descriptor, note) {
  try {
    ftruncateSync(descriptor);
    writeSync(descriptor, note, 0);
  } catch {
  }
}

export {
  probe,
  tryLock,
  acquireLock,
  withLock,
  lockNote,
  describeThisJob,
  shared,
  timeoutMinutes,
  storeLimit
};
