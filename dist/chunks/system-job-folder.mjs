import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  Failure,
  messageOf
} from "./system-failure.mjs";

// src/system/job-folder.ts
import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
var JOB_FOLDER_VARIABLE = "ASCEND_CI_JOB_FOLDER";
function shellJobRoots() {
  return [
    join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "ascend-ci", "jobs"),
    join(tmpdir(), `ascend-ci-jobs-${process.getuid?.() ?? 0}`)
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
  if (named) return [resolve(named)];
  if (runnerTemp) return [join(runnerTemp, "ascend-ci")];
  const name = createHash("sha256").update(`${process.cwd()}\0${legName}`).digest("hex").slice(0, 12);
  return shellJobRoots().map((root) => join(root, name));
}

export {
  JOB_FOLDER_VARIABLE,
  shellJobRoots,
  createJobFolder
};
