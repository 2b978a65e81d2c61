import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  findCanns,
  readInstallation
} from "./cann-installation.mjs";
import {
  probe
} from "./system-probe.mjs";
import {
  findProgram,
  isFile,
  isFolder,
  isWithin,
  listFolder,
  mayAccess,
  readTextIfPresent,
  realPathIfPresent,
  splitPathList
} from "./system-files.mjs";
import {
  MINUTE
} from "./system-units.mjs";
import {
  hostArch
} from "./stack-hardware.mjs";
import {
  Failure
} from "./system-failure.mjs";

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

// src/cann/activate.ts
import { constants } from "node:fs";
import { delimiter as delimiter2, dirname as dirname2 } from "node:path";

// src/cann/environment.ts
import { delimiter, join as join3 } from "node:path";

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

// src/cann/vendor-scripts.ts
import { join as join2 } from "node:path";
var SEARCH_PATHS = ["PATH", "LD_LIBRARY_PATH", "PYTHONPATH", "CMAKE_PREFIX_PATH", "LIBRARY_PATH"];
var HOME_VARIABLES = [
  "ASCEND_HOME_PATH",
  "ASCEND_TOOLKIT_HOME",
  "ASCEND_AICPU_PATH",
  "ASCEND_OPP_PATH",
  "TOOLCHAIN_HOME",
  "ATB_HOME_PATH",
  "ASDSIP_HOME_PATH"
];
var SOURCE_ALL = `
set +eu +o pipefail
exec 9>&1 1>&2
_env=$(command -v env) _arguments=("$@")
"$_env" -0 >&9; printf '\\0' >&9
set --
for _script in "\${_arguments[@]:2}"; do source "$_script"; set +eu; done
[ -z "\${_arguments[0]}" ] || source "\${_arguments[0]}" "--cxx_abi=\${_arguments[1]}"
"$_env" -0 >&9
`;
var SHELL_OWN = /^(_|PWD|OLDPWD|SHLVL|BASH_FUNC_.*)$/;
function withoutAnyCann() {
  const cleaned = (name) => splitPathList(process.env[name]).filter((entry) => !belongsToAnotherCann(entry, void 0));
  return Object.fromEntries([
    ...HOME_VARIABLES.map((name) => [name, void 0]),
    ...SEARCH_PATHS.map((name) => [name, cleaned(name).join(":") || void 0])
  ]);
}
async function runVendorScripts(cann, atbAbi) {
  const scripts = [cann.script, join2(cann.tree, "share/info/ascendnpu-ir/bin/set_env.sh")].filter(isFile);
  const atb = atbAbi !== void 0 && cann.nnal ? [cann.nnal.script, String(atbAbi)] : ["", ""];
  const tuning = Object.keys(process.env).filter((name) => /^(ATB|LCCL|ASDOPS)_/.test(name));
  const { stdout, stderr, timedOut } = await probe("bash", ["--norc", "-c", SOURCE_ALL, "bash", ...atb, ...scripts], {
    env: {
      ...withoutAnyCann(),
      ...Object.fromEntries(tuning.map((name) => [name, void 0])),
      BASH_ENV: void 0,
      SHELLOPTS: void 0
    },
    timeoutMs: MINUTE
  });
  const [before = /* @__PURE__ */ new Map(), after = /* @__PURE__ */ new Map()] = stdout.split("\0\0").map(parseEnvironment);
  const home = after.get("ASCEND_HOME_PATH") ?? after.get("ASCEND_TOOLKIT_HOME");
  const refuse = (why, fix) => new Failure(`${cann.script} ${why}.`, {
    cause: "cann-env-not-loaded",
    blame: "environment",
    fix,
    tail: stderr.trim().slice(-2e3)
  });
  if (home === void 0) {
    const why = timedOut ? "did not finish within a minute" : "did not set ASCEND_HOME_PATH when bash sourced it";
    throw refuse(
      why,
      "Check that bash is installed, and source the script by hand to see why. If it is damaged, install CANN again."
    );
  }
  if (readInstallation(home)?.tree !== cann.tree) {
    const fix = "CANN works only at the path it was installed to. Mount or move it back, or install it again here.";
    throw refuse(`points to ${home}, which is not this CANN ${cann.version}`, fix);
  }
  const isSearchPath = (name) => SEARCH_PATHS.includes(name);
  const changed = [...after].filter(([name, value]) => before.get(name) !== value && !SHELL_OWN.test(name));
  return {
    home,
    variables: new Map(changed.filter(([name]) => !isSearchPath(name))),
    paths: new Map(SEARCH_PATHS.map((name) => [name, additions(before.get(name), after.get(name))]))
  };
}
function parseEnvironment(listing) {
  const settings = listing.split("\0").filter((setting) => setting.includes("="));
  return new Map(
    settings.map((setting) => [setting.slice(0, setting.indexOf("=")), setting.slice(setting.indexOf("=") + 1)])
  );
}
function additions(before, after) {
  const [old, all] = [splitPathList(before), splitPathList(after)];
  const lastOld = all.findLastIndex((entry) => old.includes(entry));
  const end = lastOld === -1 ? all.length : lastOld;
  return { front: all.slice(0, end).filter((entry) => !old.includes(entry)), back: all.slice(end + 1) };
}

// src/cann/environment.ts
var ABI_FOLDER = /\/cxx_abi_([01])(?=\/|$)/;
async function loadEnvironment(to, cann, options) {
  const abi = options.abi ?? loadedAbi(cann) ?? abiOfTorchOnPath() ?? 1;
  const { home, variables, paths } = await runVendorScripts(cann, abi);
  const isUnwanted = (entry) => belongsToAnotherCann(entry, cann) || options.stubs === false && isStubFolder(entry, cann) || variables.has("ATB_HOME_PATH") && entry.includes("/nnal/atb/") && abiOf(entry) === 1 - abi;
  const stubs = options.stubs ? [join3(home, `${hostArch()}-linux/devlib`), join3(home, "devlib")].filter(isFolder).slice(0, 1) : [];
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
  const active = [VIRTUAL_ENV, CONDA_PREFIX].flatMap((folder) => folder ? [join3(folder, "bin")] : []);
  if (folders.length > 0)
    to.prependPath([...splitPathList(PATH).filter((entry) => active.includes(entry)), ...folders]);
}

// src/cann/activate.ts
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
  if (entry && mayAccess(dirname2(entry.useLockFile), constants.W_OK)) await entry.use(job);
}
function correctAtbAbi(job, usesCxx11Abi) {
  const abi = usesCxx11Abi ? 1 : 0;
  if (switchAtbAbi(job, abi)) job.info(`ATB now uses its cxx_abi_${abi} libraries, to match torch.`);
}

export {
  abiOfTorchOnPath,
  activateCann,
  correctAtbAbi
};
