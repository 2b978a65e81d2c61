import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  acquireLock,
  withLock
} from "./system-lock.mjs";
import {
  holdForJob
} from "./system-holder.mjs";
import {
  isRoot
} from "./system-machine.mjs";
import {
  MINUTE
} from "./system-units.mjs";
import {
  Failure,
  errorCode,
  messageOf
} from "./system-failure.mjs";
import {
  isFolder,
  listFolder,
  readJsonIfPresent,
  realPathIfPresent,
  writeAtomically
} from "./system-files.mjs";

// src/system/store.ts
import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
var LEDGER = ".ascend-ci";
function storeFolder(given) {
  const { RUNNER_TOOL_CACHE: toolCache, XDG_CACHE_HOME: cacheHome } = process.env;
  const forUser = toolCache ? join(toolCache, "ascend-ci") : join(cacheHome || join(homedir(), ".cache"), "ascend-ci/store");
  return withLinksResolved(given ?? (isRoot() ? "/opt/ascend-ci" : forUser));
}
function withLinksResolved(path) {
  return realPathIfPresent(path) ?? join(withLinksResolved(dirname(path)), basename(path));
}
var StoreEntry = class {
  constructor(store, kind, name) {
    this.store = store;
    this.kind = kind;
    const safeName = name.replace(/^\.|[^\w.+-]/g, "_");
    this.folder = join(store, kind, safeName);
    this.#ledgerPath = join(store, LEDGER, kind, safeName);
    this.useLockFile = `${this.#ledgerPath}.use`;
  }
  store;
  kind;
  folder;
  /** Shared by the jobs that use the entry, and taken alone to remove it. */
  useLockFile;
  #ledgerPath;
  /** What the marker says; undefined for an entry that is absent or was never finished. */
  details() {
    const marker = readJsonIfPresent(`${this.#ledgerPath}.json`);
    return marker?.format === 1 && isFolder(this.folder) ? marker.details : void 0;
  }
  lastUsed() {
    return statSync(`${this.#ledgerPath}.used`, { throwIfNoEntry: false })?.mtime ?? /* @__PURE__ */ new Date(0);
  }
  /** Keeps `prune` away until the lock is released. */
  async borrow(job) {
    for (const folder of [dirname(this.folder), dirname(this.#ledgerPath)]) createFolder(this.store, folder);
    const waiting = { subject: `the removal of ${this.folder}`, timeoutMs: 30 * MINUTE, shared: true };
    const lock = await acquireLock(job, this.useLockFile, waiting);
    try {
      writeAtomically(`${this.#ledgerPath}.used`, "");
    } catch {
    }
    return lock;
  }
  /** Keeps `prune` away for the rest of the job, and returns the folder. */
  async use(job) {
    if (!inUse.has(this.folder)) {
      inUse.set(
        this.folder,
        this.borrow(job).then((lock) => holdForJob(job, [lock]))
      );
    }
    await inUse.get(this.folder);
    return this.folder;
  }
  /** Runs `work` as the entry's only writer. Pass `locks` as `holding` to each child that writes there. */
  async write(job, waiting, work) {
    const borrowed = await this.borrow(job);
    try {
      return await withLock(job, `${this.#ledgerPath}.lock`, waiting, (lock) => {
        createFolder(this.store, this.folder);
        return work([borrowed, lock]);
      });
    } finally {
      borrowed.release();
    }
  }
  /**
   * Uses the entry for the rest of the job, and first has `fill` write its empty folder unless some job already has.
   * What `fill` returns goes into the marker.
   */
  async ensure(job, waiting, fill) {
    const folder = await this.use(job);
    const stored = () => {
      const details = this.details();
      return details === void 0 ? void 0 : { folder, details, isNew: false };
    };
    const fillOnce = async (locks) => {
      await this.empty();
      const details = await fill(folder, locks);
      this.markComplete(details);
      return { folder, details, isNew: true };
    };
    return stored() ?? this.write(job, waiting, async (locks) => stored() ?? fillOnce(locks));
  }
  /** For the writer, as its last act. */
  markComplete(details) {
    writeAtomically(
      `${this.#ledgerPath}.json`,
      `${JSON.stringify({ format: 1, details: details ?? null }, void 0, 2)}
`
    );
  }
  /** For the writer: starts again from an empty folder. */
  async empty() {
    await this.#removeContent();
    createFolder(this.store, this.folder);
  }
  /** For whoever holds `useLockFile` alone. That file goes last, since it is what lists the entry. */
  async remove() {
    await this.#removeContent();
    for (const suffix of ["used", "lock", "use"]) rmSync(`${this.#ledgerPath}.${suffix}`, { force: true });
  }
  async #removeContent() {
    rmSync(`${this.#ledgerPath}.json`, { force: true });
    await removeTree(this.folder);
  }
};
var inUse = /* @__PURE__ */ new Map();
async function cacheFolder(job, store, name) {
  const folder = await new StoreEntry(store, "cache", `${name}-${process.getuid?.()}`).use(job);
  createFolder(store, folder);
  return folder;
}
function storeEntries(store, onlyKind) {
  return (onlyKind ? [onlyKind] : listFolder(join(store, LEDGER))).flatMap(
    (kind) => listFolder(join(store, LEDGER, kind)).filter((file) => file.endsWith(".use")).map((file) => new StoreEntry(store, kind, basename(file, ".use")))
  );
}
function entryAt(folder) {
  const entry = new StoreEntry(dirname(dirname(folder)), basename(dirname(folder)), basename(folder));
  return existsSync(entry.useLockFile) ? entry : void 0;
}
async function removeTree(folder) {
  const open = (path) => {
    if ((statSync(path).mode & 448) !== 448) chmodSync(path, 448);
    for (const child of readdirSync(path, { withFileTypes: true }))
      if (child.isDirectory()) open(join(path, child.name));
  };
  if (!isRoot() && realPathIfPresent(folder) === folder && isFolder(folder)) open(folder);
  await rm(folder, { recursive: true, force: true });
}
function createFolder(store, folder) {
  if (isFolder(folder)) return;
  createFolder(store, dirname(folder));
  try {
    mkdirSync(folder);
    const listsEntries = [store, join(store, LEDGER)].includes(dirname(folder));
    chmodSync(folder, 493 | (listsEntries ? statSync(store).mode & 4095 : 0));
  } catch (error) {
    if (isFolder(folder)) return;
    if (errorCode(error) === "ENOSPC") throw error;
    throw new Failure(`The store ${store} cannot be written: ${messageOf(error)}`, {
      cause: "runner-user-permissions",
      blame: "runner",
      fix: "Set `store`, or ASCEND_CI_STORE on the runner, to a folder that this user can write."
    });
  }
}

export {
  storeFolder,
  StoreEntry,
  cacheFolder,
  storeEntries,
  entryAt,
  removeTree
};
