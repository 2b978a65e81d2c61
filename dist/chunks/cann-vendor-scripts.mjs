import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  belongsToAnotherCann
} from "./cann-search-paths.mjs";
import {
  readInstallation
} from "./cann-installation.mjs";
import {
  probe
} from "./system-probe.mjs";
import {
  MINUTE
} from "./system-units.mjs";
import {
  Failure
} from "./system-failure.mjs";
import {
  isFile,
  splitPathList
} from "./system-files.mjs";

// src/cann/vendor-scripts.ts
import { join } from "node:path";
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
  const scripts = [cann.script, join(cann.tree, "share/info/ascendnpu-ir/bin/set_env.sh")].filter(isFile);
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

export {
  SEARCH_PATHS,
  HOME_VARIABLES,
  withoutAnyCann,
  runVendorScripts
};
