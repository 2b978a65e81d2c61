import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  SECOND
} from "./system-units.mjs";
import {
  listFolder,
  readJsonIfPresent,
  readTextIfPresent
} from "./system-files.mjs";

// src/system/process-tree.ts
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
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
  const trees = notes.flatMap((name) => readJsonIfPresent(join(folder, name)) ?? []);
  const alive = trees.filter((tree) => surveyTree(tree).length > 0);
  await Promise.all(alive.map((tree) => endTree(tree, graceMs)));
  rmSync(folder, { recursive: true, force: true });
  return alive.length;
}

export {
  TAGS_VARIABLE,
  readProcess,
  surveyTree,
  endTree,
  endNotedTrees
};
