import { join } from 'node:path';
import type { Python } from '../python/interpreter.ts';
import type { Stack } from '../stack/stack.ts';
import { readJsonIfPresent, writeAtomically } from '../system/files.ts';
import type { Job } from '../system/job/job.ts';

/** What setup-torch-npu chose its torch for. None of it need be installed yet. */
export type PlannedLayers = Pick<Stack, 'framework' | 'frameworkVersion' | 'vllmAscend'>;

function notesFile(job: Job): string {
  return join(job.folder, 'planned-layers.json');
}

export function notePlannedLayers(job: Job, { prefix }: Python, stack: Stack): void {
  const { framework, frameworkVersion, vllmAscend } = stack;
  writeAtomically(notesFile(job), JSON.stringify({ [prefix]: { framework, frameworkVersion, vllmAscend } }));
}

export function readPlannedLayers(job: Job, { prefix }: Python): PlannedLayers | undefined {
  return readJsonIfPresent<Record<string, PlannedLayers>>(notesFile(job))?.[prefix];
}
