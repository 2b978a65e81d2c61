import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);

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
function isWithin(path, folder) {
  return `${path}/`.startsWith(`${folder}/`);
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

export {
  readTextIfPresent,
  readJsonIfPresent,
  listFolder,
  realPathIfPresent,
  isWithin,
  isFile,
  isFolder,
  writeAtomically,
  randomId,
  splitPathList,
  findProgram,
  mayAccess
};
