import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  StoreEntry,
  entryAt,
  storeEntries
} from "./system-store.mjs";
import {
  acquireLock,
  tryLock
} from "./system-lock.mjs";
import {
  isRoot,
  operatingSystem
} from "./system-machine.mjs";
import {
  hostArch
} from "./stack-hardware.mjs";
import {
  listFolder,
  mayAccess,
  readTextIfPresent,
  realPathIfPresent
} from "./system-files.mjs";

// src/cann/host-record.ts
import { constants, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
var FOLDER = "/etc/Ascend";
var RECORD_NAME = "ascend_cann_install.info";
var HOST_RECORD = join(FOLDER, RECORD_NAME);
var SAVED_HOST_RECORD = `${HOST_RECORD}.saved-by-ascend-ci`;
var LOCK_FILE = join(FOLDER, "ascend-ci.lock");
var NAMES_A_STORE = /\/cann\/[^/\s]+-[0-9a-f]{8}(\/|\s|$)/;
var HostRecordGuard = class {
  #ownRecord;
  async around(job, timeoutMs, install) {
    if (!isRoot() || !mayAccess(existsSync(FOLDER) ? FOLDER : "/etc", constants.W_OK)) return install([]);
    mkdirSync(FOLDER, { recursive: true });
    const lock = await acquireLock(job, LOCK_FILE, { subject: `CANN's install record in ${FOLDER}`, timeoutMs });
    try {
      restore();
      if (existsSync(HOST_RECORD)) renameSync(HOST_RECORD, SAVED_HOST_RECORD);
      if (this.#ownRecord) writeFileSync(HOST_RECORD, this.#ownRecord);
      try {
        return await install([lock]);
      } finally {
        this.#ownRecord = readTextIfPresent(HOST_RECORD);
        rmSync(HOST_RECORD, { force: true });
        restore();
      }
    } finally {
      unlock(lock);
    }
  }
};
async function repairHostRecord() {
  if (!isRoot() || !mayAccess(LOCK_FILE, constants.W_OK)) return;
  const lock = await tryLock(LOCK_FILE);
  if (lock === void 0) return;
  try {
    restore();
  } finally {
    unlock(lock);
  }
}
function restore() {
  const current = readTextIfPresent(HOST_RECORD);
  if (current === "" || NAMES_A_STORE.test(current ?? "")) rmSync(HOST_RECORD);
  if (existsSync(HOST_RECORD)) rmSync(SAVED_HOST_RECORD, { force: true });
  else if (existsSync(SAVED_HOST_RECORD)) renameSync(SAVED_HOST_RECORD, HOST_RECORD);
  for (const name of listFolder(FOLDER).filter((folder) => /^\d{8}_\d{6}$/.test(folder))) {
    const backup = readTextIfPresent(join(FOLDER, name, RECORD_NAME)) ?? "";
    if (NAMES_A_STORE.test(backup)) rmSync(join(FOLDER, name), { recursive: true });
  }
}
function unlock(lock) {
  rmSync(lock.path, { force: true });
  lock.release();
}

// src/cann/find.ts
import { createHash } from "node:crypto";
import { homedir } from "node:os";
import { join as join3 } from "node:path";

// src/cann/installation.ts
import { existsSync as existsSync2 } from "node:fs";
import { basename, dirname, join as join2 } from "node:path";
var CHIP_NAMES = [
  [/^(a3|910_93)$/, "a3"],
  [/^(950|910_95)/, "950"],
  [/^910b$/, "910b"],
  [/^910$/, "910"],
  [/^310p$/, "310p"],
  [/^310b$/, "310b"]
];
var archFolder = (home) => join2(home, `${hostArch()}-linux`);
function infoValue(text, key) {
  return new RegExp(`^[ \\t]*${key}[ \\t]*[=:][ \\t]*(\\S.*)$`, "im").exec(text ?? "")?.[1]?.trim();
}
function readInstallation(home) {
  const info = ["ascend_toolkit_install.info", "ascend_all_cann_install.info"].map((name) => realPathIfPresent(join2(archFolder(home), name))).find((file) => file !== void 0);
  const version = info && infoValue(readTextIfPresent(info), "version");
  if (!info || !version) return void 0;
  const tree = dirname(dirname(info));
  const parent = dirname(tree);
  const isOlderLayout = basename(parent) === "ascend-toolkit";
  const prefix = isOlderLayout ? dirname(parent) : parent;
  const latest = join2(parent, "latest");
  const isLatest = isOlderLayout && realPathIfPresent(join2(archFolder(latest), basename(info))) === info;
  const script = [
    ...isLatest ? [join2(parent, "set_env.sh")] : [],
    join2(tree, "set_env.sh"),
    join2(archFolder(tree), "script/set_env.sh"),
    join2(prefix, "ascend-toolkit/set_env.sh")
  ].find((file) => existsSync2(file));
  if (script === void 0) return void 0;
  const operators = readOperators(isLatest ? [tree, latest] : [tree]);
  return { version, tree, prefix, script, ...operators, nnal: readNnal(prefix, version) };
}
function readOperators(homes) {
  const packages = homes.flatMap(
    (home) => infoValue(readTextIfPresent(join2(archFolder(home), "ascend_ops_install.info")), "package_name") ?? []
  );
  const kernels = homes.flatMap((home) => listFolder(join2(home, "opp/built-in/op_impl/ai_core/tbe/kernel"))).filter((name) => name !== "config");
  const names = (packages.length > 0 ? packages : kernels).map(
    (name) => name.toLowerCase().replace(/^ascend(-cann-)?|-ops$/g, "")
  );
  const proofs = homes.flatMap((home) => [
    join2(home, "opp_kernel/version.info"),
    join2(archFolder(home), "ascend_ops_install.info")
  ]);
  return {
    hasOperators: kernels.length > 0 || proofs.some((file) => existsSync2(file)),
    chips: CHIP_NAMES.filter(([pattern]) => names.some((name) => pattern.test(name))).map(([, chip]) => chip)
  };
}
function readNnal(prefix, toolkitVersion) {
  const atb = join2(prefix, "nnal/atb");
  const version = infoValue(readTextIfPresent(join2(atb, "latest/version.info")), "Ascend-cann-atb");
  const matching = join2(atb, toolkitVersion, "atb/set_env.sh");
  if (version !== toolkitVersion && existsSync2(matching)) return { script: matching, version: toolkitVersion };
  const script = join2(atb, "set_env.sh");
  return existsSync2(script) ? { script, version } : void 0;
}
function installationsIn(folder) {
  const older = join2(folder, "ascend-toolkit");
  const versionsIn = (parent, pattern) => listFolder(parent).filter((name) => pattern.test(name)).sort((a, b) => b.localeCompare(a, "en", { numeric: true })).map((name) => join2(parent, name));
  const homes = [
    folder,
    join2(folder, "cann"),
    join2(older, "latest"),
    join2(folder, "latest"),
    ...versionsIn(folder, /^(cann-)?\d/),
    ...versionsIn(older, /^\d/)
  ];
  return distinct(homes.flatMap((home) => readInstallation(home) ?? []));
}
function distinct(installations) {
  return installations.filter(({ tree }, index) => installations.findIndex((other) => other.tree === tree) === index);
}

// src/cann/find.ts
function findCanns(job) {
  return searchMachine({ home: job.record.read().stack["cann-home"] });
}
function searchMachine({ root, home }) {
  const homes = [process.env.ASCEND_HOME_PATH, process.env.ASCEND_TOOLKIT_HOME, home];
  const current = homes.flatMap((folder) => folder && readInstallation(folder) || []);
  const userPrefix = join3(homedir(), "Ascend");
  const recorded = [HOST_RECORD, SAVED_HOST_RECORD, join3(userPrefix, RECORD_NAME)].flatMap((record) => infoValue(readTextIfPresent(record), "Install_Path") ?? []).filter((prefix) => entryAt(prefix) === void 0);
  const prefixes = [...current.map(({ prefix }) => prefix), "/usr/local/Ascend", userPrefix, ...recorded];
  const all = [...root ? installationsIn(root) : [], ...current, ...[...new Set(prefixes)].flatMap(installationsIn)];
  return distinct(all).flatMap((cann) => trusted(cann) ?? []);
}
function cannEntry(store, version, chip) {
  const { id, version: release } = operatingSystem();
  const identity = JSON.stringify([store, process.getuid?.(), hostArch(), id, release]);
  const digest = createHash("sha256").update(identity).digest("hex").slice(0, 8);
  return new StoreEntry(store, "cann", `${version}-${chip}-${digest}`);
}
function storedVersions(store, chip) {
  return storeEntries(store, "cann").flatMap((entry) => {
    const version = entry.details()?.version;
    return version !== void 0 && entry.folder === cannEntry(store, version, chip).folder ? [version] : [];
  });
}
function storedCann({ folder }) {
  const [cann] = installationsIn(folder);
  return cann?.hasOperators ? trusted(cann) : void 0;
}
function trusted(cann) {
  const entry = entryAt(cann.prefix);
  if (entry === void 0) return cann;
  const marker = entry.details();
  return marker && { ...cann, entry, version: marker.version, chips: [marker.chip], nnal: marker.parts.nnal && cann.nnal };
}

export {
  readInstallation,
  installationsIn,
  HostRecordGuard,
  repairHostRecord,
  findCanns,
  searchMachine,
  cannEntry,
  storedVersions,
  storedCann
};
