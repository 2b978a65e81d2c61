// pip reports an index that fails as one that has no versions, and uv takes a login page for one. So we ask it ourselves.
import type { Python } from '../../python/interpreter.ts';
import { Failure } from '../../system/failure.ts';
import type { Job } from '../../system/job/job.ts';
import { runChild } from '../../system/process/supervisor.ts';
import { installLine, needOf } from '../../system/programs.ts';
import { MINUTE } from '../../system/text/units.ts';
import { pipArguments } from '../find-pip.ts';
import { fetchPage, projectPage } from './index-client.ts';
import { faultOfPage, type IndexFault } from './index-faults.ts';
import type { PipSettings } from './settings.ts';
import { allExtraIndexes, allLinks, indexesAreOff, namedIndex, type PackageSources, pipVariables } from './sources.ts';

export interface IndexContext {
  readonly job: Job;
  readonly python: Python;
  readonly pip: PipSettings;
  readonly sources: PackageSources;
}

/** Asks every source for the package's page. `pipLines` is what pip said when asked, if it has been. */
export async function findIndexFault(
  context: IndexContext,
  name: string,
  pipLines?: readonly string[],
): Promise<IndexFault | undefined> {
  const answers = await askSources(context, name, pipLines);
  // A bucket answers 403 for a project that it does not hold, which only the main index is expected to.
  const faults = answers.flatMap(({ url, page, isMain }) =>
    page.status === 403 && !isMain ? [] : (faultOfPage(url, page) ?? []),
  );
  return faults[0] ?? context.sources.faults?.get(name);
}

export async function askSources(context: IndexContext, name: string, pipLines?: readonly string[]) {
  const { job, pip, sources } = context;
  const named = namedIndex(sources, pip);
  const isOff = indexesAreOff(sources, pip);
  // Only pip knows its default index.
  const byDefault = pipLines?.flatMap((line) => /^\* (https?:\S+)$/.exec(line)?.[1] ?? []).slice(0, 1) ?? [];
  const main = named ? [projectPage(named, name)] : isOff ? [] : byDefault;
  const extra = isOff ? [] : allExtraIndexes(sources, pip).map((index) => projectPage(index, name));
  const links = allLinks(sources, pip).filter((link) => !/\/torch\w*\/$/.test(link) || link.endsWith(`/${name}/`));
  const urls = [...new Set([...main, ...extra, ...links])].filter((url) => /^https?:/.test(url));
  return Promise.all(
    urls.map(async (url) => ({
      url,
      page: await fetchPage(job, pip, url, { seconds: 20 }),
      isMain: main.includes(url),
    })),
  );
}

/** `pip index versions`, with the lines that name the versions and the pages that it asked. */
export async function askPipIndex({ job, python, pip, sources }: IndexContext, name: string, env = {}) {
  const start = pipArguments(python);
  if (start === undefined) {
    const fix = `Install pip (${installLine([needOf('pip3')])}).`;
    throw new Failure(`Listing the releases of ${name} needs pip.`, { cause: 'installer-missing', fix });
  }
  const lines: string[] = [];
  const outcome = await runChild(job, {
    label: `The search for ${name}`,
    program: python.executable,
    args: [...start, 'index', 'versions', '--pre', '-vv', '--', name],
    env: { ...pipVariables(sources, pip), PIP_REQUIRE_VIRTUALENV: '0', PIP_QUIET: undefined, ...env },
    cwd: job.folder,
    timeoutMs: 5 * MINUTE,
    quiet: true,
    onLine: (line) => /^\s*(?:Available versions:|\* http|Could not fetch URL)/.test(line) && lines.push(line.trim()),
  });
  return { outcome, lines };
}
