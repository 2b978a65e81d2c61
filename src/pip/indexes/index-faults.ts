// pip reports an index that fails as one that has no versions, and uv takes a login page for one. So we ask it ourselves.
import type { Python } from '../../python/interpreter.ts';
import type { Cause } from '../../system/causes/index.ts';
import { Failure } from '../../system/failure.ts';
import type { Job } from '../../system/job/job.ts';
import { type Outcome, runChild } from '../../system/process/supervisor.ts';
import { installLine, needOf } from '../../system/programs.ts';
import { MINUTE } from '../../system/text/units.ts';
import { pipArguments } from '../installers/find-pip.ts';
import { fetchPages, type IndexPage, projectPage } from './index-client.ts';
import type { PipSettings } from './settings.ts';
import { allExtraIndexes, allLinks, indexesAreOff, namedIndex, type PackageSources, pipVariables } from './sources.ts';

export interface IndexContext {
  readonly job: Job;
  readonly python: Python;
  readonly pip: PipSettings;
  readonly sources: PackageSources;
}

export interface IndexFault {
  readonly cause: keyof typeof FIXES;
  readonly sentence: string;
  readonly url?: string;
  /** In seconds, if the server said when to come back. */
  readonly retryAfter?: number;
}

const FIXES = {
  'index-rate-limited': 'Run it again later. If that is common, use a mirror or a caching proxy as index-url.',
  'index-server-error': 'Run it again later, or set index-url to another mirror.',
  'index-unauthorized': "Check the index's credentials, which go into its URL or into ~/.netrc.",
  'index-wrong-page': 'Open the address yourself: a login page, a proxy or a mistyped index-url answers like this.',
  'index-unreachable': "Check index-url, and the runner's proxy and certificates.",
  'wheel-damaged': 'Run it again. If that does not help, replace the file at its source, or use another mirror.',
} satisfies Partial<Record<Cause, string>>;

export function isSourceFailure({ details }: Failure): boolean {
  return details.cause !== undefined && details.cause in FIXES;
}

export function indexFailure(what: string, { cause, sentence }: IndexFault, outcome?: Outcome): Failure {
  return new Failure(`${what} ${sentence}`, {
    cause,
    fix: FIXES[cause],
    tail: outcome?.tail,
    logFile: outcome?.logFile,
  });
}

/** Undefined for a page that was served, or that merely does not exist. */
export function faultOfPage(
  url: string,
  { status, problem, retryAfter, isForeign }: IndexPage,
): IndexFault | undefined {
  const fault = (cause: IndexFault['cause'], what: string) => ({ cause, sentence: `${url} ${what}.`, url, retryAfter });
  if (isForeign)
    return fault('index-wrong-page', 'answered with a web page that lists no packages, such as a login page');
  if (problem === undefined) return undefined;
  if (status === undefined) return fault('index-unreachable', `could not be reached (${problem})`);
  if (status === 429) return fault('index-rate-limited', 'answered HTTP 429: too many requests');
  if (status >= 500) return fault('index-server-error', `answered HTTP ${status}: the server is failing`);
  if (![401, 403, 407].includes(status)) return undefined;
  return fault('index-unauthorized', `answered HTTP ${status}: credentials are missing or wrong`);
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
  const { job, python, pip, sources } = context;
  const named = namedIndex(sources, pip);
  const isOff = indexesAreOff(sources, pip);
  // Only pip knows its default index.
  const byDefault = pipLines?.flatMap((line) => /^\* (https?:\S+)$/.exec(line)?.[1] ?? []).slice(0, 1) ?? [];
  const main = named ? [projectPage(named, name)] : isOff ? [] : byDefault;
  const extra = isOff ? [] : allExtraIndexes(sources, pip).map((index) => projectPage(index, name));
  const links = allLinks(sources, pip).filter((link) => !/\/torch\w*\/$/.test(link) || link.endsWith(`/${name}/`));
  const urls = [...new Set([...main, ...extra, ...links])].filter((url) => /^https?:/.test(url));
  const pages =
    urls.length > 0 ? await fetchPages(job, python, pip, { pages: urls, seconds: 20, withFiles: true }) : [];
  return urls.map((url, position) => ({ url, page: pages[position] ?? {}, isMain: main.includes(url) }));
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
