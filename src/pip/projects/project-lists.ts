import type { MarkerTarget } from '../../python/markers.ts';
import {
  contentOf,
  isProjectFolder,
  type ProjectContent,
  parseEntry,
  splitExtras,
} from '../../python/project-files/entry.ts';
import { openProjectFile } from '../../python/project-files/index.ts';
import { parseRequirement, versionFits } from '../../python/requirement.ts';
import { BadInput } from '../../system/failure.ts';
import { isFile, isFolder } from '../../system/files.ts';
import type { Job } from '../../system/job/job.ts';
import { isUrl } from '../indexes/sources.ts';

/** What setup-packages was asked for. */
export interface ProjectLists {
  /** The content of lock files, which is complete as it stands. */
  readonly locked: ProjectContent;
  readonly open: ProjectContent;
  /** The packages whose version is `nightly`. In `open` they have none. */
  readonly nightlies: readonly string[];
}

const NIGHTLY = /\s*==\s*nightly$/i;

export async function readProjectLists(
  job: Job,
  packages: readonly string[],
  files: readonly string[],
  target: MarkerTarget,
): Promise<ProjectLists> {
  const entries = packages.map((text) => parseEntry(text.replace(NIGHTLY, ''), 'packages', [process.cwd()]));
  const [open, locked] = [[contentOf(entries, target)], [] as ProjectContent[]];
  for (const written of files) {
    if (isFolder(splitExtras(written).name)) {
      open.push(contentOf([parseEntry(`-e ${written}`, 'requirements', ['/'])], target));
      continue;
    }
    const file = await openProjectFile(written);
    const content = file.read(target);
    if (content.lists.length > 0) job.info(`From ${file.path}, also taking: ${content.lists.join(', ')}.`);
    if (content.unused.length > 0) job.notice(`Not applied from ${file.path}: ${content.unused.join(', ')}.`);
    if (content.requirements.length + content.sources.length === 0)
      job.warning(`${file.path} lists no package for pip to install.`);
    if (!versionFits(target.python, file.python ?? ''))
      job.warning(`${file.path} asks for Python ${file.python}, but this job uses ${target.python}.`);
    (file.format === 'uv-lock' || file.format === 'pylock' ? locked : open).push(content);
  }
  for (const { requirements, sources } of [...open, ...locked]) {
    const absent = [...requirements, ...sources].find(
      ({ location }) => location && !isUrl(location) && !isFile(location) && !isProjectFolder(location),
    );
    if (absent) {
      const fix = 'Check the path, and that the repository is checked out first.';
      throw new BadInput(`${absent.location} is neither a file nor a folder with pyproject.toml or setup.py.`, fix);
    }
  }
  const nightlies = packages.filter((text) => NIGHTLY.test(text)).flatMap((text) => parseRequirement(text)?.name ?? []);
  return { open: merged(open), locked: merged(locked), nightlies };
}

function merged(contents: readonly ProjectContent[]): ProjectContent {
  return {
    requirements: contents.flatMap(({ requirements }) => requirements),
    constraints: contents.flatMap(({ constraints }) => constraints),
    sources: contents.flatMap(({ sources }) => sources),
    wheelFolders: contents.flatMap(({ wheelFolders }) => wheelFolders),
    unused: [],
  };
}
