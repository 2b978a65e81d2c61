import { homedir } from 'node:os';
import { join } from 'node:path';
import { readTextIfPresent } from '../system/files.ts';
import type { Job } from '../system/job.ts';
import { entryAt, type StoreEntry, storeEntries } from '../system/store.ts';
import { distinct, type Installation, infoValue, installationsIn, readInstallation } from './installation.ts';
import type { Part } from './parts.ts';

/** What the marker of a CANN in the store says: the packages that are installed whole. */
export interface CannMarker {
  readonly parts: Partial<
    Record<Part, { readonly file: string; readonly sha256: string; readonly verifiedBy: string }>
  >;
}

export interface FoundCann extends Installation {
  /** Set for one that setup-cann installed. */
  readonly entry?: StoreEntry<CannMarker>;
}

export const HOST_RECORD = '/etc/Ascend/ascend_cann_install.info';

/** The machine's CANNs in order of preference: under `root`, the job's own, then in the usual places. */
export function findCanns(job: Job, root?: string): FoundCann[] {
  const { ASCEND_HOME_PATH, ASCEND_TOOLKIT_HOME } = process.env;
  const homes = [ASCEND_HOME_PATH, ASCEND_TOOLKIT_HOME, job.record.read().stack['cann-home']];
  const current = homes.flatMap((home) => (home && readInstallation(home)) || []);
  const userPrefix = join(homedir(), 'Ascend');
  const recorded = [HOST_RECORD, join(userPrefix, 'ascend_cann_install.info')]
    .flatMap((record) => infoValue(readTextIfPresent(record), 'Install_Path') ?? [])
    // While an installer of ours runs, the record names another job's store.
    .filter((prefix) => entryAt(prefix) === undefined);
  const prefixes = [...current.map(({ prefix }) => prefix), '/usr/local/Ascend', userPrefix, ...recorded];
  const all = [...(root ? installationsIn(root) : []), ...current, ...prefixes.flatMap(installationsIn)];
  return distinct(all).flatMap((cann) => trusted(cann) ?? []);
}

export function storedCanns(store: string): FoundCann[] {
  return storeEntries<CannMarker>(store, 'cann').flatMap((entry) => storedCann(entry) ?? []);
}

export function storedCann({ folder }: StoreEntry<CannMarker>): FoundCann | undefined {
  const [cann] = installationsIn(folder);
  return cann && trusted(cann);
}

/** In a store the files prove nothing, since an installer may have been killed; only the marker does. */
function trusted(cann: Installation): FoundCann | undefined {
  const entry = entryAt<CannMarker>(cann.prefix);
  if (entry === undefined) return cann;
  const parts = entry.details()?.parts;
  return parts && { ...cann, entry, nnal: parts.nnal && cann.nnal };
}
