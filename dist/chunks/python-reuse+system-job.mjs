import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  installedPackages
} from "./python.mjs";
import {
  isRunnerFolder,
  payloadPath,
  runChild
} from "./core.mjs";
import {
  probe,
  withJobFolderLock
} from "./cann+system-job.mjs";
import {
  Failure,
  MINUTE,
  SECOND,
  cacheFolder,
  isFolder,
  listFolder,
  randomId,
  readJsonIfPresent,
  readTextIfPresent,
  writeAtomically
} from "./cann+system-store.mjs";

// src/system/job/state.ts
import { statSync } from "node:fs";
import { join } from "node:path";
var FORMAT = 1;
var stateFile = (job) => join(job.folder, "state.json");
function isShellJob({ host, folder }) {
  return host === "cli" && !isRunnerFolder(folder);
}
function readState(job) {
  const { format, ...state } = readJsonIfPresent(stateFile(job)) ?? {};
  if (format !== FORMAT) return {};
  return isShellJob(job) ? withoutRemovedEnvironments(state) : state;
}
function updateState(job, change) {
  withJobFolderLock(job.folder, () => {
    const state = readState(job);
    writeAtomically(stateFile(job), JSON.stringify({ format: FORMAT, ...state, ...change(state) }), 384);
  });
}
function environmentState(job, { prefix }) {
  return readState(job).environments?.[prefix] ?? {};
}
function noteEnvironment(job, { prefix }, facts) {
  updateState(job, ({ environments }) => ({
    environments: { ...environments, [prefix]: { ...environments?.[prefix], ...facts, createdAt: createdAt(prefix) } }
  }));
}
function createdAt(prefix) {
  return isFolder(prefix) ? statSync(join(prefix, "pyvenv.cfg"), { throwIfNoEntry: false })?.mtimeMs ?? 0 : void 0;
}
function withoutRemovedEnvironments(state) {
  const kept = Object.entries(state.environments ?? {}).filter(([at, facts]) => facts.createdAt === createdAt(at));
  const environments = Object.fromEntries(kept);
  const isRemoved = state.python && !(state.python.prefix in environments);
  return { ...state, environments, ...isRemoved && { python: void 0, carried: void 0 } };
}

// src/python/payload.ts
import { rmSync, writeFileSync } from "node:fs";
import { join as join2 } from "node:path";
function runPayload(job, interpreter, { payload, args = [], ...spec }) {
  return withReport(
    job,
    (file) => runChild(job, { ...spec, program: interpreter, args: [payloadPath(payload), file, ...args] })
  );
}
function askPayload(job, interpreter, payload, options) {
  return withReport(job, (file) => probe(interpreter, [payloadPath(payload), file], options));
}
async function withReport(job, run) {
  const file = join2(job.folder, `report-${randomId()}.json`);
  try {
    writeFileSync(file, "\n");
    return { ...await run(file), report: readJsonIfPresent(file) };
  } finally {
    rmSync(file, { force: true });
  }
}

// src/python/reuse/byte-code.ts
import { join as join3 } from "node:path";
async function restoreByteCode(job, python, storeRoot, before) {
  const { executable } = python;
  const folders = [...installedPackages(python)].filter(([name, { metadataFolder }]) => metadataFolder !== before.get(name)?.metadataFolder).map(([, { metadataFolder }]) => metadataFolder).filter((folder) => readTextIfPresent(join3(folder, "INSTALLER"))?.trim() === "uv");
  if (folders.length === 0) return;
  const store = await cacheFolder(job, storeRoot, "byte-code").catch((error) => {
    if (!(error instanceof Failure) || job.signal.aborted) throw error;
    job.debug(`No byte code is kept: ${error.message}`);
  });
  if (!store) return;
  updateState(job, ({ byteCode: earlier }) => {
    const kept = earlier?.executable === executable ? earlier.folders : [];
    const wasWarm = earlier?.wasWarm ?? listFolder(store).length > 0;
    return { byteCode: { executable, store, wasWarm, folders: [.../* @__PURE__ */ new Set([...kept, ...folders])] } };
  });
  const modules = await copyByteCode(job, executable, { action: "restore", store, folders });
  job.debug(`The store had byte code for ${modules} modules.`);
}
async function saveByteCode(job, { ranUsersCode }) {
  const note = readState(job).byteCode;
  if (note === void 0 || !isFolder(note.store) || ranUsersCode && !note.wasWarm) return;
  const { executable, store, folders, wasWarm: compiles } = note;
  const trustedSince = ranUsersCode ? void 0 : performance.timeOrigin / SECOND;
  const modules = await copyByteCode(job, executable, { action: "save", store, folders, trustedSince, compiles });
  job.debug(`Kept the byte code of ${modules} more modules.`);
}
async function copyByteCode(job, executable, request) {
  const { report, ok, tail } = await runPayload(job, executable, {
    label: "The reuse of byte code",
    payload: "python/reuse/byte_code.py",
    args: [JSON.stringify(request)],
    // The stored byte code is for a Python that keeps its assertions.
    env: { PYTHONOPTIMIZE: void 0 },
    cwd: job.folder,
    timeoutMs: 5 * MINUTE,
    quiet: true
  });
  if (!ok) job.debug(tail);
  return report ?? 0;
}

export {
  readState,
  updateState,
  environmentState,
  noteEnvironment,
  runPayload,
  askPayload,
  restoreByteCode,
  saveByteCode
};
