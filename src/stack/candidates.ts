import { cannSeries, compareCann, isCannPreview } from './cann-version.ts';
import { imagePythons } from './image.ts';
import { isListed, type Layers, noMatch, pairsOf } from './layers.ts';
import type { Question } from './question.ts';
import type { Tables, TorchNpuBuild } from './rows.ts';
import { coversCann, nearestRow } from './tables.ts';
import { baseVersion, compareWheels, isPrerelease, meets, minorVersion, publicVersion } from './wheel-version.ts';

/** One whole stack that answers the question, not yet graded. */
export interface Candidate extends Layers {
  readonly cann: string;
  readonly build: TorchNpuBuild;
  readonly torch: string;
  /** Undefined when no interpreter on the machine meets the request. */
  readonly python?: string;
  /** The installed torch and torch_npu (torch alone, on the CPU) are this candidate's. */
  readonly isInstalled: boolean;
}

const UNLISTED = 'not in the tables';

export function candidatesOn(question: Question, layers: Layers): Candidate[] {
  const { installed, device } = question;
  const kept = keptBuild(question, layers);
  return (kept ? [kept] : buildChoices(question, layers)).flatMap((build) => {
    const torch = torchBeside(question, build);
    const isInstalled = kept !== undefined || (device === 'cpu' && torch === installed.torch);
    return cannChoices(question, layers, build).map((cann) => {
      const partial = { ...layers, cann, build, torch, isInstalled };
      return { ...partial, python: choosePython(question, partial) };
    });
  });
}

function buildOf(tables: Tables, version: string): TorchNpuBuild {
  const listed = tables.torchNpu.find((build) => build.version === publicVersion(version));
  return { ...(listed ?? { source: UNLISTED }), version };
}

export function isListedBuild(build: TorchNpuBuild): boolean {
  return build.source !== UNLISTED;
}

/** The installed torch_npu, if it agrees with the installed torch and nothing that was asked for rules it out. */
function keptBuild(question: Question, { plugin }: Layers): TorchNpuBuild | undefined {
  const { torch, torchNpu, vllmAscend } = question.installed;
  if (!torch || !torchNpu || baseVersion(torch) !== baseVersion(torchNpu)) return undefined;
  if (question.torch?.matches(torch) === false || question.torchNpu?.matches(torchNpu) === false) return undefined;
  // vllm-ascend's build stops on any torch but its own.
  const needsBuilding = plugin?.row && isListed(plugin) && plugin.version !== vllmAscend;
  const isFree = !question.torch && !question.torchNpu;
  if (needsBuilding && isFree && baseVersion(plugin.row.torchNpu) !== baseVersion(torch)) return undefined;
  return buildOf(question.tables, torchNpu);
}

/** The torch_npu builds that the layers name, most preferred first. */
export function namedBuilds({ rl, plugin }: Layers): string[] {
  const isRowsOwnPlugin = plugin === undefined || plugin.version === rl?.row?.vllmAscend;
  const pairs = [...(isRowsOwnPlugin ? pairsOf(rl?.row) : []), ...pairsOf(plugin?.row)];
  return [...new Set(pairs.map(({ torchNpu }) => torchNpu))];
}

function buildChoices(question: Question, layers: Layers): TorchNpuBuild[] {
  const { torch, torchNpu, tables, installed, device } = question;
  if (torchNpu?.exact) return [buildOf(tables, torchNpu.exact)];
  const fitsTorch = (version: string) =>
    torch?.exact ? baseVersion(torch.exact) === baseVersion(version) : (torch?.matches(baseVersion(version)) ?? true);
  const fits = (version: string) => fitsTorch(version) && (torchNpu?.matches(version) ?? true);

  if (device === 'cpu' && installed.torch && !torchNpu && (torch?.matches(installed.torch) ?? true)) {
    const base = baseVersion(installed.torch);
    const builds = tables.torchNpu.filter(({ version }) => baseVersion(version) === base);
    return builds.length > 0 ? builds : [buildOf(tables, base)];
  }
  const named = namedBuilds(layers).filter(fits);
  if (named.length > 0) return named.map((version) => buildOf(tables, version));
  const listed = tables.torchNpu.filter(({ version }) => fits(version));
  const chosenUnasked = listed.filter((build) => build.cann !== undefined || build.version === installed.torchNpu);
  if (listed.length > 0) return chosenUnasked.length > 0 ? chosenUnasked : listed;

  // Nothing fits both requests. What fits one of them shows the clash.
  if (torchNpu) {
    const builds = tables.torchNpu.filter(({ version }) => torchNpu.matches(version));
    if (builds.length === 0) throw noMatch('torch_npu', torchNpu.text, tables.torchNpu);
    return builds;
  }
  if (torch?.exact) return [buildOf(tables, baseVersion(torch.exact))];
  const series = /^\D*(\d+\.\d+)(\.[x*])?$/i.exec(`${torch?.text}`)?.[1];
  if (series && torch?.matches(`${series}.0`)) return [buildOf(tables, `${series}.0`)];
  throw noMatch('torch', `${torch?.text}`, tables.torch);
}

