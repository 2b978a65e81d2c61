import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  readInstallation
} from "./cann-installation.mjs";
import {
  isFolder,
  isWithin,
  realPathIfPresent
} from "./system-files.mjs";

// src/cann/search-paths.ts
import { dirname } from "node:path";
var HOME_NAME = /^(.*?\/(?:ascend-toolkit\/[^/]+|cann-\d[^/]*))(?:\/|$)/;
var ALIAS_NAME = /^(.*\/cann)(?:\/|$)/;
var NNAL_NAME = /^(.*)\/nnal\/(?:atb|asdsip)\//;
function belongsToAnotherCann(entry, own) {
  const nnalPrefix = NNAL_NAME.exec(entry)?.[1];
  if (nnalPrefix !== void 0) return own === void 0 || realPathIfPresent(nnalPrefix) !== own.prefix;
  const loaded = [process.env.ASCEND_HOME_PATH, process.env.ASCEND_TOOLKIT_HOME];
  const homes = [HOME_NAME.exec(entry)?.[1], ALIAS_NAME.exec(entry)?.[1], ...loaded];
  return homes.some((home) => {
    if (!home || !isWithin(entry, home)) return false;
    const tree = readInstallation(home)?.tree;
    const isGone = !isFolder(home) && (loaded.includes(home) || HOME_NAME.test(home) || dirname(home).endsWith("/Ascend"));
    return tree === void 0 ? isGone : tree !== own?.tree;
  });
}
function isStubFolder(entry, { prefix }) {
  return /\/(devlib|stub)(\/|$)/.test(entry) && isWithin(realPathIfPresent(entry) ?? entry, prefix);
}
function mergeSearchPath(existing, front, back) {
  const missing = (entries) => entries.filter((entry) => !existing.includes(entry));
  return [.../* @__PURE__ */ new Set([...missing(front), ...existing, ...missing(back)])];
}

export {
  belongsToAnotherCann,
  isStubFolder,
  mergeSearchPath
};
