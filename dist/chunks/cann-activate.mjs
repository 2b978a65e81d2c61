import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  HOME_VARIABLES,
  SEARCH_PATHS,
  runVendorScripts
} from "./cann-vendor-scripts.mjs";
import {
  belongsToAnotherCann,
  isStubFolder,
  mergeSearchPath
} from "./cann-search-paths.mjs";
import {
  findCanns
} from "./cann-installation.mjs";
import {
  hostArch
} from "./stack-hardware.mjs";
import {
  findProgram,
  isFolder,
  isWithin,
  listFolder,
  mayAccess,
  readTextIfPresent,
  realPathIfPresent,
  splitPathList
} from "./system-files.mjs";

// src/cann/torch-abi.ts
import { join } from "node:path";
function abiOfTorchOnPath() {
  const python = findProgram("python3");
  if (python === void 0) return void 0;
  const abis = /* @__PURE__ */ new Set();
  for (const lib of ["lib", "lib64"].map((name) => join(python, "../..", name))) {
    for (const version of listFolder(lib).filter((name) => name.startsWith("python3"))) {
      const config = readTextIfPresent(join(lib, version, "site-packages/torch/share/cmake/Torch/TorchConfig.cmake"));
      if (config !== void 0) abis.add(config.includes("_GLIBCXX_USE_CXX11_ABI=0") ? 0 : 1);
    }
  }
  return abis.size === 1 ? [...abis][0] : void 0;
}

// src/cann/environment.ts
import { delimiter, join as join2 } from "node:path";
var ABI_FOLDER = /\/cxx_abi_([01])(?=\/|$)/;
async function loadEnvironment(to, cann, options) {
  const abi = options.abi ?? loadedAbi(cann) ?? abiOfTorchOnPath() ?? 1;
  const { home, variables, paths } = await runVendorScripts(cann, abi);
  const isUnwanted = (entry) => belongsToAnotherCann(entry, cann) || options.stubs === false && isStubFolder(entry, cann) || variables.has("ATB_HOME_PATH") && entry.includes("/nnal/atb/") && abiOf(entry) === 1 - abi;
  const stubs = options.stubs ? [join2(home, `${hostArch()}-linux/devlib`), join2(home, "devlib")].filter(isFolder).slice(0, 1) : [];
  for (const name of SEARCH_PATHS) {
    const existing = splitPathList(process.env[name]);
    const added = name === "PYTHONPATH" && options.pythonpath === false ? void 0 : paths.get(name);
    const [front = [], back = []] = [added?.front, added?.back].map(
      (entries) => entries?.filter((entry) => !isStubFolder(entry, cann))
    );
    if (name === "PATH") {
      to.removeFromPath(existing.filter(isUnwanted));
      prependBehindVenv(to, front);
      continue;
    }
    const kept = existing.filter((entry) => !isUnwanted(entry));
    const last = name.endsWith("LIBRARY_PATH") ? [...back, ...stubs] : back;
    const merged = mergeSearchPath(kept, front, last);
    if (front.length + last.length > 0 || merged.join() !== existing.join())
      to.exportVariable(name, merged.join(delimiter));
  }
  const stale = HOME_VARIABLES.filter(
    (name) => !variables.has(name) && belongsToAnotherCann(`${process.env[name]}/`, cann)
  );
  for (const name of stale) to.exportVariable(name, "");
  for (const [name, value] of variables)
    to.exportVariable(name, value.startsWith("/") ? value : process.env[name] ?? value);
  return home;
}
function switchAtbAbi(to, abi) {
  const loaded = process.env.ATB_HOME_PATH ?? "";
  const wanted = loaded.replace(ABI_FOLDER, `/cxx_abi_${abi}`);
  if (wanted === loaded || !isFolder(wanted)) return false;
  const moved = (entry) => isWithin(entry, loaded) ? wanted + entry.slice(loaded.length) : entry;
  const programs = splitPathList(process.env.PATH).filter((entry) => isWithin(entry, loaded));
  to.removeFromPath(programs);
  prependBehindVenv(to, programs.map(moved));
  to.exportVariable(
    "LD_LIBRARY_PATH",
    [...new Set(splitPathList(process.env.LD_LIBRARY_PATH).map(moved))].join(delimiter)
  );
  to.exportVariable("ATB_HOME_PATH", wanted);
  return true;
}
function abiOf(path) {
  const digit = ABI_FOLDER.exec(path)?.[1];
  return digit === void 0 ? void 0 : digit === "0" ? 0 : 1;
}
function loadedAbi({ prefix }) {
  const loaded = realPathIfPresent(process.env.ATB_HOME_PATH ?? "");
  return loaded !== void 0 && isWithin(loaded, prefix) ? abiOf(loaded) : void 0;
}
function prependBehindVenv(to, folders) {
  const { VIRTUAL_ENV, CONDA_PREFIX, PATH } = process.env;
  const active = [VIRTUAL_ENV, CONDA_PREFIX].flatMap((folder) => folder ? [join2(folder, "bin")] : []);
  if (folders.length > 0)
    to.prependPath([...splitPathList(PATH).filter((entry) => active.includes(entry)), ...folders]);
}

// src/cann/activate.ts
import { constants } from "node:fs";
import { delimiter as delimiter2, dirname } from "node:path";
var thisProcess = {
  exportVariable(name, value) {
    process.env[name] = value;
  },
  prependPath(folders) {
    process.env.PATH = [.../* @__PURE__ */ new Set([...folders, ...splitPathList(process.env.PATH)])].join(delimiter2);
  },
  removeFromPath(folders) {
    process.env.PATH = splitPathList(process.env.PATH).filter((entry) => !folders.includes(entry)).join(delimiter2);
  }
};
async function activateCann(job, options = {}) {
  const [cann] = findCanns(job);
  if (cann === void 0) return void 0;
  await keepInStore(job, cann);
  const home = await loadEnvironment(thisProcess, cann, options);
  const { version, hasOperators, chips, nnal } = cann;
  const chip = chips.length === 1 ? chips[0] : void 0;
  return { version, home, hasOperators, chip, hasNnal: nnal !== void 0, nnalVersion: nnal?.version };
}
async function keepInStore(job, { entry }) {
  if (entry && mayAccess(dirname(entry.useLockFile), constants.W_OK)) await entry.use(job);
}
function correctAtbAbi(job, usesCxx11Abi) {
  const abi = usesCxx11Abi ? 1 : 0;
  if (switchAtbAbi(job, abi)) job.info(`ATB now uses its cxx_abi_${abi} libraries, to match torch.`);
}

export {
  abiOfTorchOnPath,
  loadEnvironment,
  activateCann,
  keepInStore,
  correctAtbAbi
};
