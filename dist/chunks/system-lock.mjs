import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  MINUTE,
  SECOND,
  formatDuration
} from "./system-units.mjs";
import {
  Failure,
  errorCode,
  messageOf
} from "./system-failure.mjs";
import {
  readTextIfPresent
} from "./system-files.mjs";

// src/system/lock.ts
import { spawn } from "node:child_process";
import {
  closeSync,
  constants,
  fchmodSync,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  statSync,
  writeSync
} from "node:fs";
import { hostname } from "node:os";
import { dirname } from "node:path";
function tryLock(path, options = {}) {
  return attempt(path, options, 0);
}
async function acquireLock(job, path, options) {
  const startedAt = performance.now();
  let announcedAt = Number.NEGATIVE_INFINITY;
  for (let patienceMs = 0; ; patienceMs = SECOND) {
    const lock = await attempt(path, options, patienceMs);
    if (lock) return lock;
    job.signal.throwIfAborted();
    const waitedMs = performance.now() - startedAt;
    const holder = lockNote(path) ?? "another job";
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
async function withLock(job, path, options, work) {
  const lock = await acquireLock(job, path, options);
  try {
    return await work(lock);
  } finally {
    lock.release();
  }
}
function lockNote(path) {
  return readTextIfPresent(path)?.trim() || void 0;
}
function describeThisJob() {
  const { GITHUB_REPOSITORY, GITHUB_JOB, GITHUB_RUN_ID } = process.env;
  const where = `pid ${process.pid} on ${hostname()}`;
  return GITHUB_RUN_ID ? `job ${GITHUB_JOB} of ${GITHUB_REPOSITORY} run ${GITHUB_RUN_ID} (${where})` : where;
}
async function attempt(path, options, patienceMs) {
  const descriptor = openLockFile(path);
  let isOpen = true;
  const release = () => {
    if (isOpen) closeSync(descriptor);
    isOpen = false;
  };
  const isTaken = await flock(path, descriptor, options.shared ?? false, patienceMs).catch((error) => {
    release();
    throw error;
  });
  const isCurrent = statSync(path, { throwIfNoEntry: false })?.ino === fstatSync(descriptor).ino;
  if (!isTaken || !isCurrent) {
    release();
    return isTaken ? attempt(path, options, patienceMs) : void 0;
  }
  if (!options.shared) leaveNote(descriptor, options.note ?? describeThisJob());
  return { path, descriptor, release };
}
var HELD_BY_ANOTHER = 1;
function flock(path, descriptor, shared, patienceMs) {
  const args = [shared ? "-s" : "-x", ...patienceMs > 0 ? ["-w", String(patienceMs / SECOND)] : ["-n"], "3"];
  return new Promise((resolve, reject) => {
    const refuse = (reason, fix) => reject(new Failure(`Cannot lock ${path}: ${reason}`, { cause: "lock-unavailable", blame: "runner", fix }));
    spawn("flock", args, { detached: true, stdio: ["ignore", "ignore", "ignore", descriptor] }).on(
      "error",
      (error) => refuse(`flock did not start (${error.message}).`, "Install util-linux, which provides flock.")
    ).on("exit", (code) => {
      if (code === 0 || code === HELD_BY_ANOTHER) resolve(code === 0);
      else
        refuse(`flock exited with code ${code}.`, "Use a folder on a local file system, which supports file locks.");
    });
  });
}
function openLockFile(path) {
  const { O_CREAT, O_EXCL, O_NOFOLLOW, O_RDONLY, O_RDWR } = constants;
  try {
    mkdirSync(dirname(path), { recursive: true });
    try {
      const descriptor = openSync(path, O_CREAT | O_EXCL | O_RDWR);
      fchmodSync(descriptor, 438);
      return descriptor;
    } catch (error) {
      if (errorCode(error) !== "EEXIST") throw error;
    }
    try {
      return openSync(path, O_RDWR | O_NOFOLLOW);
    } catch (error) {
      return errorCode(error) === "ENOENT" ? openLockFile(path) : openSync(path, O_RDONLY | O_NOFOLLOW);
    }
  } catch (error) {
    if (error instanceof Failure || errorCode(error) === "ENOSPC") throw error;
    throw new Failure(`Cannot open the lock file ${path}: ${messageOf(error)}`, {
      cause: "runner-user-permissions",
      blame: "runner",
      fix: `Let this user write to ${dirname(path)}, or choose another folder.`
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
  tryLock,
  acquireLock,
  withLock,
  lockNote,
  describeThisJob
};
