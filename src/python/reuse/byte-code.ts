import { join } from 'node:path';
import { Failure } from '../../system/failure.ts';
import { isFolder, listFolder, readJsonIfPresent, readTextIfPresent, writeAtomically } from '../../system/files.ts';
import type { Job } from '../../system/job/job.ts';
import { cacheFolder } from '../../system/store/store.ts';
import { MINUTE, SECOND } from '../../system/text/units.ts';
import type { Python } from '../interpreter.ts';
import { type InstalledPackages, installedPackages } from '../packages.ts';
import { runPayload } from '../payload.ts';

/** What uv has installed in this job, for its later commands. */
interface InstallNote {
  readonly format: 1;
  readonly executable: string;
  /** The store's folder for byte code. */
  readonly store: string;
  /** An earlier job had used the store, which shows that it outlives a job. */
  readonly wasWarm: boolean;
  /** The `.dist-info` folders. */
  readonly folders: readonly string[];
}

const noteFile = (job: Job) => join(job.folder, 'installed-by-uv.json');

function readInstallNote(job: Job): InstallNote | undefined {
  const note = readJsonIfPresent<InstallNote>(noteFile(job));
  return note?.format === 1 && isFolder(note.store) ? note : undefined;
}

/** Gives the packages that uv has installed since `before` the byte code that earlier jobs compiled. uv writes none. */
export async function restoreByteCode(job: Job, python: Python, storeRoot: string, before: InstalledPackages) {
  const { executable } = python;
  const folders = [...installedPackages(python)]
    .filter(([name, { metadataFolder }]) => metadataFolder !== before.get(name)?.metadataFolder)
    .map(([, { metadataFolder }]) => metadataFolder)
    .filter((folder) => readTextIfPresent(join(folder, 'INSTALLER'))?.trim() === 'uv');
  if (folders.length === 0) return;
  const store = await cacheFolder(job, storeRoot, 'byte-code').catch((error: unknown) => {
    if (!(error instanceof Failure) || job.signal.aborted) throw error;
    job.debug(`No byte code is kept: ${error.message}`);
  });
  if (!store) return;
  const earlier = readInstallNote(job);
  const kept = earlier?.executable === executable ? earlier.folders : [];
  const wasWarm = earlier?.wasWarm ?? listFolder(store).length > 0;
  const note: InstallNote = { format: 1, executable, store, wasWarm, folders: [...new Set([...kept, ...folders])] };
  writeAtomically(noteFile(job), JSON.stringify(note));
  const modules = await copyByteCode(job, executable, { action: 'restore', store, folders });
  job.debug(`The store had byte code for ${modules} modules.`);
}

/**
 * Keeps the byte code of the modules that the job has imported. After the user's own code it is compiled afresh,
 * which is worth the time only for a store that outlives the job.
 */
export async function saveByteCode(job: Job, { ranUsersCode }: { ranUsersCode: boolean }): Promise<void> {
  const note = readInstallNote(job);
  if (note === undefined || (ranUsersCode && !note.wasWarm)) return;
  const { executable, store, folders, wasWarm: compiles } = note;
  const trustedSince = ranUsersCode ? undefined : performance.timeOrigin / SECOND;
  const modules = await copyByteCode(job, executable, { action: 'save', store, folders, trustedSince, compiles });
  job.debug(`Kept the byte code of ${modules} more modules.`);
}

/** Returns the number of modules. Stored byte code only saves time, so a failure here fails nothing. */
async function copyByteCode(job: Job, executable: string, request: object): Promise<number> {
  const { report, ok, tail } = await runPayload<number>(job, executable, {
    label: 'The reuse of byte code',
    payload: 'python/reuse/byte_code.py',
    args: [JSON.stringify(request)],
    // The stored byte code is for a Python that keeps its assertions.
    env: { PYTHONOPTIMIZE: undefined },
    cwd: job.folder,
    timeoutMs: 5 * MINUTE,
    quiet: true,
  });
  if (!ok) job.debug(tail);
  return report ?? 0;
}
