import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { parseRequirements, type Requirement } from '../python/requirement.ts';
import { minorVersion } from '../stack/versions/wheel-version.ts';
import { findProgram, listFolder, splitPathList } from '../system/files.ts';
import type { EnvironmentChanges } from '../system/process/child-environment.ts';
import { cacheFolder } from '../system/store/store.ts';
import { writeLauncher } from '../system/text/shell.ts';
import { type BuildContext, scratchFolder } from './context.ts';
import { gitEnvironment } from './sources/git-environment.ts';
import { copyTree, type SourceTree } from './sources/tree.ts';
import { installBuildTools } from './wheels/pip.ts';

interface BuildSetting {
  /** The copy of the sources that is built. */
  readonly folder: string;
  /** A folder of build tools that come before the environment's own. */
  readonly tools: string | undefined;
  /** A program that the build must not find. */
  readonly without?: string;
}

/** The variables for an upstream build: the job's Python under every name, private git settings, ccache. */
export async function buildEnvironment(context: BuildContext, setting: BuildSetting): Promise<EnvironmentChanges> {
  const { job, installer } = context;
  const { tools, without } = setting;
  const path = splitPathList(job.env.PATH).map((folder) =>
    without && findProgram(without, [folder]) ? folderWithout(context, folder, without) : folder,
  );
  return {
    ...(await installer.pipEnvironment()),
    ...(await gitEnvironment(job, context.mirrors)),
    ...(await ccacheVariables(context, setting.folder)),
    PATH: [pythonLaunchers(context), ...path].join(delimiter),
    PYTHONPATH: [...(tools ? [tools] : []), ...splitPathList(job.env.PYTHONPATH)].join(delimiter) || undefined,
    // A build needs torch's headers and version, not a device.
    TORCH_DEVICE_BACKEND_AUTOLOAD: '0',
    PYTHONUNBUFFERED: '1',
  };
}

/** Upstream's scripts run `python3` and `pythonX.Y` by name. */
function pythonLaunchers(context: BuildContext): string {
  const folder = scratchFolder(context, 'python');
  const { executable, version } = context.installer.python;
  for (const name of ['python', 'python3', `python${minorVersion(version)}`]) {
    writeLauncher(join(folder, name), [executable]);
  }
  return folder;
}

function folderWithout(context: BuildContext, folder: string, program: string): string {
  const links = scratchFolder(context, 'path');
  for (const name of listFolder(folder)) if (name !== program) symlinkSync(join(folder, name), join(links, name));
  return links;
}

async function ccacheVariables({ job, store }: BuildContext, folder: string): Promise<EnvironmentChanges> {
  if (!findProgram('ccache')) return {};
  // A container job's HOME, ccache's default place, lasts for one job.
  const cache = process.env.CCACHE_DIR || (await cacheFolder(job, store, 'ccache'));
  job.info(`Compiling through ccache, with its cache in ${cache}.`);
  // Each build has a folder of its own, whose name must not count.
  return { CCACHE_DIR: cache, CCACHE_BASEDIR: folder, CCACHE_NOHASHDIR: '1' };
}

/** Older releases of setuptools give setup.py a relative `__file__`, from which upstream takes its root folder. */
const SETUPTOOLS = 'setuptools>=70.1';

interface CopyOptions {
  readonly version: string;
  /** Whether the build can do without one of the build requirements in pyproject.toml. */
  readonly skips: (requirement: Requirement) => boolean;
  /** What the build uses without declaring it. */
  readonly undeclared?: readonly string[];
  readonly without?: string;
}

/** A copy of vLLM or the plugin, and the variables to build it with against the installed torch. */
export async function copyProject(context: BuildContext, tree: SourceTree, options: CopyOptions) {
  const { version, skips, undeclared = [], without } = options;
  const folder = scratchFolder(context, 'source');
  copyTree(tree, folder);
  const { readBuildRequirements } = await import('../python/project-files/pyproject.ts');
  const declared = parseRequirements(await readBuildRequirements(join(folder, 'pyproject.toml')));
  const needed = declared.filter(
    (item) => !/^(torch|triton)/.test(item.name) && (item.name === 'setuptools' || !skips(item)),
  );
  const tools = await installBuildTools(context, [...needed, ...parseRequirements([SETUPTOOLS, ...undeclared])]);
  const env: EnvironmentChanges = {
    ...(await buildEnvironment(context, { folder, tools, without })),
    SETUPTOOLS_SCM_PRETEND_VERSION: version,
  };
  return { folder, env };
}
