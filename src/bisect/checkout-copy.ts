import { cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { gitEnvironment } from '../git/environment.ts';
import { checkoutAt } from '../report/provenance.ts';
import { bundlePath } from '../system/bundle.ts';
import { ifPossible, isWithin, realPathIfPresent } from '../system/files.ts';
import type { Environment, Job } from '../system/job/job.ts';
import type { EnvironmentChanges } from '../system/process/child-environment.ts';
import { createFolder } from '../system/store/folders.ts';
import { SECOND } from '../system/text/units.ts';
import { ContainedCopy, tooLargeTarget } from './contained-copy.ts';
import { Backup } from './folder-state.ts';
import { moveFoldersInFiles, spellingsOf } from './moved-paths.ts';
import { type Mount, withPrivateMounts } from './private-mounts.ts';
import { ProjectGuard } from './project-guard.ts';
import { Repository } from './repository.ts';

const CACHE_VARIABLES = ['PIP_CACHE_DIR', 'UV_CACHE_DIR'];
/** Where an installer must write, also if that is inside the project. */
const SCRATCH_VARIABLES = ['TMPDIR', 'XDG_CACHE_HOME', ...CACHE_VARIABLES];

const foldersIn = (env: Environment, variables: readonly string[]) =>
  variables.flatMap((name) => realPathIfPresent(env[name] ?? '') ?? []);

/** The project as it lies in the working directory, copied so that trials can change commits and write files. */
export class CheckoutCopy {
  readonly folder: string;
  /** The words before a command that make it find the copy at the project's own path, where the host allows that. */
  launcher: readonly string[] = [];
  /** The same for an installer, which may itself lie in the project, and so finds that read-only. */
  buildLauncher: readonly string[] = [];
  readonly #backup: Backup;
  #ownMounts: Mount[] = [];
  #pathsMovedAt = 0;

  private constructor(
    /** The user's own, which is only read. */
    readonly original: Repository,
    private readonly files: ContainedCopy,
    /** Undefined outside a git repository. */
    private current: string | undefined,
    /** Other paths under which the project's files may know it. */
    private readonly aliases: readonly string[],
    private readonly guard: ProjectGuard,
  ) {
    this.folder = files.pathOf(original.folder);
    this.#backup = new Backup(files.root, `${files.root}-backup`);
  }

  /** `workspace` is the recorded job's. */
  static async create(job: Job, folder: string, store: string, workspace?: string): Promise<CheckoutCopy> {
    const { root = process.cwd(), commit } = await checkoutAt(job, '.');
    const original = new Repository(root, await gitEnvironment(job, []));
    createFolder(store, store);
    // These may lie inside the project without being part of it.
    const leftOut = [store, job.folder].flatMap((path) => realPathIfPresent(path) ?? []);
    // A shell's working directory may be spelled with a link.
    const typed = resolve(process.env.PWD ?? '', relative('.', root));
    const aliases = [typed, workspace ?? root].filter(
      (path) => !isWithin(root, path) && (path === workspace ? existsSync(path) : realPathIfPresent(path) === root),
    );
    const files = new ContainedCopy(folder, root, leftOut);
    const copy = new CheckoutCopy(
      original,
      files,
      commit,
      aliases.filter((path) => path !== '/'),
      new ProjectGuard(
        job,
        () => files.stateOfOriginals(foldersIn(job.env, CACHE_VARIABLES)),
        `${folder}-spare`,
        store,
      ),
    );
    await copy.#prepareLaunchers(job.env, leftOut, commit ? await copy.#borrowHistory(commit) : []);
    for (const link of new Set(files.uncopied.values()))
      job.info(`${link} leads to more than can be copied, so the runs can only read what is there.`);
    copy.#movePaths();
    return copy;
  }

  async has(commit: string): Promise<boolean> {
    return this.current !== undefined && this.original.has(commit);
  }

  /** Changes that were not committed stay for as long as no other commit is needed. */
  async moveTo(commit: string): Promise<void> {
    if (commit === this.current) return;
    // A move that fails half way must not pass for the commit before it.
    this.current = '';
    await this.#git('checkout', '--quiet', '--force', '--detach', commit);
    this.files.containLinks();
    if (this.files.uncopied.size > 0) await this.#chooseLauncher();
    this.#movePaths();
    this.current = commit;
  }

  /** Sees that nothing of the user's is lost to `work`, where no mount keeps it away. */
  guarding<T>(work: () => Promise<T>): Promise<T> {
    return this.launcher.length > 0 && this.buildLauncher.length > 0 ? work() : this.guard.during(work);
  }

  /** Undoes all that `work` writes or deletes, so that one trial does not decide the next. */
  undoing<T>(work: () => Promise<T>): Promise<T> {
    this.#requireReadOnlyData();
    return this.#backup.undoing(async () => {
      await this.files.linkUncopied();
      return work();
    });
  }

  /** For a script that names a venv inside the project. The copy has none of those. */
  linkVenv(place: string, venv: string): void {
    const isInside = isWithin(realPathIfPresent(dirname(place)) ?? '', realPathIfPresent(this.folder) ?? this.folder);
    if (isInside && !existsSync(place)) ifPossible(() => symlinkSync(venv, place));
  }

  /** Turns the variables that name a place in the project, such as PYTHONPATH, to the copy. */
  variablesFor(env: Environment): EnvironmentChanges {
    const inCopy = (path: string) => {
      const copied = isWithin(path, this.original.folder) && this.files.pathOf(path);
      return copied && (existsSync(copied) || !existsSync(path)) ? copied : path;
    };
    const moved = Object.entries(env)
      .filter(([name]) => !/^(HOME$|ASCEND_CI_)/.test(name))
      .map(([name, value = '']) => [name, value.split(':').map(inCopy).join(':')] as const);
    return {
      ...Object.fromEntries(moved.filter(([name, value]) => value !== (env[name] ?? ''))),
      GITHUB_WORKSPACE: this.folder,
      // The copy may lie inside a repository of the user's, which git must not find in its place.
      GIT_CEILING_DIRECTORIES: dirname(this.files.root),
    };
  }

  async #prepareLaunchers(env: Environment, leftOut: readonly string[], history: readonly Mount[]): Promise<void> {
    const root = this.original.folder;
    // What a run needs of this machine may lie in the project too.
    const programs = [bundlePath(''), dirname(process.execPath)].flatMap((path) => realPathIfPresent(path) ?? []);
    const kept = [...leftOut, ...programs].filter((path) => isWithin(dirname(path), root)).sort();
    const keptMounts = kept.map((path) => ({ source: path, target: path, isReadOnly: programs.includes(path) }));
    this.#ownMounts = [...keptMounts, ...history];
    await this.#chooseLauncher();
    // uv fails without its cache, and cannot make one in a read-only project.
    const { UV_CACHE_DIR: uvCache = '' } = env;
    if (isAbsolute(uvCache)) ifPossible(() => mkdirSync(uvCache, { recursive: true }));
    const scratch = foldersIn(env, SCRATCH_VARIABLES);
    this.buildLauncher = await withPrivateMounts([
      { source: root, target: root, isReadOnly: true },
      ...scratch.filter((path) => isWithin(dirname(path), root)).map((path) => ({ source: path, target: path })),
      ...keptMounts,
    ]);
  }

  async #chooseLauncher(): Promise<void> {
    const { uncopied } = this.files;
    this.launcher = await withPrivateMounts([
      { source: this.folder, target: this.original.folder },
      ...this.#ownMounts,
      ...[...uncopied.keys()].map((path) => ({ source: path, target: path, isReadOnly: true })),
    ]);
    this.#requireReadOnlyData();
  }

  #requireReadOnlyData(): void {
    const [link] = this.files.uncopied.values();
    if (link && this.launcher.length === 0) throw tooLargeTarget(link);
  }

  /** Without a launcher, the copy's files are made to name the copy. So is setup.py, which an installer runs outside it. */
  #movePaths(): void {
    const own = this.original.folder === '/' ? [] : spellingsOf(this.original.folder);
    const others = this.aliases.flatMap(spellingsOf);
    const isCovered = (file: string) => this.launcher.length > 0 && !file.endsWith('/setup.py');
    const since = this.#pathsMovedAt;
    // A file system may round its times down to a second.
    this.#pathsMovedAt = Date.now() - SECOND;
    moveFoldersInFiles(this.folder, since, (file) => (isCovered(file) ? others : [...own, ...others]));
  }

  /** Returns the mount that keeps the history in reach while the copy hides the project. */
  async #borrowHistory(commit: string): Promise<Mount[]> {
    const common = resolve(this.original.folder, await this.original.git('rev-parse', '--git-common-dir'));
    await this.#git('init', '--quiet');
    const [objects, spare] = [join(common, 'objects'), `${this.files.root}-history`];
    mkdirSync(spare, { recursive: true });
    writeFileSync(join(this.folder, '.git/objects/info/alternates'), `${objects}\n${spare}\n`);
    if (existsSync(join(common, 'shallow'))) cpSync(join(common, 'shallow'), join(this.folder, '.git/shallow'));
    await this.#git('reset', '--quiet', commit);
    return [{ source: realPathIfPresent(objects) ?? objects, target: spare, isReadOnly: true }];
  }

  #git(...args: string[]): Promise<string> {
    return new Repository(this.folder, this.original.env).git(...args);
  }
}
