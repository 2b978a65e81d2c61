import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  isFile,
  readTextIfPresent
} from "./system-files.mjs";
import {
  Failure,
  messageOf
} from "./system-suggest.mjs";

// src/system/machine.ts
function inContainer() {
  return isFile("/.dockerenv") || isFile("/run/.containerenv") || Boolean(process.env.KUBERNETES_SERVICE_HOST);
}
function isRoot() {
  return process.getuid?.() === 0;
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
  inContainer,
  isRoot,
  operatingSystem,
  JOB_FOLDER_VARIABLE,
  shellJobRoots,
  createJobFolder
};
