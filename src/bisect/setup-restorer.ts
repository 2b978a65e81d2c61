import { basename, join } from 'node:path';
import { variableName } from '../inputs/kinds.ts';
import { reachIndexes } from '../pip/indexes/indexes.ts';
import { BUILDS_NOTE } from '../pip/installers/builds.ts';
import { type InstallerChoice, openInstaller } from '../pip/installers/installer.ts';
import { type EnvironmentPlan, planEnvironment } from '../python/environment.ts';
import { defaultInterpreter, isEnvironment } from '../python/interpreter.ts';
import { installedPackages } from '../python/packages.ts';
import type { LegResult } from '../report/model.ts';
import type { Chip } from '../stack/chips.ts';
import { minorVersion } from '../stack/versions/wheel-version.ts';
import { bundlePath } from '../system/bundle.ts';
import { classify } from '../system/causes/index.ts';
import { Failure } from '../system/failure.ts';
import { randomId } from '../system/files.ts';
import { JOB_FOLDER_VARIABLE } from '../system/job/folder.ts';
import type { Job } from '../system/job/job.ts';
import { type JobOutcome, outcomeOf } from '../system/job/outcome.ts';
import { RecordFile } from '../system/job/record.ts';
import { inContainer } from '../system/machine.ts';
import { type ChildSpec, describeEnding, runChild } from '../system/process/supervisor.ts';
import { removeTree } from '../system/store/folders.ts';
import { MINUTE } from '../system/text/units.ts';
import { openWheels } from '../torch/given-wheels.ts';
import { CANN, PYTHON, type Setup } from './changes.ts';
import { compareStates, stateOf } from './folder-state.ts';
import { PackageRestorer } from './restore-packages.ts';

/** Under the input names. */
export interface RestorerChoice extends InstallerChoice {
  readonly chip?: Chip;
  readonly wheels: readonly string[];
  readonly 'cann-root'?: string;
  readonly 'cann-mirror': readonly string[];
  readonly 'store-limit': number;
  readonly 'timeout-minutes': number;
}

interface RestorerPlaces {
  readonly checkout: string;
  /** The words before an installer that builds the checkout. */
  readonly buildLauncher?: readonly string[];
  /** Each Python needs a venv of its own, and each CANN a file with its variables. */
  venvFor(python: string): string;
  envFileFor(cann: string): string;
}

interface ChildOptions extends Pick<ChildSpec, 'cwd' | 'env' | 'quiet' | 'launcher'> {
  readonly isFreshJob?: boolean;
}

/** A child command gets these as `ASCEND_CI_` variables, since they may hold credentials. */
const SETTINGS = [
  'store',
  'wheels',
  'cann-root',
  'cann-mirror',
  'index-url',
  'torch-index-url',
  'ascend-index-url',
] as const;
/** These say nothing that does not hold for the next trial too. */
const isCache = (path: string) => ['__pycache__', BUILDS_NOTE].includes(basename(path));
const SOURCE_AND_RUN = `. "$1"; export ${JOB_FOLDER_VARIABLE}="$2"; shift 2; exec "$@"`;

/** Rebuilds recorded setups on this machine: CANN, Python and the packages. */
export class SetupRestorer {
  /** For each CANN that was tried, the file that loads it or why there is none. */
  readonly #canns = new Map<string, { envFile?: string; problem?: string }>();
  readonly #startedAt = Date.now();
  readonly #environments = new Map<string, PackageRestorer>();
  readonly #warned = new Set<string>();

  constructor(
    private readonly job: Job,
    private readonly choice: RestorerChoice,
    private readonly legs: readonly LegResult[],
    private readonly places: RestorerPlaces,
  ) {}