function torchBeside({ torch: request, installed, tables }: Question, build: TorchNpuBuild): string {
  const base = baseVersion(build.version);
  if (request?.exact) return publicVersion(request.exact);
  if (request && !request.matches(base)) {
    return tables.torch.find(({ version }) => request.matches(version))?.version ?? request.text;
  }
  return installed.torch && baseVersion(installed.torch) === base ? installed.torch : base;
}

function cannChoices({ cann: request, installed, tables }: Question, layers: Layers, build: TorchNpuBuild): string[] {
  if (installed.cann && (request?.matches(installed.cann) ?? true)) return [installed.cann];
  if (request?.exact) return [request.exact];
  const matching = tables.cann.map(({ version }) => version).filter((version) => request?.matches(version) ?? true);
  const releases = matching.filter((version) => !isCannPreview(version));
  const newest = releases[0] ?? matching[0];
  if (newest === undefined) throw noMatch('CANN', `${request?.text}`, tables.cann);

  const attested = [...pairsOf(layers.rl?.row), ...pairsOf(layers.plugin?.row)].map(({ cann }) => cann);
  const home = homeCann(tables, build);
  const paired = home && (releases.find((version) => coversCann(home, version)) ?? home.replace(/x$/, '0'));
  const named = [...attested, ...(paired ? [paired] : [])].filter((version) => request?.matches(version) ?? true);
  // The newest of all serves a chip that is younger than the CANN these name.
  return [...new Set([...named, newest])];
}

/** The CANN that a build was made for: its own pair, else that of its release line. */
export function homeCann(tables: Tables, { cann, release }: TorchNpuBuild): string | undefined {
  if (cann || !release) return cann;
  const family = release.split('.', 3).join('.');
  const paired = tables.torchNpu.filter((build) => build.cann && build.release);
  const sibling =
    paired.find((build) => build.release === family) ??
    paired.find((build) => minorVersion(`${build.release}`) === minorVersion(release));
  return sibling?.cann;
}

/** The paired release that `cann` patches: 8.3.RC1 for 8.3.RC2. In the 8.0 series each RC was a generation. */
export function patchedCann(tables: Tables, cann: string): string | undefined {
  if (isCannPreview(cann) || cannSeries(cann) === '8.0') return undefined;
  return tables.torchNpu
    .flatMap((build) => (build.cann?.startsWith(`${cannSeries(cann)}.`) ? [build.cann] : []))
    .filter((paired) => !paired.endsWith('x') && compareCann(paired, cann) < 0)
    .sort(compareCann)[0];
}

/** The Pythons that have wheels, or undefined where the tables cannot tell. */
export function pythonsWithWheels(
  { tables, device }: Question,
  { build, torch }: Pick<Candidate, 'build' | 'torch'>,
): readonly string[] | undefined {
  const ofTorch = tables.torch.find(({ version }) => version === torch)?.pythons;
  if (device === 'cpu' || !build.pythons) return ofTorch;
  return build.pythons.filter((python) => ofTorch?.includes(python) ?? true);
}

export function isOnPypi({ arch }: Question, build: TorchNpuBuild, python: string): boolean {
  return build.pypi !== false && build.pypi?.[arch]?.includes(python) === true;
}

function choosePython(question: Question, candidate: Omit<Candidate, 'python'>): string | undefined {
  const { python: request, installed, tables, chip } = question;
  const withWheels = pythonsWithWheels(question, candidate);
  const ranges = [candidate.rl?.row?.python, candidate.plugin?.row?.python].filter((range) => range !== undefined);
  const faults = (python: string) =>
    (withWheels?.includes(python) === false ? 100 : 0) + (ranges.every((range) => meets(python, range)) ? 0 : 10);
  if (installed.pythons) {
    const matching = installed.pythons.filter((python) => request?.matches(python) ?? true).map(minorVersion);
    return request?.isLatest
      ? matching.sort((a, b) => faults(a) - faults(b) || compareWheels(b, a))[0]
      : matching.sort((a, b) => faults(a) - faults(b))[0];
  }
  if (request?.exact) return minorVersion(request.exact);

  const usual = withWheels ?? nearestRow(tables.torch, candidate.torch)?.pythons ?? [];
  const matching = (pythons: readonly string[]) => pythons.filter((python) => request?.matches(python) ?? true);
  const everyMinor = Array.from({ length: 40 }, (_, minor) => `3.${minor}`);
  const choices = matching(usual).length > 0 ? matching(usual).reverse() : matching(everyMinor).slice(0, 1);
  const inImage = request?.isLatest ? [] : imagePythons(tables, candidate.cann, chip);
  const anyImage = request?.isLatest ? [] : ['3.12', '3.11', '3.10'];
  const cost = (python: string) =>
    faults(python) +
    (inImage.includes(python) ? 0 : 4) +
    (isOnPypi(question, candidate.build, python) ? 0 : 2) +
    (anyImage.includes(python) ? 0 : 1);
  return choices.sort((a, b) => cost(a) - cost(b))[0];
}

/** Pre-releases and builds that PyPI lacks are the last resort among equals. */
export function isAwkward(question: Question, { build, python }: Candidate): boolean {
  return isPrerelease(build.version) || !isOnPypi(question, build, `${python}`);
}
