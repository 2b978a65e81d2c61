import { chmodSync, existsSync, lchownSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ifPossible, listFolder, walkTree } from '../files.ts';
import { isRoot, systemPython } from '../machine.ts';

// The runner empties RUNNER_TEMP as its own user and ignores errors, so what a container's root wrote there would stay.

/** A plain file in RUNNER_TEMP itself, which the runner can always delete: it exists only once this job has begun. */
const BEGUN = '.ascend-ci-begun';
const SET_ASIDE = '.ascend-ci-earlier-';

/** Creates the job's folder, directly in RUNNER_TEMP, with nothing of an earlier job in it. */
export async function beginRunnerFolder(folder: string): Promise<void> {
  const temp = dirname(folder);
  if (existsSync(join(temp, BEGUN)) && existsSync(folder)) return;
  mkdirSync(temp, { recursive: true });
  const { uid } = statSync(temp);
  const found = statSync(folder, { throwIfNoEntry: false });
  // Another user's folder can be renamed, though not emptied. The name stops a second first command from doing it again.
  if (found && isLeftOver(folder, uid) && !existsSync(join(temp, BEGUN)))
    ifPossible(() => renameSync(folder, join(temp, `${SET_ASIDE}${found.ino}`)));
  ifPossible(() => writeFileSync(join(temp, BEGUN), ''));
  mkdirSync(folder, { recursive: true });
  if (uid !== process.getuid?.()) {
    handToRunner(folder);
    await letRunnerDeleteNewFolders(folder, uid);
  }
  for (const name of listFolder(temp).filter((name) => name.startsWith(SET_ASIDE)))
    ifPossible(() => rmSync(join(temp, name), { recursive: true }));
}

/** Lets the runner's user empty every folder of the job. It does nothing where that user is this one. */
export function handToRunner(folder: string): void {
  if (!isRunnerFolder(folder)) return;
  const runner = statSync(dirname(folder), { throwIfNoEntry: false });
  if (!runner || runner.uid === process.getuid?.()) return;
  // Files stay as they are: with UV_LINK_MODE=hardlink they are links into the store, and deleting one takes only its folder.
  for (const { path, stats } of walkTree(folder, { foldersOnly: true })) {
    if (isRoot() && stats.uid !== runner.uid) ifPossible(() => lchownSync(path, runner.uid, runner.gid));
    const needed = isRoot() ? 0o700 : runner.mode & 0o777;
    if ((stats.mode & needed) !== needed) ifPossible(() => chmodSync(path, stats.mode | needed));
  }
}

export function isRunnerFolder(folder: string): boolean {
  const temp = process.env.RUNNER_TEMP;
  return temp ? folder === join(temp, 'ascend-ci') : false;
}

function isLeftOver(folder: string, runnerUid: number): boolean {
  // The runner makes this folder anew for each job. What is younger came from a step of this one.
  const jobStart = statSync(join(dirname(folder), '_runner_file_commands'), { throwIfNoEntry: false })?.birthtimeMs;
  if (jobStart && statSync(folder).birthtimeMs > jobStart) return false;
  for (const { stats } of walkTree(folder, { foldersOnly: true })) if (stats.uid !== runnerUid) return true;
  return false;
}

// Entries of (tag, permissions, id), as the kernel stores them: owner, the runner's user, group, mask, others.
const SET_DEFAULT_ACL = `import os, struct, sys
entries = [(1, 7, 0), (2, 7, int(sys.argv[2])), (4, 5, 0), (16, 7, 0), (32, 5, 0)]
os.setxattr(sys.argv[1], "system.posix_acl_default", struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *e) for e in entries))`;

/** For a container that is killed whole, with no post step: new folders inherit a default ACL, where the disk has them. */
async function letRunnerDeleteNewFolders(folder: string, runnerUid: number): Promise<void> {
  const [python, { exec }] = [systemPython(), await import('@actions/exec')];
  const args = ['-ISc', SET_DEFAULT_ACL, folder, String(runnerUid)];
  if (python) await exec(`"${python}"`, args, { silent: true, ignoreReturnCode: true });
}
