import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, readTextIfPresent, writeAtomically } from '../system/files.ts';
import { historyAfter } from './history.ts';
import type { LegResult, Snapshot } from './model.ts';

const HEADING = '# The packages with which this leg last passed';

/** CANN's installer brings these. An index that has one of the names has a stranger's package. */
const CANN_PACKAGES =
  /^(te|topi|tbe|hccl(-parser)?|auto-tune|dataflow|schedule-search|llm-datadist.*|opc-tool|op-(gen|test-frame|compile-tool)|asc-op.*|msobjdump|show-kernel-debug-data|ms-service-profiler|superkernel|ge-py|es-math|pypto)$/;

/** The packages that an installer put there, without what a damaged or forged record could pass to one as an option. */
export function installablePackages({ packages, replay }: Snapshot): [name: string, version: string][] {
  return Object.entries(packages).filter(
    ([name, version]) =>
      /^[a-z0-9](-?[a-z0-9])*$/.test(name) &&
      /^\d[\w.!+-]*$/.test(version) &&
      !CANN_PACKAGES.test(name) &&
      replay.sources[name]?.kind !== 'python-path',
  );
}

/** One constraints file for each leg that has ever been good, named after the leg. */
export function writePins(folder: string, legs: readonly LegResult[]): void {
  const files = new Map<string, string>();
  for (const leg of legs) {
    const { lastPassed } = historyAfter(leg);
    if (!lastPassed) continue;
    // A checkout's version says nothing of its code, and would refuse the next commit.
    const pins = installablePackages(lastPassed)
      .filter(([name]) => [undefined, 'archive'].includes(lastPassed.replay.sources[name]?.kind))
      .map(([name, version]) => `${name}==${version}\n`);
    const file = `${leg.name.replace(/[^\p{L}\p{N}_.-]+/gu, '-').slice(0, 200)}.txt`;
    files.set(file, `${HEADING}, on ${lastPassed.date.slice(0, 10)}.\n${pins.sort().join('')}`);
  }
  for (const file of listFolder(folder)) {
    if (!files.has(file) && readTextIfPresent(join(folder, file))?.startsWith(HEADING)) rmSync(join(folder, file));
  }
  for (const [file, text] of files) writeAtomically(join(folder, file), text);
}
