import { join } from 'node:path';
import type { Python } from '../python/interpreter.ts';
import { installedPackages } from '../python/packages.ts';
import { isFile, listFolder } from '../system/files.ts';

/** Where Debian and the Red Hat family keep what `ensurepip` bundles elsewhere. */
const DISTRIBUTION_WHEELS = ['/usr/share/python-wheels', '/usr/share/python3-wheels'];

/** The interpreter's arguments that run pip on it: its own, else one borrowed from its base without installing it. */
export function pipArguments(python: Python): string[] | undefined {
  if (installedPackages(python).has('pip')) return ['-m', 'pip'];
  const wheel = bundledPipWheel(python);
  if (wheel !== undefined) return [join(wheel, 'pip')];
  const runner = [join(python.stdlib, 'site-packages'), join(python.basePrefix, 'lib/python3/dist-packages')]
    .map((folder) => join(folder, 'pip/__pip-runner__.py'))
    .find(isFile);
  return runner === undefined ? undefined : [runner];
}

export function bundledPipWheel({ stdlib, basePrefix }: Python): string | undefined {
  return [join(stdlib, 'ensurepip/_bundled'), ...(basePrefix === '/usr' ? DISTRIBUTION_WHEELS : [])]
    .flatMap((folder) => listFolder(folder).map((name) => join(folder, name)))
    .find((file) => /\/pip-[^/]+\.whl$/.test(file));
}
