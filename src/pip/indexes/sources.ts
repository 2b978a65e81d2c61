import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { SYSTEM_CERTIFICATES } from '../../system/certificates.ts';
import { isFile, isFolder } from '../../system/files.ts';
import type { EnvironmentChanges } from '../../system/process/child-environment.ts';
import type { IndexFault } from './index-faults.ts';
import { certificates, flagSetting, listSetting, type PipSettings } from './settings.ts';

/** Where an install looks, on top of the runner's own settings. */
export interface PackageSources {
  /** Replaces the default index. `none` turns every index off. */
  readonly index?: string;
  readonly extraIndexes: readonly string[];
  /** Folders of wheels, and pages that link to wheels. */
  readonly links: readonly string[];
  /** By package: the fault of an index that has it, and that is left out for that. */
  readonly faults?: ReadonlyMap<string, IndexFault | undefined>;
}

export const NONE = 'none';

export function isUrl(location: string): boolean {
  return location.includes('://');
}

/** pip and uv split their list variables at spaces and commas, which a `file:` URL hides. */
export function asListItem(location: string): string {
  const written = isUrl(location) ? location : resolve(location);
  if (!/[\s,]/.test(written)) return written;
  return (isUrl(written) ? written : pathToFileURL(written).href).replaceAll(',', '%2C').replaceAll(' ', '%20');
}

export function withoutIndexes({ links }: PackageSources): PackageSources {
  return { index: NONE, extraIndexes: [], links: links.filter((link) => !isUrl(link)) };
}

export function indexesAreOff(sources: PackageSources, pip: PipSettings): boolean {
  return sources.index === undefined ? flagSetting(pip, 'no-index') : sources.index === NONE;
}

/** The index that the inputs or the runner name. Without one, pip and uv use their own default. */
export function namedIndex(sources: PackageSources, pip: PipSettings): string | undefined {
  return indexesAreOff(sources, pip) ? undefined : (sources.index ?? pip.get('index-url') ?? uvIndex());
}

/** The runner's `find-links` and ours. A missing folder, which pip skips, would stop uv. */
export function allLinks(sources: PackageSources, pip: PipSettings): string[] {
  const links = [...listSetting(pip, 'find-links'), ...words(process.env.UV_FIND_LINKS, ','), ...sources.links];
  const isThere = (link: string) =>
    link.startsWith('file:') ? existsSync(fileURLToPath(link)) : isUrl(link) || existsSync(link);
  return [...new Set(links.filter(isThere).map(asListItem))];
}

export function allExtraIndexes(sources: PackageSources, pip: PipSettings): string[] {
  const { UV_EXTRA_INDEX_URL, UV_INDEX } = process.env;
  const uvIndexes = [...words(UV_EXTRA_INDEX_URL), ...words(UV_INDEX).map(withoutIndexName)];
  return [...new Set([...listSetting(pip, 'extra-index-url'), ...uvIndexes, ...sources.extraIndexes])];
}

/** pip ignores a plain HTTP source unless its host is trusted. Naming one in our inputs is that trust. */
export function trustedHosts(named: readonly (string | undefined)[], pip: PipSettings): string[] {
  const plain = named.flatMap((url) => (url?.startsWith('http://') ? new URL(url).host : []));
  return [...new Set([...listSetting(pip, 'trusted-host'), ...plain])];
}

// Variables and not flags: they keep passwords out of the process list, and reach the pip that a build script runs.
export function pipVariables(sources: PackageSources, pip: PipSettings): EnvironmentChanges {
  const index = namedIndex(sources, pip);
  return {
    PIP_NO_INDEX: String(indexesAreOff(sources, pip)),
    PIP_INDEX_URL: index,
    PIP_EXTRA_INDEX_URL: joined(allExtraIndexes(sources, pip)),
    PIP_FIND_LINKS: joined(allLinks(sources, pip)),
    PIP_TRUSTED_HOST: joined(trustedHosts([index, ...sources.extraIndexes, ...sources.links], pip)),
    PIP_CERT: certificates(pip),
    PIP_DISABLE_PIP_VERSION_CHECK: '1',
    PIP_NO_INPUT: '1',
    PIP_ROOT_USER_ACTION: 'ignore',
  };
}

/** uv reads none of pip's settings, so each is translated. A variable that the runner set for uv wins. */
export function uvVariables(sources: PackageSources, pip: PipSettings): EnvironmentChanges {
  const { env } = process;
  const isOff = indexesAreOff(sources, pip);
  const cert = certificates(pip);
  const proxy = pip.get('proxy');
  const timeout = Number(pip.get('timeout'));
  // Those of UV_INDEX stay there, under the names that their credentials are keyed by.
  const named = words(env.UV_INDEX).map(withoutIndexName);
  return {
    UV_DEFAULT_INDEX: isOff
      ? undefined
      : (sources.index ?? (env.UV_DEFAULT_INDEX || uvIndex()) ?? pip.get('index-url')),
    UV_INDEX_URL: undefined,
    UV_EXTRA_INDEX_URL: isOff ? undefined : joined(allExtraIndexes(sources, pip).filter((url) => !named.includes(url))),
    ...(isOff && { UV_INDEX: undefined }),
    UV_FIND_LINKS: joined(allLinks(sources, pip), ','),
    // As pip does. By default uv would stop at the first index that knows a name, even without the version.
    UV_INDEX_STRATEGY: env.UV_INDEX_STRATEGY || 'unsafe-best-match',
    UV_INSECURE_HOST: joined([...words(env.UV_INSECURE_HOST), ...listSetting(pip, 'trusted-host')]),
    UV_HTTP_TIMEOUT: env.UV_HTTP_TIMEOUT || (timeout > 0 ? String(Math.ceil(timeout)) : undefined),
    UV_HTTP_RETRIES: env.UV_HTTP_RETRIES || pip.get('retries'),
    SSL_CLIENT_CERT: env.SSL_CLIENT_CERT || pip.get('client-cert'),
    ...(cert !== undefined && { [isFolder(cert) ? 'SSL_CERT_DIR' : 'SSL_CERT_FILE']: resolve(cert) }),
    ...(cert === undefined && SYSTEM_CERTIFICATES.some(isFile) && { UV_SYSTEM_CERTS: env.UV_SYSTEM_CERTS || '1' }),
    ...(proxy !== undefined && { HTTP_PROXY: proxy, HTTPS_PROXY: proxy }),
    // It would send torch to PyTorch's own index, past every mirror.
    UV_TORCH_BACKEND: undefined,
  };
}

export function words(list: string | undefined, separator: string | RegExp = /\s+/): string[] {
  return (list ?? '').split(separator).filter((word) => word !== '');
}

function joined(items: readonly string[], separator = ' '): string | undefined {
  return items.join(separator) || undefined;
}

function uvIndex(): string | undefined {
  return withoutIndexName(process.env.UV_DEFAULT_INDEX ?? '') || process.env.UV_INDEX_URL || undefined;
}

function withoutIndexName(index: string): string {
  return index.replace(/^[\w.-]+=/, '');
}
