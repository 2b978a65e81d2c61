import { messageOf } from '../system/failure.ts';
import type { Job } from '../system/job/job.ts';
import { removeLeftovers } from '../system/job/leftovers.ts';

/** What a command leaves for `keepDiskBounded`, which an action runs in its post step, once its locks are gone. */
export interface StoreUse {
  readonly stores: readonly string[];
  readonly limit: number | undefined;
}

/** Longer than the week after which `prune` removes a job's folder, since nobody has asked for this clean-up. */
const IDLE_DAYS_OF_A_JOB_FOLDER = 30;

/** Removes old logs and trims the stores. If that fails, the command still passes. */
export async function keepDiskBounded(job: Job, { stores, limit }: StoreUse): Promise<void> {
  try {
    if (job.host === 'cli') await removeLeftovers(job);
    if (limit === undefined) return;
    for (const store of stores) {
      const { pruneJobFolders, pruneStore } = await import('../system/store/prune.ts');
      await pruneJobFolders(job, await pruneStore(job, store, limit, { isRoutine: true }), IDLE_DAYS_OF_A_JOB_FOLDER);
    }
  } catch (error) {
    job.debug(`Old files were not removed: ${messageOf(error)}`);
  }
}
