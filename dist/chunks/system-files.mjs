import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  SECOND
} from "./system-units.mjs";

// src/system/process-tree.ts
import { rmSync } from "node:fs";
import { join as join2 } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

// src/system/files.ts
import { randomBytes } from "node:crypto";
import {
  accessSync,
  constants,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync
} from "node:fs";
import { delimiter, dirname, join } from "node:path";
function readTextIfPresent(path) {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return void 0;
  }
}
function readJsonIfPresent(path) {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch {
    return void 0;
  }
}
function listFolder(path) {
  try {
    return readdirSync(path).sort();
  } catch {
    return [];
  }
}
function realPathIfPresent(path) {
  try {
    return realpathSync.native(path);
  } catch {
    return void 0;
  }
}
function isFile(path) {
  return statIfPresent(path)?.isFile() ?? false;
}
function isFolder(path) {
  return statIfPresent(path)?.isDirectory() ?? false;
}
function statIfPresent(path) {
  try {
    return statSync(path);
  } catch {
    return void 0;
  }
}
function writeAtomically(path, content, mode) {
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${randomId()}.tmp`;
  writeFileSync(draft, content, { mode });
  renameSync(draft, path);
}
function randomId() {
  return randomBytes(6).toString("hex");
}
function splitPathList(list) {
  return (list ?? "").split(delimiter).filter((entry) => entry !== "");
}
function findProgram(name, folders = splitPathList(process.env.PATH)) {
  return folders.map((folder) => join(folder, name)).find((path) => isFile(path) && mayAccess(path, constants.X_OK));
}
function mayAccess(path, permissions) {
  try {
    accessSync(path, permissions);
    return true;
  } catch {
    return false;
  }
}

// src/system/process-tree.ts
var TAGS_VARIABLE = "ASCEND_CI_PROCESS_TAGS";
function readProcess(pid) {
  const stat = readTextIfPresent(`/proc/${pid}/stat`);
  if (!stat) return void 0;
  const nameEnd = stat.lastIndexOf(")");
  const fields = stat.slice(nameEnd + 2).split(" ");
  if (fields[0] === "Z" || fields[0] === "X") return void 0;
  const name = stat.slice(stat.indexOf("(") + 1, nameEnd);
  return { pid, name, parent: Number(fields[1]), session: Number(fields[3]), started: Number(fields[19]) };
}
function surveyTree(tree) {
  const candidates = listFolder("/proc").filter((name) => /^\d+$/.test(name)).flatMap((name) => readProcess(Number(name)) ?? []).filter(({ pid, started }) => started >= tree.since && pid !== process.pid);
  for (const { pid, started } of candidates) {
    if (pid in tree.sessions && tree.sessions[pid] !== started) delete tree.sessions[pid];
  }
  const members = /* @__PURE__ */ new Map();
  const isRelated = ({ parent, session }) => session in tree.sessions || members.has(parent);
  let found = candidates.filter((info) => isRelated(info) || carriesTag(info.pid, tree.tag));
  while (found.length > 0) {
    for (const info of found) {
      members.set(info.pid, info);
      if (info.pid === info.session) tree.sessions[info.pid] = info.started;
    }
    found = candidates.filter((info) => !members.has(info.pid) && isRelated(info));
  }
  return [...members.values()];
}
function carriesTag(pid, tag) {
  const variables = readTextIfPresent(`/proc/${pid}/environ`)?.split("\0") ?? [];
  return variables.some((variable) => variable.startsWith(`${TAGS_VARIABLE}=`) && variable.includes(tag));
}
var KILL_PATIENCE = 2 * SECOND;
async function endTree(tree, graceMs) {
  const killAt = performance.now() + graceMs;
  let members = surveyTree(tree);
  signalAll(members, "SIGTERM");
  while (members.length > 0 && performance.now() < killAt + KILL_PATIENCE) {
    if (performance.now() >= killAt) signalAll(members, "SIGKILL");
    await sleep(40);
    members = surveyTree(tree);
  }
  signalAll(members, "SIGKILL");
  return members;
}
function signalAll(members, signal) {
  for (const { pid } of members) {
    try {
      process.kill(pid, signal);
    } catch {
    }
  }
}
async function endNotedTrees(folder, graceMs) {
  const notes = listFolder(folder).filter((name) => name.endsWith(".json"));
  const trees = notes.flatMap((name) => readJsonIfPresent(join2(folder, name)) ?? []);
  const alive = trees.filter((tree) => surveyTree(tree).length > 0);
  await Promise.all(alive.map((tree) => endTree(tree, graceMs)));
  rmSync(folder, { recursive: true, force: true });
  return alive.length;
}

export {
  readTextIfPresent,
  readJsonIfPresent,
  listFolder,
  realPathIfPresent,
  isFile,
  isFolder,
  writeAtomically,
  randomId,
  splitPathList,
  findProgram,
  TAGS_VARIABLE,
  readProcess,
  surveyTree,
  endTree,
  endNotedTrees
};
