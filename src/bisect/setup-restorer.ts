import { join } from 'node:path';
import { reachIndexes } from '../pip/indexes/indexes.ts';
import { type InstallerChoice, openInstaller } from '../pip/installers/installer.ts';
import { type EnvironmentPlan, planEnvironment } from '../python/environment.ts';
import { defaultInterpreter, isEnvironment } from '../python/interpreter.ts';
import { installedPackages } from '../python/packages.ts';
import type { LegResult } from '../report/model.ts';
import type { Chip } from '../stack/chips.ts';
import { minorVersion } from '../stack/versions/wheel-version.ts';
import { Failure } from '../system/failure.ts';
import type { Job } from '../system/job/job.ts';
import { inContainer } from '../system/machine.ts';
import { openWheels } from '../torch/given-wheels.ts';
import { CANN, PYTHON, type Setup } from './changes.ts';
import { type ChildCommand, type ChildResult, runCommandAsJob } from './child-command.ts';
import { PackageRestorer, type Unrestored } from './restore-packages.ts';

/** Under the input names. */
export interface RestorerChoice extends InstallerChoice {
  readonly chip?: Chip;
  readonly wheels: readonly string[];
  readonly 'cann-root'?: string;
  readonly 'cann-mirror': readonly string[];
}

export interface RestorerPlaces {
  readonly checkout: string;
  /** Each Python needs a venv of its own, and each CANN a file with its variables. */
  venvFor(python: string): string;
  envFileFor(cann: string): string;
}

export interface Restored {
  readonly packages: PackageRestorer;
  /** Loads the setup's CANN. */
  readonly envFile?: string;
  readonly unrestored: Unrestored;
}

/** Rebuilds recorded setups on this machine: CANN, Python and the packages. */
export class SetupRestorer {
  readonly #cannProblems = new Map<string, string | undefined>();
  readonly #environments = new Map<string, PackageRestorer>();

  constructor(
    private readonly job: Job,
    private readonly choice: RestorerChoice,
    private readonly legs: readonly LegResult[],
    private readonly places: RestorerPlaces,
    /** In milliseconds since 1970. */
    private readonly deadline: number,
  ) {}

  async restore(setup: Setup): Promise<Restored> {
    const { [CANN]: cann, [PYTHON]: python = '' } = setup;
    const packages = await this.open(setup);
    const cannProblem = cann && (await this.#setUpCann(cann));
    const unrestored = await packages.restore(setup);
    const { version } = packages.installer.python;
    if (python && minorVersion(version) !== python) unrestored.set(PYTHON, `Python ${version} stands in for it`);
    if (cannProblem) unrestored.set(CANN, cannProblem);
    return { packages, unrestored, envFile: this.#envFileOf(setup) };
  }

  /** Runs `ascend-ci` in the setup's CANN, with this command's store, mirrors and indexes. */
  async run(setup: Setup, child: Pick<ChildCommand, 'args' | 'cwd' | 'env' | 'quiet'>): Promise<ChildResult> {
    const names = [
      'store',
      'wheels',
      'cann-root',
      'cann-mirror',
      'index-url',
      'torch-index-url',
      'ascend-index-url',
    ] as const;
    const settings = Object.fromEntries(names.map((name) => [name, this.choice[name]]));
    const place = {
      folder: join(this.job.folder, 'jobs', `cann${setup[CANN] ?? ''}`),
      envFile: this.#envFileOf(setup),
    };
    const timeoutMs = this.deadline - Date.now();
    const result =
      timeoutMs > 0 ? await runCommandAsJob(this.job, { ...child, ...place, settings, timeoutMs }) : undefined;
    if (result && !result.isCutShort) return result;
    throw new Failure('The time limit ran out.', {
      cause: 'timeout',
      fix: 'Run it again with the same store, and it goes on where it stopped; or raise timeout-minutes.',
    });
  }

  async releasesOf(name: string, setup: Setup): Promise<readonly string[]> {
    return (await this.open(setup)).releasesOf(name);
  }

  /** Creates the setup's venv, if this is its first use. */
  async open({ [PYTHON]: python = '' }: Setup): Promise<PackageRestorer> {
    const packages = this.#environments.get(python) ?? (await this.#openEnvironment(python));
    this.#environments.set(python, packages);
    return packages;
  }

  #envFileOf({ [CANN]: cann }: Setup): string | undefined {
    return cann && this.#cannProblems.has(cann) && !this.#cannProblems.get(cann)
      ? this.places.envFileFor(cann)
      : undefined;
  }

  async #setUpCann(version: string): Promise<string | undefined> {
    if (!this.#cannProblems.has(version)) {
      const chip = this.choice.chip ?? this.legs[0]?.plan.chip;
      const flags = [`--cann-version=${version}`, `--env-file=${this.places.envFileFor(version)}`];
      const { error } = await this.job.phase(`Setting up CANN ${version}`, () =>
        this.run(
          { [CANN]: version },
          { quiet: true, args: ['setup-cann', ...flags, ...(chip ? [`--chip=${chip}`] : [])], cwd: this.job.folder },
        ),
      );
      this.#cannProblems.set(version, error?.message);
    }
    return this.#cannProblems.get(version);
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
      return (await this.run(setup, { args, cwd: job.folder })).error?.message;
    };
    return new PackageRestorer(installer, {
      job,
      legs,
      sources,
      build,
      wheels,
      checkout: this.places.checkout,
    });
  }

  async #planVenv(version: string): Promise<EnvironmentPlan> {
    const { job } = this;
    const choice = { ...this.choice, venv: this.places.venvFor(version) };
    const plan = await planEnvironment(job, { ...choice, 'python-version': version || undefined }).catch((error) => {
      if (!(error instanceof Failure) || !version) throw error;
      return planEnvironment(job, choice);
    });
    // What an Ascend image has built into its Python is on no index.
    const base = inContainer() ? await defaultInterpreter(job) : undefined;
    const isImages =
      base?.basePrefix === plan.python.basePrefix && !isEnvironment(base) && installedPackages(base).has('torch-npu');
    return plan.newVenv && isImages ? { python: base, newVenv: { ...plan.newVenv, seesBasePackages: true } } : plan;
  }
}
