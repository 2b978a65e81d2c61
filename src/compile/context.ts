import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { withCann } from '../cann/environment.ts';
import { type FoundCann, jobCann } from '../cann/find.ts';
import type { GitMirror } from '../inputs/locations.ts';
import { type Inventory, readInventory } from '../npu/inventory.ts';
import { Installer, type InstallerChoice, openInstaller } from '../pip/installers/installer.ts';
import { announceEnvironment, planEnvironment, plannedPython } from '../python/environment.ts';
import { Failure } from '../system/failure.ts';
import { randomId } from '../system/files.ts';
import type { Job } from '../system/job/job.ts';
import { type Limits, readLimits } from '../system/limits.ts';
import { removeTree } from '../system/store/folders.ts';
import { storeFolder } from '../system/store/store.ts';
import { formatBytes, MINUTE } from '../system/text/units.ts';

/** Under the input names, so a command can pass its inputs as they are. */
interface BuildChoice extends InstallerChoice {
  readonly 'max-jobs': number | 'auto';
  readonly 'memory-per-job': number;
  readonly 'git-mirror': readonly GitMirror[];
  readonly 'remote-cache': boolean;
  readonly 'cann-root'?: string;
  readonly 'dry-run': boolean;
}

/** What the builds of one command share. */
export interface BuildContext {
  /** Its children have CANN's environment. */
  job: Job;
  readonly installer: Installer;
  /** Undefined in a dry run on a machine that has none. */
  readonly cann: FoundCann | undefined;
  publish(outputs: Partial<Record<'wheel' | 'cache-hit' | 'cache-key' | 'jobs', unknown>>): void;
  readonly store: string;
  readonly remoteCache: boolean;
  readonly mirrors: readonly GitMirror[];
  readonly dryRun: boolean;
  /** The job limit. It is lowered whenever a compiler is killed. */
  jobs: number;
  readonly deadline: number;
  /** Removed when the command ends. */
  readonly scratch: string;
}

export interface BuildMachine {
  readonly cann: FoundCann | undefined;
  readonly inventory: Inventory;
}

/** Only a dry run goes on without a CANN. */
export async function findBuildMachine(job: Job, choice: BuildChoice): Promise<BuildMachine> {
  const cann = jobCann(job, choice['cann-root']);
  if (cann || choice['dry-run']) return { cann, inventory: await readInventory() };
  throw new Failure('No CANN was found, and the build needs one.', {
    cause: 'cann-env-not-loaded',
    fix: 'Run setup-cann first, or use an image that has CANN. On a machine without a card, give it `chip`.',
  });
}

/** Without a card, CANN's stub libraries stand in for the driver's, so that extensions load. */
export async function withBuildCann(job: Job, { cann, inventory }: BuildMachine): Promise<Job> {
  return cann ? withCann(job, cann, inventory.devices.length > 0 ? {} : { stubs: true }) : job;
}

/** The installer of the job's environment. A dry run's has not made that environment. */
export async function buildInstaller(job: Job, choice: BuildChoice): Promise<Installer> {
  const plan = announceEnvironment(job, await planEnvironment(job, choice));
  return choice['dry-run'] ? new Installer(job, plannedPython(plan), choice, false) : openInstaller(job, choice, plan);
}

interface BuildPlan extends BuildMachine {
  readonly installer: Installer;
  readonly minutes: number;
  /** For a command whose outputs tell of its one build. */
  readonly publish?: BuildContext['publish'];
}

export async function withBuildContext<Result>(
  job: Job,
  choice: BuildChoice,
  { installer, minutes, publish = () => {}, ...machine }: BuildPlan,
  work: (context: BuildContext) => Promise<Result>,
): Promise<Result> {
  const request = { maxJobs: choice['max-jobs'], memoryPerJob: choice['memory-per-job'] };
  const { jobs, reasoning } = chooseJobs({ ...request, runnerMaxJobs: process.env.MAX_JOBS }, readLimits());
  job.info(reasoning);
  const hasCacheService = job.host === 'action' && Boolean(job.env.ACTIONS_RESULTS_URL || job.env.ACTIONS_CACHE_URL);
  if (choice['remote-cache'] && !hasCacheService)
    job.warning('remote-cache is on, but the cache service is open only to `uses:` steps. Only the store is used.');
  const scratch = join(job.folder, `build-${randomId()}`);
  mkdirSync(scratch);
  const context: BuildContext = {
    job: await withBuildCann(job, machine),
    installer,
    cann: machine.cann,
    publish,
    store: storeFolder(choice.store),
    remoteCache: choice['remote-cache'] && hasCacheService,
    mirrors: choice['git-mirror'],
    dryRun: choice['dry-run'],
    jobs,
    deadline: Date.now() + minutes * MINUTE,
    scratch,
  };
  try {
    return await work(context);
  } finally {
    publish({ jobs: context.jobs });
    await removeTree(scratch);
  }
}

export function remainingMs({ deadline }: BuildContext): number {
  return Math.max(1, deadline - Date.now());
}

/** A new, empty folder that goes with the command. */
export function scratchFolder({ scratch }: BuildContext, purpose: string): string {
  const folder = join(scratch, `${purpose}-${randomId()}`);
  mkdirSync(folder);
  return folder;
}

interface JobsRequest {
  readonly maxJobs: number | 'auto';
  readonly memoryPerJob: number;
  /** The runner's own `MAX_JOBS`, which `auto` does not exceed. */
  readonly runnerMaxJobs?: string;
}

/** How many compilers may run at once, and why. */
export function chooseJobs(request: JobsRequest, { cpus, memory }: Limits): { jobs: number; reasoning: string } {
  const byCpus = Math.floor(cpus.amount);
  const byMemory = Math.floor(memory.amount / request.memoryPerJob);
  const byRunner = /^[1-9]\d*$/.test(request.runnerMaxJobs ?? '') ? [Number(request.runnerMaxJobs)] : [];
  const bounds = [
    `${Number(cpus.amount.toFixed(2))} CPUs (${cpus.source})`,
    `${formatBytes(memory.amount)} of memory (${memory.source}), enough for ${byMemory} at ${formatBytes(request.memoryPerJob)} each`,
    ...byRunner.map((jobs) => `MAX_JOBS=${jobs}`),
  ].join('; ');
  if (request.maxJobs !== 'auto') {
    return { jobs: request.maxJobs, reasoning: `Job limit: ${request.maxJobs}, from max-jobs. The job has ${bounds}.` };
  }
  const jobs = Math.max(1, Math.min(byCpus, byMemory, ...byRunner));
  return { jobs, reasoning: `Job limit: ${jobs}. The job has ${bounds}.` };
}
