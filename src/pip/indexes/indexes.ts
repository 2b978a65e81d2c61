import { DEFAULT_ASCEND_INDEX, DEFAULT_TORCH_INDEX } from '../../inputs/locations.ts';
import { parseWheelName } from '../../python/requirement.ts';
import { TORCH_LIBRARIES } from '../../stack/stack.ts';
import type { Job } from '../../system/job/job.ts';
import { ASCEND_INDEX_PACKAGES } from '../quirks.ts';
import { fetchPage, projectPage } from './index-client.ts';
import { faultOfPage, type IndexFault } from './index-faults.ts';
import type { PipSettings } from './settings.ts';
import { isUrl, NONE, type PackageSources } from './sources.ts';

/** Each is a URL, a folder of wheels, or `none`. */
export interface IndexChoice {
  readonly 'index-url'?: string;
  readonly 'torch-index-url'?: string;
  readonly 'ascend-index-url'?: string;
}

export interface IndexNeeds {
  /** `required` waits longer for an answer, since nothing can stand in. */
  readonly torch: 'required' | 'preferred' | 'unused';
  readonly ascend: boolean;
}

/** The sources that answered. */
export interface ReachableSources extends PackageSources {
  /** Where the CPU builds are; empty when that index is off or out of reach. */
  readonly torchLinks: readonly string[];
  /** Where torch_npu is, if on the Ascend index. */
  readonly ascendLinks: readonly string[];
  /** Set for an index that did not answer. */
  readonly problems: { readonly torch?: IndexProblem; readonly ascend?: IndexProblem };
}

export interface IndexProblem {
  readonly sentence: string;
  /** False for a refusal that the index will repeat. */
  readonly isTransient: boolean;
  /** Set if it answered, but not as an index should. */
  readonly fault?: IndexFault;
}

const TORCH_PROJECTS = ['torch', ...TORCH_LIBRARIES];
const PERMANENT_STATUSES = [401, 403, 404, 410];
const WAIT_SECONDS = { required: 45, preferred: 6 };

/** The three indexes of a plan, as it would use them. */
export function plannedIndexes(choice: IndexChoice, needs: IndexNeeds) {
  const used = (location: string | undefined, isNeeded: boolean) =>
    isNeeded && location !== NONE ? location : undefined;
  // A host that is given only folders is offline.
  const isOffline = choice['index-url'] !== undefined && !/^https?:/.test(choice['index-url']);
  return {
    default: choice['index-url'],
    torch: used(choice['torch-index-url'] ?? (isOffline ? NONE : DEFAULT_TORCH_INDEX), needs.torch !== 'unused'),
    ascend: used(choice['ascend-index-url'] ?? (isOffline ? NONE : DEFAULT_ASCEND_INDEX), needs.ascend),
  };
}

/** The default index, and the folders among the three. */
export function plainSources(choice: IndexChoice, folders: readonly string[] = []): PackageSources {
  const index = choice['index-url'];
  const given = [index, choice['torch-index-url'], choice['ascend-index-url']].filter((item) => item !== undefined);
  return {
    index: index === undefined || isUrl(index) ? index : NONE,
    extraIndexes: [],
    links: [...folders, ...given.filter((location) => location !== NONE && !isUrl(location))],
  };
}

/**
 * Asks the two special indexes first: pip would retry a dead one for minutes on every package, and uv would give up.
 * Of the CPU index only torch's own pages are used, because it also holds stale copies of numpy and others.
 */
export async function reachIndexes(
  job: Job,
  pip: PipSettings,
  choice: IndexChoice,
  needs: IndexNeeds,
  folders: readonly string[] = [],
): Promise<ReachableSources> {
  const { torch, ascend } = plannedIndexes(choice, needs);
  const ask = async (title: string, index: string | undefined, projects: string[], seconds: number) => {
    if (index === undefined || !isUrl(index)) return { links: index === undefined ? [] : [index], answers: false };
    const pages = projects.map((project) => projectPage(index, project));
    const answers = await Promise.all(pages.map((url) => fetchPage(job, pip, url, { seconds, waits: true })));
    const [first = {}] = answers;
    const { status } = first;
    const problem = first.isForeign ? 'a web page that lists no packages' : first.problem;
    if (status === 404) {
      // Several mirrors in China serve one flat page of wheels.
      const flat = index.replace(/\/*$/, '/');
      const page = await fetchPage(job, pip, flat, { seconds });
      if (page.files?.some((url) => parseWheelName(url)?.name === projects[0]))
        return { links: [flat], answers: false };
    }
    return {
      links: pages.filter((_, position) => answers[position]?.problem === undefined && !answers[position]?.isForeign),
      answers: problem === undefined || status === 404,
      problem:
        problem === undefined
          ? undefined
          : {
              sentence: `${title} did not serve ${pages[0]} (${problem}).`,
              isTransient: !first.isForeign && !PERMANENT_STATUSES.includes(status ?? 0),
              // A bucket answers 403 for what it does not hold.
              fault: status === 403 || !(status || first.isForeign) ? undefined : faultOfPage(pages[0] ?? '', first),
            },
    };
  };
  const [cpu, huawei] = await Promise.all([
    ask('The CPU index', torch, TORCH_PROJECTS, WAIT_SECONDS[needs.torch === 'required' ? 'required' : 'preferred']),
    ask('The Ascend index', ascend, ['torch-npu'], WAIT_SECONDS.preferred),
  ]);
  const problems = { torch: cpu.problem, ascend: huawei.problem };
  for (const problem of Object.values(problems)) if (problem) job.info(problem.sentence);
  const plain = plainSources(choice, folders);
  const torchLinks = cpu.problem === undefined ? cpu.links : [];
  const extraIndexes = ascend !== undefined && huawei.answers ? [ascend] : [];
  const links = [
    ...new Set([...plain.links, ...torchLinks, ...(plain.index === NONE || !huawei.answers ? huawei.links : [])]),
  ];
  const faults = new Map([
    ...TORCH_PROJECTS.map((name) => [name, cpu.problem?.fault] as const),
    ...ASCEND_INDEX_PACKAGES.map((name) => [name, huawei.problem?.fault] as const),
  ]);
  return { faults, index: plain.index, extraIndexes, links, torchLinks, ascendLinks: huawei.links, problems };
}
