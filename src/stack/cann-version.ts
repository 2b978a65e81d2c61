import Range from 'semver/classes/range.js';
import SemVer from 'semver/classes/semver.js';
import { BadInput } from '../system/failure.ts';
import { latestRequest, tidy, type VersionRequest } from './version-request.ts';

const NAME = /^(?:ascend[- ]?)?cann[\s:_-]*/;
const VERSION =
  /v?(\d{1,3})\.(\d{1,3})(?:(?:\.0)?[.\-_]?rc\.?(\d{1,2})|\.(\d{1,3}))(?:\.(\d{1,2}))?(?:[.\-_]?(alpha|beta|a|b)[.\-_]?(\d{1,4}))?(?:~weekly[\d.]*|_\d{8,})?/;
const WHOLE_VERSION = new RegExp(`^${VERSION.source}$`);
const EVERY_VERSION = new RegExp(VERSION.source, 'g');

interface Parsed {
  /** Huawei's spelling, which its file names depend on. */
  readonly name: string;
  /** A semantic version with the same order: 8.0.RC3 < 8.0.0 < 8.1.RC1.alpha001 < 8.1.RC1. */
  readonly key: SemVer;
}

function parse(text: string): Parsed | undefined {
  const match = WHOLE_VERSION.exec(tidy(text).replace(NAME, ''));
  if (!match) return undefined;
  const [major, minor, rc, patch, hotfix = 0, , build] = match
    .slice(1)
    .map((part) => (part ? Number(part) : undefined));
  const stage = match[6] && (match[6].startsWith('a') ? 'alpha' : 'beta');
  const release = `${major}.${minor}.${rc === undefined ? patch : `RC${rc}`}${hotfix ? `.${hotfix}` : ''}`;
  const position = (rc ?? 100 + Number(patch)) * 100 + hotfix;
  const key = new SemVer(`${major}.${minor}.${position}${stage ? `-${stage}.${build}` : ''}`);
  if (stage === 'alpha') return { name: `${release}.alpha${String(build).padStart(3, '0')}`, key };
  if (stage) return { name: key.compare('8.5.0') < 0 ? `${release}.beta${build}` : `${release}-beta.${build}`, key };
  return { name: release, key };
}

const keys = new Map<string, SemVer>();

/** A version that cannot be read sorts before every other. */
function keyOf(version: string): SemVer {
  const key = keys.get(version) ?? parse(version)?.key ?? new SemVer('0.0.0');
  keys.set(version, key);
  return key;
}

/** Huawei's spelling of one CANN version (`CANN 8.3.rc2` gives `8.3.RC2`), or undefined for anything else. */
export function parseCannVersion(text: string): string | undefined {
  return parse(text)?.name;
}

/** What a table may name: one version, or a whole series (`9.1.X` gives `9.1.x`). */
export function parseCannEntry(text: string): string | undefined {
  return parseCannVersion(text) ?? /^(\d+\.\d+)(\.[x*])?$/.exec(tidy(text).replace(NAME, ''))?.[1]?.concat('.x');
}

export function compareCann(a: string, b: string): number {
  return keyOf(a).compare(keyOf(b));
}

/** Alphas and betas. An `RC` is a full release. */
export function isCannPreview(version: string): boolean {
  return keyOf(version).prerelease.length > 0;
}

/** `8.3` for `8.3.RC2`. */
export function cannSeries(version: string): string {
  return version.split('.', 2).join('.');
}

/** Reads `8.3.rc2`, `8.5`, `8.5.x`, `>=8.5,<9` or `latest`. */
export function parseCannRequest(text: string): VersionRequest {
  const written = tidy(text).replace(NAME, '');
  if (written === 'latest') return latestRequest(text);
  const exact = parseCannVersion(written.replace(/^==?\s*/, ''));
  if (exact) return { text, exact, matches: (version) => compareCann(version, exact) === 0 };
  const range = rangeOf(written);
  if (range) return { text, matches: (version) => range.test(keyOf(version)) };
  throw new BadInput(
    `cann-version "${text}" is not a CANN version.`,
    'Write a version (9.1.0, 8.3.RC2, 9.0.0-beta.2), a series (8.5.x), a range (>=8.5) or latest.',
  );
}

function rangeOf(written: string): Range | undefined {
  if (!/[\d*]/.test(written)) return undefined;
  const semantic = written
    .replace(EVERY_VERSION, (version) => keyOf(version).version)
    .replace(/~=\s*(\d+\.\d+)(?![.\d])/g, '^$1')
    .replace(/([~=])=/g, '$1')
    .replace(/,(?=\s*[<>=~^])/g, ' ');
  try {
    return new Range(semantic, { includePrerelease: true });
  } catch {
    return undefined;
  }
}
