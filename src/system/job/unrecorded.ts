// A failure that the record could not take is kept in the name of an empty file, which fits on a full disk.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder } from '../files.ts';
import type { StepRecord } from './record-schema.ts';
import { digestOf } from './reruns.ts';
import type { Role } from './roles.ts';

export function markUnrecorded(jobFolder: string, { command, role, subject, startedAt }: StepRecord): void {
  const name = ['unrecorded', Date.parse(startedAt), command, role, digestOf(subject)].join('.');
  writeFileSync(join(jobFolder, name), '');
}

/** Each step's id is the name of its file. */
export function unrecordedSteps(jobFolder: string): StepRecord[] {
  return listFolder(jobFolder).flatMap((id) => {
    const [, start, command, role, digest = ''] = /^unrecorded\.(\d+)\.(.+)\.(.+)\.(\w+)$/.exec(id) ?? [];
    if (!command) return [];
    const message = `${command} failed while the job record could not be written, so its cause is lost.`;
    return {
      id,
      command,
      role: role as Role,
      subject: { digest },
      reachedRun: false,
      startedAt: new Date(Number(start)).toISOString(),
      status: 'failed',
      dryRun: false,
      seconds: 0,
      phases: [],
      warnings: [],
      outputs: {},
      error: { cause: 'disk-full', blame: 'runner', retry: true, message, fix: 'Free some space, and run it again.' },
    };
  });
}
