import type { InstalledPackages } from '../../python/packages.ts';
import { parseRequirements, type Requirement, versionFits } from '../../python/requirement.ts';
import { isAtLeast } from './traits.ts';

/**
 * The contents of requirements-npu.txt, which verl's wheels leave out. Each release changes the entries of the one
 * before, by name.
 */
const RELEASES: readonly { since: string; sets: readonly string[]; drops?: readonly string[] }[] = [
  {
    since: '0.4.1',
    sets: [
      ...['accelerate', 'codetiming', 'datasets', 'dill', 'einops', 'hydra-core', 'mathruler', 'numpy', 'pandas'],
      ...['peft', 'pyarrow>=15.0.0', 'pybind11', 'pylatexenc', 'qwen_vl_utils', 'ray==2.46.0', 'tensordict<=0.6.2'],
      ...['torchdata', 'torchvision', 'transformers>=4.52.4', 'wandb'],
    ],
  },
  { since: '0.5', sets: ['numpy<2.0.0', 'tensordict>=0.8.0,<=0.9.1,!=0.9.0', 'transformers==4.52.4'] },
  { since: '0.6', sets: ['peft>=0.15.2', 'tensordict>=0.8.0,<=0.10.0,!=0.9.0'] },
  { since: '0.7', sets: ['hf_transfer', 'ray[default]'], drops: ['torchvision', 'transformers'] },
  { since: '0.8', sets: ['bytecode', 'TransferQueue==0.1.7'] },
  { since: '0.9', sets: ['pyarrow>=15.0.0,<=24.0.0', 'TransferQueue==0.1.8'] },
];

export function npuRequirements(version: string): Requirement[] {
  const byName = new Map<string, Requirement>();
  for (const { sets, drops = [] } of RELEASES.filter(({ since }) => isAtLeast(version, since))) {
    for (const requirement of parseRequirements(sets)) byName.set(requirement.name, requirement);
    for (const name of drops) byName.delete(name);
  }
  return [...byName.values()];
}

/** What a release imports without listing it. Its images have these by chance, through vLLM. */
function unlisted(version: string): string[] {
  if (!isAtLeast(version, '0.5')) return ['setuptools<81'];
  return isAtLeast(version, '0.7') ? ['cachetools', 'fastapi', 'uvicorn'] : [];
}

/** The transformers that have every model which a release's NPU patches import. */
export function usableTransformers(version: string): string {
  if (isAtLeast(version, '0.9')) return '>=5.5.3';
  if (isAtLeast(version, '0.8')) return '>=5.2';
  return isAtLeast(version, '0.7') ? '>=4.57,<5' : '>=4.52.4,<5';
}

export interface TransformersChoice {
  /** The table's specifier. */
  readonly pin: string | undefined;
  /** A usable one that is installed stays, though the table pins another. */
  readonly keepsInstalled: boolean;
}

function transformersFor(version: string, listed: string, choice: TransformersChoice, packages: InstalledPackages) {
  const { pin = '', keepsInstalled } = choice;
  const range = [usableTransformers(version), listed].filter(Boolean).join(',');
  const present = packages.get('transformers')?.version;
  const [, pinned] = /^[=>]=([\d.]+)$/.exec(pin) ?? [];
  const isPinUsable = versionFits(pinned, range);
  if (versionFits(present, range) && (keepsInstalled || !isPinUsable || versionFits(present, pin)))
    return `transformers==${present}`;
  if (isPinUsable) return `transformers==${pinned}`;
  // A checkout's list is under test, so its exact version holds even where the patches need another.
  return `transformers${listed.startsWith('==') ? listed : range}`;
}

/** Settles what upstream's lists leave open or get wrong. */
export function reconcile(
  listed: readonly Requirement[],
  version: string,
  choice: TransformersChoice,
  packages: InstalledPackages,
): Requirement[] {
  const released = npuRequirements(version);
  const settled = listed.flatMap((requirement): Requirement[] => {
    const { name, location } = requirement;
    if (name === 'transformers') return [];
    // From 0.9 one list wants numpy 1 and the other numpy 2, and both work.
    if (name === 'numpy' && isAtLeast(version, '0.9') && packages.has(name)) return parseRequirements([name]);
    // A branch on github.com is out of many runners' reach; verl's own CI installs the release instead.
    const release = location?.startsWith('git+') ? released.find((other) => other.name === name) : undefined;
    if (release === undefined) return [requirement];
    return packages.has(name) ? [] : [release];
  });
  const transformers = listed.find(({ name }) => name === 'transformers')?.specifier ?? '';
  const added = [transformersFor(version, transformers, choice, packages), ...unlisted(version)];
  return [...settled, ...parseRequirements(added)];
}
