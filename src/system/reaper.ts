import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { bundlePath } from './bundle.ts';
import { childEnvironment } from './child-environment.ts';
import type { Job } from './job.ts';

/** Where a step notes its running children, for the reaper and the post step. */
export function childNotesFolder(job: Pick<Job, 'folder' | 'stepId'>): string {
  return join(job.folder, 'children', job.stepId);
}

// `read` returns when our end of the pipe closes. Node starts only if a child is still noted by then.
const WAIT_THEN_REAP = 'read -r _; rmdir "$1" 2>/dev/null || [ ! -d "$1" ] || exec "$2" "$3" "$1"';

let isWatching = false;

/** Sees to it that this step's children end even if this process gets SIGKILL, which no handler can catch. */
export function startReaper(job: Job): void {
  if (isWatching) return;
  isWatching = true;
  const args = [
    '-c',
    WAIT_THEN_REAP,
    'ascend-ci-reaper',
    childNotesFolder(job),
    process.execPath,
    bundlePath('reap.mjs'),
  ];
  const reaper = spawn('/bin/sh', args, {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    cwd: '/',
    env: childEnvironment(),
  });
  reaper.on('error', (error) => job.warning(`Children may outlive this step if it is killed: ${error.message}`));
  reaper.unref();
  (reaper.stdin as Socket).unref();
}
