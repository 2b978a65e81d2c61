import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  entryAt
} from "./system-store.mjs";
import {
  listFolder,
  readTextIfPresent,
  realPathIfPresent
} from "./system-files.mjs";
import {
  hostArch
} from "./stack-hardware.mjs";

// src/cann/find.ts
import { homedir } from "node:os";
import { join as join2 } from "node:path";

// src/cann/installation.ts
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
var CHIP_NAMES = [
  [/^(a3|910_93)$/, "a3"],
  [/^(950|910_95)/, "950"],
  [/^910b$/, "910b"],
  [/^910$/, "910"],
  [/^310p$/, "310p"],
  [/^310b$/, "310b"]
];
var archFolder = (home) => join(home, `${hostArch()}-linux`);
function infoValue(text, key) {
  return new RegExp(`^[ \\t]*${key}[ \\t]*[=:][ \\t]*(\\S.*)$`, "im").exec(text ?? "")?.[1]?.trim();
}
function readInstallation(home) {
  const info = ["ascend_toolkit_install.info", "ascend_all_cann_install.info"].map((name) => realPathIfPresent(join(archFolder(home), name))).find((file) => file !== void 0);
  const version = info && infoValue(readTextIfPresent(info), "version");
  if (!info || !version) return void 0;
  const tree = dirname(dirname(info));
  const parent = dirname(tree);
  const isOlderLayout = basename(parent) === "ascend-toolkit";
  const prefix = isOlderLayout ? dirname(parent) : parent;
  const latest = join(parent, "latest");
  const isLatest = isOlderLayout && realPathIfPresent(join(archFolder(latest), basename(info))) === info;
  const script = [
    ...isLatest ? [join(parent, "set_env.sh")] : [],
    join(tree, "set_env.sh"),
    join(archFolder(tree), "script/set_env.sh"),
    join(prefix, "ascend-toolkit/set_env.sh")
  ].find((file) => existsSync(file));
  if (script === void 0) return void 0;
  const operators = readOperators(isLatest ? [tree, latest] : [tree]);
  return { version, tree, prefix, script, ...operators, nnal: readNnal(prefix, version) };
}
function readOperators(homes) {
  const packages = homes.flatMap(
    (home) => infoValue(readTextIfPresent(join(archFolder(home), "ascend_ops_install.info")), "package_name") ?? []
  );
  const kernels = homes.flatMap((home) => listFolder(join(home, "opp/built-in/op_impl/ai_core/tbe/kernel"))).filter((name) => name !== "config");
  const names = (packages.length > 0 ? packages : kernels).map(
    (name) => name.toLowerCase().replace(/^ascend(-cann-)?|-ops$/g, "")
  );
  const proofs = homes.flatMap((home) => [
    join(home, "opp_kernel/version.info"),
    join(archFolder(home), "ascend_ops_install.info")
  ]);
  return {
    hasOperators: kernels.length > 0 || proofs.some((file) => existsSync(file)),
    chips: CHIP_NAMES.filter(([pattern]) => names.some((name) => pattern.test(name))).map(([, chip]) => chip)
  };
}
function readNnal(prefix, toolkitVersion) {
  const atb = join(prefix, "nnal/atb");
  const version = infoValue(readTextIfPresent(join(atb, "latest/version.info")), "Ascend-cann-atb");
  const matching = join(atb, toolkitVersion, "atb/set_env.sh");
  if (version !== toolkitVersion && existsSync(matching)) return { script: matching, version: toolkitVersion };
  const script = join(atb, "set_env.sh");
  return existsSync(script) ? { script, version } : void 0;
}
function installationsIn(folder) {
  const older = join(folder, "ascend-toolkit");
  const versionsIn = (parent, pattern) => listFolder(parent).filter((name) => pattern.test(name)).sort((a, b) => b.localeCompare(a, "en", { numeric: true })).map((name) => join(parent, name));
  const homes = [
    folder,
    join(folder, "cann"),
    join(older, "latest"),
    join(folder, "latest"),
    ...versionsIn(folder, /^(cann-)?\d/),
    ...versionsIn(older, /^\d/)
  ];
  return distinct(homes.flatMap((home) => readInstallation(home) ?? []));
}
function distinct(installations) {
  return installations.filter(({ tree }, index) => installations.findIndex((other) => other.tree === tree) === index);
}

// src/cann/find.ts
var HOST_RECORD = "/etc/Ascend/ascend_cann_install.info";
function findCanns(job, root) {
  const { ASCEND_HOME_PATH, ASCEND_TOOLKIT_HOME } = process.env;
  const homes = [ASCEND_HOME_PATH, ASCEND_TOOLKIT_HOME, job.record.read().stack["cann-home"]];
  const current = homes.flatMap((home) => home && readInstallation(home) || []);
  const userPrefix = join2(homedir(), "Ascend");
  const recorded = [HOST_RECORD, join2(userPrefix, "ascend_cann_install.info")].flatMap((record) => infoValue(readTextIfPresent(record), "Install_Path") ?? []).filter((prefix) => entryAt(prefix) === void 0);
  const prefixes = [...current.map(({ prefix }) => prefix), "/usr/local/Ascend", userPrefix, ...recorded];
  const all = [...root ? installationsIn(root) : [], ...current, ...prefixes.flatMap(installationsIn)];
  return distinct(all).flatMap((cann) => trusted(cann) ?? []);
}
function trusted(cann) {
  const entry = entryAt(cann.prefix);
  if (entry === void 0) return cann;
  const parts = entry.details()?.parts;
  return parts && { ...cann, entry, nnal: parts.nnal && cann.nnal };
}

export {
  readInstallation,
  findCanns
};