  async restore(setup: Setup) {
    const { [CANN]: cann, [PYTHON]: python = '' } = setup;
    const packages = await this.open(setup);
    if (cann && !this.#canns.has(cann)) await this.#setUpCann(cann);
    const { envFile, problem } = this.#canns.get(cann ?? '') ?? {};
    const unrestored = await packages.restore(setup);
    const { version } = packages.installer.python;
    if (python && minorVersion(version) !== python) unrestored.set(PYTHON, `Python ${version} stands in for it`);
    if (problem) unrestored.set(CANN, problem);
    return { packages, unrestored, envFile };
  }

  /** Each trial restores a whole setup, and so meets the same gaps again. */
  warnOnce(text: string): void {
    if (!this.#warned.has(text)) this.job.warning(text);
    this.#warned.add(text);
  }

  /** Removes what `work` adds to the setup's venv. If it changes an installed file, the next trial gets a new venv. */
  async undoing<T>({ [PYTHON]: python = '' }: Setup, work: () => Promise<T>): Promise<T> {
    const venv = this.places.venvFor(python);
    const before = stateOf(venv, isCache);
    const result = await work();
    const { added, changed } = compareStates(before, stateOf(venv, isCache));
    if (changed.length > 0) {
      this.job.debug(`The run changed ${venv}${changed[0]}, so the venv is made anew.`);
      this.#environments.delete(python);
    }
    for (const path of changed.length > 0 ? [''] : added) await removeTree(venv + path);
    return result;
  }

  /** Runs `ascend-ci` in the setup's CANN as a job of its own, so that nothing it exports or records reaches this one. */
  async run(
    { [CANN]: cann = '' }: Setup,
    args: readonly string[],
    { isFreshJob, ...options }: ChildOptions,
  ): Promise<Pick<JobOutcome, 'error' | 'suspects'> & { tests?: string }> {
    // In this folder a later command finds the CANN that an earlier one chose.
    const folder = join(this.job.folder, 'jobs', isFreshJob ? randomId() : `cann${cann}`);
    const envFile = this.#canns.get(cann)?.envFile ?? '/dev/null';
    const settings = SETTINGS.map((name) => [variableName(name), [this.choice[name] ?? []].flat().join('\n')]);
    const mirrors = this.choice['git-mirror']?.map(({ from, to }) => `${from}=${to}`) ?? [];
    settings.push([variableName('git-mirror'), mirrors.join('\n')]);
    settings.push([variableName('store-limit'), `${this.choice['store-limit']}b`]);
    const timeoutMs = this.#startedAt + this.choice['timeout-minutes'] * MINUTE - Date.now();
    if (timeoutMs <= 0) throw outOfTime();
    const earlier = new RecordFile(folder).read().steps.map(({ id }) => id);
    const ending = await runChild(this.job, {
      ...options,
      label: `ascend-ci ${args[0]}`,
      program: 'sh',
      args: ['-c', SOURCE_AND_RUN, 'sh', envFile, folder, process.execPath, '--', bundlePath('cli.mjs'), ...args],
      env: { ...Object.fromEntries(settings.filter(([, text]) => text)), ...options.env },
      timeoutMs,
    });
    if (ending.endedBy === 'deadline') throw outOfTime();
    const record = new RecordFile(folder).read();
    const steps = record.steps.filter(({ id }) => !earlier.includes(id));
    const tests = steps.map(({ id }) => record.tests?.[id]).find(Boolean);
    if (ending.ok) return { tests };
    const { error, suspects } = outcomeOf({ ...record, steps });
    const killed = { ...classify({ cause: 'cancelled' }), message: `${ending.label} ${describeEnding(ending)}.` };
    return { error: { fix: 'Run it again.', ...(error ?? killed), log: ending.logFile }, suspects, tests };
  }

  /** Creates the setup's venv, if this is its first use. */
  async open({ [PYTHON]: python = '' }: Setup): Promise<PackageRestorer> {
    const packages = this.#environments.get(python) ?? (await this.#openEnvironment(python));
    this.#environments.set(python, packages);
    return packages;
  }

  async #setUpCann(version: string): Promise<void> {
    const chip = this.choice.chip ?? this.legs[0]?.plan.chip;
    const envFile = this.places.envFileFor(version);
    const args = [
      'setup-cann',
      `--cann-version=${version}`,
      `--env-file=${envFile}`,
      ...(chip ? [`--chip=${chip}`] : []),
    ];
    const { error } = await this.job.phase(`Setting up CANN ${version}`, () =>
      this.run({ [CANN]: version }, args, { quiet: true, cwd: this.job.folder }),
    );
    this.#canns.set(version, error ? { problem: error.message } : { envFile });
  }

  async #openEnvironment(python: string): Promise<PackageRestorer> {
    const { job, choice, legs } = this;
    const installer = await openInstaller(job, { ...choice, ignoresPins: true }, await this.#planVenv(python));
    const has = (name: string, label = '') => legs.some(({ packages }) => packages[name]?.includes(label));
    const needs = { torch: has('torch', '+cpu') ? 'required' : 'unused', ascend: has('torch-npu') } as const;
    const wheels = await openWheels(choice.wheels);
    const sources = await reachIndexes(job, installer.pipSettings, choice, needs, wheels.folders);
    const build = async (name: string, setup: Setup) => {
      const versions = ['vllm-ascend', 'vllm'].flatMap((part) =>
        setup[part] ? `--${part}-version=${setup[part].replace(/\+.*/, '')}` : [],
      );
      const command = name === 'apex' ? ['build-apex'] : ['build-vllm-ascend', ...versions];
      const args = [...command, '--venv', installer.python.prefix];
      return (await this.run(setup, args, { cwd: job.folder })).error?.message;
    };
    const warn = (text: string) => this.warnOnce(text);
    const { checkout, buildLauncher } = this.places;
    return new PackageRestorer(installer, { warn, legs, sources, build, wheels, checkout, buildLauncher });
  }

  async #planVenv(version: string): Promise<EnvironmentPlan> {
    const { job } = this;
    const choice = { ...this.choice, venv: this.places.venvFor(version) };
    const plan = await planEnvironment(job, { ...choice, 'python-version': version || undefined }).catch((error) => {
      if (!(error instanceof Failure) || !version) throw error;
      return planEnvironment(job, choice);
    });
    // What an Ascend image has built into its Python is on no index.
    const base = inContainer() ? await defaultInterpreter() : undefined;
    const isImages =
      base?.basePrefix === plan.python.basePrefix && !isEnvironment(base) && installedPackages(base).has('torch-npu');
    return plan.newVenv && isImages ? { python: base, newVenv: { ...plan.newVenv, seesBasePackages: true } } : plan;
  }
}

function outOfTime(): Failure {
  const fix = 'Run it again with the same store, and it goes on where it stopped; or raise timeout-minutes.';
  return new Failure('The time limit ran out.', { cause: 'timeout', fix });
}
