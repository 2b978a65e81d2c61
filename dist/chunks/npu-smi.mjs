import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  probe
} from "./system-probe.mjs";
import {
  SECOND
} from "./system-units.mjs";
import {
  findProgram,
  isFolder,
  readTextIfPresent,
  splitPathList
} from "./system-files.mjs";

// src/npu/driver.ts
import { join } from "node:path";
var INSTALL_INFO = "/etc/ascend_install.info";
function driverHome() {
  return join(readSetting(INSTALL_INFO, "Driver_Install_Path_Param") ?? "/usr/local/Ascend", "driver");
}
function driverLibraryFolders() {
  const lib64 = join(driverHome(), "lib64");
  return [lib64, join(lib64, "common"), join(lib64, "driver")].filter(isFolder);
}
function driverVersionOnDisk() {
  return readSetting(join(driverHome(), "version.info"), "Version");
}
function readSetting(file, key) {
  return new RegExp(`^${key}=(.+)$`, "m").exec(readTextIfPresent(file) ?? "")?.[1]?.trim();
}

// src/npu/smi.ts
import { join as join2 } from "node:path";
var SMI_DEADLINE_SECONDS = 20;
function findSmi() {
  const usualFolders = ["/usr/local/bin", "/usr/local/sbin", join2(driverHome(), "tools")];
  return findProgram("npu-smi") ?? findProgram("npu-smi", usualFolders);
}
async function askSmi(args) {
  const program = findSmi();
  if (program === void 0) return void 0;
  const libraries = [...driverLibraryFolders(), ...splitPathList(process.env.LD_LIBRARY_PATH)];
  const { ok, stdout, stderr, timedOut } = await probe(program, ["info", ...args], {
    timeoutMs: SMI_DEADLINE_SECONDS * SECOND,
    env: { LD_LIBRARY_PATH: libraries.join(":") || void 0 }
  });
  return { text: `${stdout}
${stderr}`, succeeded: ok, timedOut };
}

export {
  driverHome,
  driverLibraryFolders,
  driverVersionOnDisk,
  SMI_DEADLINE_SECONDS,
  findSmi,
  askSmi
};
