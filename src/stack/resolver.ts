import { BadInput, Failure } from '../system/failure.ts';
import { isOnPypi } from './candidates.ts';
import { compareCann } from './cann-version.ts';
import { vendorImage } from './image.ts';
import { isListed } from './layers.ts';
import { type Question, readQuestion } from './question.ts';
import { bestCandidate, type Graded } from './ranking.ts';
import type { Tables } from './rows.ts';
import { describeStack, type Installed, type Stack, type StackRequest } from './stack.ts';
import { coversCann, tablesWith } from './tables.ts';
import { baseVersion, compareWheels, minorVersion } from './wheel-version.ts';

const FIRST_CUDA_TORCH_ON_AARCH64 = '2.11.0';
/** Older ones use names that numpy 2 removed, or were compiled against numpy 1. */
const FIRST_WITH_NUMPY_2 = { cann: '9.0.0-beta.1', torch: '2.3.0' };
const FIRST_PYTHON_WITHOUT_NUMPY_1 = '3.13';

/**
 * Fills in what the request leaves open and grades the whole, with no network. An impossible stack is returned too:
 * `enforceGrade` is what fails. Only a version that cannot be read, or a range that matches nothing, throws.
 */
export function resolveStack(request: StackRequest, installed: Installed = {}, tables: Tables = tablesWith()): Stack {
  const question = readQuestion(request, installed, tables);
  const stack = stackOf(question, bestCandidate(question));
  return isSound(stack) ? stack : { ...stack, advice: adviceOn(question, stack) };
}

/** `resolveStack` without the search for a better stack, for callers that grade hundreds. */
export function gradeStack(request: StackRequest, installed: Installed, tables: Tables): Stack {
  const question = readQuestion(request, installed, tables);
  return stackOf(question, bestCandidate(question));
}

/** Applies a grade: a notice, a warning, or a failure before anything is downloaded. */
export function enforceGrade(
  stack: Stack,
  strict: boolean | undefined,
  log: { notice(message: string): void; warning(message: string): void },
): void {
  const { grade, reasons, advice = '' } = stack;
  if (grade === 'impossible') {
    throw new Failure(`This stack is impossible: ${reasons[0]}`, {
      cause: 'impossible-stack',
      blame: 'environment',
      fix: advice,
      retry: false,
    });
  }
  const verdict = `${describeStack(stack)} is ${grade}: ${reasons[0]}`;
  if (grade === 'unverified' && strict) {
    const fix = `${advice} To accept this one, add its row to the stack file or turn strict off.`;
    throw new Failure(verdict, { cause: 'unverified-stack', blame: 'environment', fix, retry: false });
  }
  if (grade === 'unverified') log.warning(`${verdict} ${advice}`);
  if (grade === 'compatible') log.notice(verdict);
}

function isSound({ grade }: Stack): boolean {
  return grade !== 'unverified' && grade !== 'impossible';
}

function stackOf(question: Question, graded: Graded): Stack {
  const { tables, arch, chip, device, framework } = question;
  const { cann, torch, build, plugin, rl } = graded;
  const python = graded.python ?? (question.python?.text ? minorVersion(question.python.text) : '3');
  const companions = tables.torch.find(({ version }) => version === baseVersion(torch));
  const pins = { ...plugin?.row?.pins, ...(plugin?.version === rl?.row?.vllmAscend ? rl?.row?.pins : {}) };
  const triton = tables.tritonAscend.find((row) => coversCann(row.cann, cann) && (row.torch?.includes(torch) ?? true));
  const isSnapshot = plugin?.row?.cannSnapshot !== undefined && !tables.cann.some(({ version }) => version === cann);
  return {
    cann,
    torch,
    torchNpu: build.version,
    python,
    vllm: plugin && (isListed(plugin) ? plugin.row?.vllm : /\d+\.\d+\.\d+/.exec(plugin.version)?.[0]),
    vllmAscend: plugin?.version,
    framework,
    frameworkVersion: graded.frameworkVersion,
    chip,
    arch,
    device,
    torchvision: companions?.torchvision,
    torchaudio: companions?.torchaudio,
    tritonAscend: chip?.startsWith('310') ? undefined : (pins['triton-ascend']?.replace(/^=+/, '') ?? triton?.version),
    numpy: pins.numpy ?? (needsNumpy1(question, graded, python) ? '<2' : undefined),
    needsCpuIndex: arch === 'x86_64' || compareWheels(baseVersion(torch), FIRST_CUDA_TORCH_ON_AARCH64) >= 0,
    needsAscendIndex: build.pypi === undefined ? /\+|\.dev/.test(build.version) : !isOnPypi(question, build, python),
    keepsInstalled: graded.isInstalled,
    image: isSnapshot ? undefined : vendorImage(tables, cann, python, chip),
    grade: graded.grade,
    reasons: graded.findings.map(({ reason }) => reason),
  };
}

function needsNumpy1({ device }: Question, { cann, torch }: Graded, python: string): boolean {
  if (compareWheels(python, FIRST_PYTHON_WITHOUT_NUMPY_1) >= 0) return false;
  const isOldCann = device === 'npu' && compareCann(cann, FIRST_WITH_NUMPY_2.cann) < 0;
  return isOldCann || compareWheels(torch, FIRST_WITH_NUMPY_2.torch) < 0;
}

/** What to give up, cheapest first: packages before the Python, and the CANN of the machine last. */
const CONCESSIONS: readonly ((question: Question) => Question)[] = [
  (q) => ({ ...q, torchNpu: undefined, installed: { ...q.installed, torchNpu: undefined } }),
  (q) => ({ ...q, torch: undefined, installed: { ...q.installed, torch: undefined } }),
  (q) => ({ ...q, python: undefined, installed: { ...q.installed, pythons: undefined } }),
  (q) => ({ ...q, vllmAscend: undefined, installed: { ...q.installed, vllmAscend: undefined } }),
  (q) => ({ ...q, frameworkVersion: undefined, installed: { ...q.installed, frameworkVersion: undefined } }),
  (q) => ({ ...q, cann: undefined, installed: { ...q.installed, cann: undefined } }),
];

function adviceOn(question: Question, stack: Stack): string {
  const hint = /^\s*2\.1\s*$/.test(`${question.torch?.text}`)
    ? "YAML reads an unquoted 2.10 as 2.1: if that is what you meant, quote it ('2.10'). "
    : '';
  const nearest = nearestSound(question);
  if (!nearest) return `${hint}No stack in the tables fits this ${stack.chip ?? 'machine'} and framework.`;
  return `${hint}The nearest stack that works is ${describeStack(nearest)} (${nearest.grade}).`;
}

/** Tries each concession alone, then more and more of them together. */
function nearestSound(question: Question): Stack | undefined {
  const anyPlugin = question.vllmAscend && { text: 'any', matches: () => true };
  const alone = CONCESSIONS.map((concede) => concede(question));
  const together = CONCESSIONS.map((_, last) =>
    CONCESSIONS.slice(0, last + 1).reduce((relaxed, concede) => concede(relaxed), question),
  );
  for (const relaxed of [...alone.slice(0, 2), ...together.slice(1, 2), ...alone.slice(2), ...together.slice(2)]) {
    try {
      const stack = stackOf(relaxed, bestCandidate({ ...relaxed, vllmAscend: relaxed.vllmAscend ?? anyPlugin }));
      if (isSound(stack)) return stack;
    } catch (error) {
      if (!(error instanceof BadInput)) throw error;
    }
  }
  return undefined;
}
