import { join } from 'node:path';
import { type InstalledPackages, installedPackages } from '../../python/packages.ts';
import { restoreByteCode } from '../../python/reuse/byte-code.ts';
import { readTextIfPresent } from '../../system/files.ts';
import { runOrFail } from '../../system/process/supervisor.ts';
import { MINUTE } from '../../system/text/units.ts';
import type { IndexContext } from '../indexes/index-faults.ts';
import type { Tool } from './tools.ts';

interface FinishedInstall extends Pick<IndexContext, 'job' | 'python'> {
  readonly tool: Tool | undefined;
  readonly store: string;
  readonly before: InstalledPackages;
  /** Repeats the install, and takes these packages afresh. */
  reinstall(names: readonly string[]): Promise<void>;
}

/** After an install by uv: takes over the byte code of earlier jobs, and none of their edits. */
export async function reuseEarlierJobs({
  job,
  python,
  tool,
  store,
  before,
  reinstall,
}: FinishedInstall): Promise<void> {
  if (!tool?.removeFromCache) return;
  const added = [...installedPackages(python)].filter(
    ([name, { metadataFolder }]) =>
      metadataFolder !== before.get(name)?.metadataFolder &&
      readTextIfPresent(join(metadataFolder, 'INSTALLER'))?.trim() === 'uv',
  );
  if (added.length === 0) return;
  const edited = await restoreByteCode(
    job,
    python,
    store,
    added.map(([, { metadataFolder }]) => metadataFolder),
  );
  const names = added.flatMap(([name, { metadataFolder }]) => (edited.includes(metadataFolder) ? name : []));
  if (names.length === 0) return;

  job.notice(`An earlier job edited files of ${names.join(', ')} in place, and so in uv's cache. Fetching them again.`);
  const removal = { ...tool.removeFromCache(names), label: "The removal from uv's cache", cwd: job.folder };
  await runOrFail(
    job,
    { ...removal, timeoutMs: 30 * MINUTE, quiet: true },
    { fix: 'Run `ascend-ci prune`, or `uv cache clean`.' },
  );
  await reinstall(names);
  await restoreByteCode(job, python, store, edited, { areFresh: true });
}
