import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  SECOND
} from "./system-units.mjs";
import {
  isFile,
  readTextIfPresent
} from "./system-files.mjs";

// src/system/machine.ts
import { spawnSync } from "node:child_process";
import { userInfo } from "node:os";
function inContainer() {
  return isFile("/.dockerenv") || isFile("/run/.containerenv") || Boolean(process.env.KUBERNETES_SERVICE_HOST);
}
function isRoot() {
  return process.getuid?.() === 0;
}
function userName() {
  try {
    return userInfo().username;
  } catch {
    return void 0;
  }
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
function glibcVersion() {
  const answer = spawnSync("getconf", ["GNU_LIBC_VERSION"], { encoding: "utf8", timeout: 10 * SECOND });
  return /glibc (\d+\.\d+)/.exec(answer.stdout ?? "")?.[1];
}

export {
  inContainer,
  isRoot,
  userName,
  operatingSystem,
  glibcVersion
};
