import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  childEnvironment
} from "./system-child-environment.mjs";
import {
  TAGS_VARIABLE,
  endNotedTrees,
  readProcess
} from "./system-process-tree.mjs";
import {
  randomId,
  writeAtomically
} from "./system-files.mjs";

// src/system/holder.ts
import { spawn } from "node:child_process";
import { join } from "node:path";
var LONGEST_JOB_SECONDS = 5 * 24 * 60 * 60;
var HOLD = 'n=$3; while [ -e "$1" ] && [ -e "$2" ] && [ $((n -= 1)) -gt 0 ]; do sleep 1; done';
function holdForJob(job, locks) {
  if (job.host !== "action") return;
  const tree = { tag: randomId(), since: readProcess(process.pid)?.started ?? 0, sessions: {} };
  const note = join(holderNotesFolder(job), `${tree.tag}.json`);
  writeAtomically(note, JSON.stringify(tree));
  const runner = runnerPid();
  const args = ["-c", HOLD, "ascend-ci-holder", note, runner ? `/proc/${runner}` : note, String(LONGEST_JOB_SECONDS)];
  spawn("/bin/sh", args, {
    cwd: "/",
    env: childEnvironment({ [TAGS_VARIABLE]: tree.tag }),
    detached: true,
    stdio: ["ignore", "ignore", "ignore", ...locks.map((lock) => lock.descriptor)]
  }).unref();
}
async function releaseHeldLocks(job) {
  await endNotedTrees(holderNotesFolder(job), 0);
}
function holderNotesFolder(job) {
  return join(job.folder, "holders", job.stepId);
}
function runnerPid() {
  let ancestor = readProcess(process.ppid);
  while (ancestor && !["Runner.Worker", "act", "act_runner"].includes(ancestor.name))
    ancestor = readProcess(ancestor.parent);
  return ancestor?.pid;
}

export {
  holdForJob,
  releaseHeldLocks
};
