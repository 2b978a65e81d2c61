import { mkdirSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '../failure.ts';
import { ifPossible } from '../files.ts';
import { SECOND } from '../text/units.ts';

const ABANDONED_AFTER = 5 * SECOND;

/**
 * Runs a short update of a file that a job's commands share, one command at a time. An flock costs a process, too much
 * for a write of a millisecond, so this lock is a folder. One that stays for seconds was left by a killed command.
 */
export function withJobFolderLock(jobFolder: string, update: () => void): void {
  const lock = join(jobFolder, '.turn');
  mkdirSync(jobFolder, { recursive: true });
  let holder = { id: '', seenAt: 0 };
  while (!tryToCreate(lock)) {
    const id = String(statSync(lock, { throwIfNoEntry: false })?.ctimeMs);
    if (id !== holder.id) holder = { id, seenAt: performance.now() };
    const waits = Math.floor((performance.now() - holder.seenAt) / ABANDONED_AFTER);
    // Only one waiter may break it, or the next would break the lock that this one then takes.
    if (waits > 0 && tryToCreate(`${lock}-broken-${id}-${waits}`)) rmSync(lock, { recursive: true, force: true });
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
  }
  try {
    update();
  } finally {
    ifPossible(() => rmdirSync(lock));
  }
}

function tryToCreate(folder: string): boolean {
  try {
    mkdirSync(folder);
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  }
}
