import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Unacceptable } from '../../src/inputs/kinds.ts';
import { classify } from '../../src/system/causes/index.ts';
import { checkBaseline } from '../../src/train/baseline/check.ts';
import { compareRuns } from '../../src/train/baseline/compare-runs.ts';
import { foldTensors, unfoldTensors } from '../../src/train/baseline/tensor-rows.ts';
import { parseTolerance } from '../../src/train/baseline/tolerance.ts';
import { formatTrace, parseTrace, readTrace, type Trace } from '../../src/train/baseline/trace-file.ts';
import { baselineOf } from '../../src/train/baseline/update.ts';

const SEEDED = { seed: 7, numRuns: 300 };
const STEP = { loss: 2, 'gradient-norm': 1, 'update-norm': 0.1, tensors: 4, seconds: 1, 'peak-memory-bytes': 1000 };
const BASELINE: Trace = {
  format: 1,
  device: 'npu',
  chip: '910b',
  ranks: 1,
  'starting-weights': 'abc',
  stack: { torch: '2.9.0' },
  'cpu-fallbacks': ['aten::old'],
  groups: [],
  tensors: [],
  steps: [STEP, STEP, STEP],
};
const later = (changes: object) => ({ steps: [STEP, { ...STEP, ...changes }, { ...STEP, ...changes }] });

/** The failure's cause, blame and message, else the warnings. */
function check(changes: object, tolerance = '', allow: string[] = [], baseline = BASELINE) {
  const warnings: string[] = [];
  const warning = (text: string) => warnings.push(text);
  const job = { warning, notice: (text: string) => text.includes('went on') && warning(text), info() {}, summary() {} };
  try {
    checkBaseline({ job, allow } as never, { ...BASELINE, ...changes }, baseline, parseTolerance(tolerance));
    return warnings.length > 0 ? `warns: ${warnings.join(' ')}` : 'agrees';
  } catch (error) {
    return `${error.details.cause} (${classify(error.details).blame}): ${error.message}`;
  }
}

test.each([
  [later({ loss: 2.039, 'gradient-norm': 0.91, 'update-norm': 0.109 }), '', /^agrees/],
  [later({ loss: 2.041 }), '', /^baseline-mismatch \(code\).*In step 2 the loss is 2.041.*\+2.05%; margin: 2%/],
  [later({ loss: 1.9, 'gradient-norm': 5 }), '', /step 2 the loss/],
  [later({ 'gradient-norm': 0.89 }), '', /step 2 the gradient norm/],
  [later({ 'update-norm': 0.12 }), '', /step 2 the update norm/],
  [later({ tensors: 5 }), '50%', /step 2 the count of trained tensors/],
  [later({ loss: undefined }), '', /the loss is missing or not finite/],
  [later({ loss: undefined }), 'loss=off', /^agrees/],
  [later({ loss: 2.1 }), 'loss=6%', /^agrees/],
  [later({ loss: 2.1 }), 'loss=0.11, exact', /^agrees/],
  [later({ loss: 2.0000002 }), 'exact', /the loss is 2.0000002, and the baseline's is 2 /],
  [later({ seconds: 2, 'peak-memory-bytes': 2000 }), 'exact', /^warns: The step time is 2 s.* The peak memory/],
  [later({ seconds: 2 }), 'time=50%', /^baseline-mismatch.*step time/],
  [later({ 'peak-memory-bytes': 1200 }), 'memory', /^baseline-mismatch.*peak memory/],
  [later({ seconds: 0.1, 'peak-memory-bytes': 1 }), 'time=exact, memory=exact', /^agrees/],
  [{ ...later({ seconds: 9 }), chip: 'a3', 'cpu-fallbacks': ['aten::new'] }, 'time, cpu-fallbacks', /^agrees/],
  [{ 'cpu-fallbacks': ['aten::new'] }, '', /^warns: .*New: aten::new/],
  [{ 'cpu-fallbacks': ['aten::new'] }, 'cpu-fallbacks=0', /^baseline-mismatch.*New: aten::new/],
  [{ 'cpu-fallbacks': [] }, 'cpu-fallbacks=exact', /^agrees/],
  [{ steps: [STEP, STEP, STEP, STEP] }, '', /^warns: The run went on past its baseline, which has 3 steps/],
  [{ steps: [STEP] }, '', /^warns: Only 1 of the baseline's 3 steps/],
  [{ ...later({ loss: 3 }), stack: { torch: '2.10.0' } }, '', /^baseline-mismatch \(unknown\).*torch 2.9.0 to 2.10.0/],
  [
    { ...later({ loss: 3 }), 'starting-weights': 'x', seed: 1 },
    '',
    /^baseline-not-comparable \(unknown\).*1 here, none there/,
  ],
  [{ ranks: 2 }, '', /^baseline-not-comparable .*2 ranks/],
])('comparison %#', (changes, tolerance, result) => {
  expect(check(changes, tolerance)).toMatch(result);
});

test('the steps that both runs took past the end of the trace are said to be left out', () => {
  const [long, notices] = [{ ...BASELINE, 'ended-after': 150 }, []];
  const job = { notice: (text: string) => notices.push(text), info() {}, summary() {} };
  checkBaseline({ job, allow: [] }, long, long);
  expect(notices).toEqual([expect.stringContaining('Steps 4 to 150 were not compared')]);
});

test('allow makes a warning of the cause that it names, and of no other', () => {
  expect(check(later({ loss: 3 }), '', ['baseline-mismatch'])).toMatch(/^warns: .*step 2 the loss/);
  expect(check(later({ loss: 3 }), '', ['baseline-not-comparable'])).toMatch(/^baseline-mismatch/);
});

/** Undefined for a text that is refused as the user's mistake. */
function unlessRefused<T>(parse: () => T): T | undefined {
  try {
    return parse();
  } catch (error) {
    if (error instanceof Unacceptable) return undefined;
    throw error;
  }
}

describe('tolerance', () => {
  test.each([
    'loss=1%,gradient-norm=exact',
    'loss: 1 %\r\ngradient-norm: exact\r\n',
    '- Loss 1%  # tight\n- grad_norm exact',
    'loss=1% gradient-norm=exact',
    'loss：１％，gradient norm = EXACT',
  ])('%j is read as meant', (text) => {
    expect(parseTolerance(text)).toEqual({
      loss: { share: 0.01, amount: 0 },
      'gradient-norm': { share: 0, amount: 0 },
    });
  });

  test.each([
    'los=1%',
    'loss=',
    'loss=-1%',
    'loss=1,5%',
    'loss=tight',
    'constructor=1',
    'inputs=1%',
    'loss=1%,'.repeat(999),
  ])('mistake %# is refused', (text) => expect(() => parseTolerance(text)).toThrow(Unacceptable));

  test('any text is refused, or gives margins that are numbers of at least 0', () => {
    const word = fc.constantFrom('loss', 'time', '=', ':', ' ', ',', '%', '1', '.', 'e', '-', 'exact', 'off', '\n');
    const property = fc.property(fc.array(word), (words) =>
      Object.values(unlessRefused(() => parseTolerance(words.join(''))) ?? {}).every(
        ({ share, amount }) => share >= 0 && amount >= 0,
      ),
    );
    fc.assert(property, SEEDED);
  });
});

describe('a trace file', () => {
  const text = formatTrace(BASELINE);

  test('has a step on each line, and reads back as it was, however it was saved', () => {
    expect(text.match(/^ +\{"step":\d,.*\},?$/gm)).toHaveLength(3);
    const folder = mkdtempSync(join(tmpdir(), 'ascend-test-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    for (const saved of [text, `\ufeff${text.replaceAll('\n', '\r\n')}`, Buffer.from(`\ufeff${text}`, 'utf16le')]) {
      writeFileSync(join(folder, 'trace.json'), saved);
      expect(readTrace(folder)).toMatchObject(BASELINE);
    }
  });

  test.each([
    ['', /empty/],
    [text.slice(0, 200), /not JSON/],
    [`<<<<<<< HEAD\n${text}`, /merge conflict/],
    ['version https://git-lfs.github.com/spec/v1', /Git LFS/],
    ['{"format": 1, "steps": [{"command": "up"}]}', /not a trace/],
    [text.replace('"format": 1', '"format": 3'), /newer release/],
    [text.replace('"loss":2', '"loss":"2"'), /step 1 .* "loss" is wrong/],
    [
      text.replaceAll('"gradient-norm"', '"gradient_norm"'),
      /step 1 has the unknown figure "gradient_norm". Did you mean gradient-norm/,
    ],
    [text.replace(/.*"step":2.*\n/, ''), /step 3 stands where step 2 should/],
    [formatTrace({ ...BASELINE, steps: [{ seconds: 1 }] }), /no loss and no norm/],
    [formatTrace({ ...BASELINE, tensors: [{ name: 'a.{0-999999999}', shape: [] }] }), /more than 500000 tensors/],
    [formatTrace({ ...BASELINE, failed: true, steps: [] }), /a run that failed/],
  ])('mistake %# is named', (broken, message) => expect(() => parseTrace(broken)).toThrow(message));

  test('with any value in any field is refused, or can be compared', () => {
    const job = { warning() {}, notice() {}, info() {}, summary() {} };
    const request = { job, allow: ['baseline-mismatch', 'baseline-not-comparable'] } as never;
    const property = fc.property(fc.constantFrom(...Object.keys(BASELINE)), fc.jsonValue(), (name, value) => {
      const baseline = unlessRefused(() => parseTrace(JSON.stringify({ ...BASELINE, [name]: value })));
      if (baseline) checkBaseline(request, BASELINE, baseline);
    });
    fc.assert(property, SEEDED);
  });
});

describe('margins on the same chip and stack', () => {
  const SAME = { ...BASELINE, format: 2, precision: 'float32' } as const;
  /** Steps whose figure is off by these shares. */
  const off = (figure: string, ...shares: number[]) =>
    shares.map((share) => ({ ...STEP, [figure]: STEP[figure] * (1 + share) }));
  const compare = (steps: object[], ours = {}, theirs = {}) => {
    const baseline = { ...SAME, steps: steps.map(() => STEP), ...theirs };
    const { differences, basis } = compareRuns({ ...baseline, steps, ...ours }, baseline, {});
    return differences[0] ?? basis;
  };

  test.each([
    [off('loss', 5e-6, 0), {}, {}, /those of rounding in float32/],
    [off('loss', 0, 5e-5), {}, {}, /^In step 2 the loss .* margin: 0.001%/],
    [off('loss', 5e-4), {}, { precision: 'bfloat16' }, /rounding in bfloat16/],
    [off('loss', 8e-3), {}, { precision: 'bfloat16' }, /^In step 1 the loss/],
    [off('loss', 8e-3), {}, { precision: 'bfloat16', 'rounded-loss': true }, /rounding in bfloat16/],
    [off('loss', 2e-4), {}, { chip: '910' }, /rounding in float16/],
    [off('loss', 0.01), { stack: { torch: '2.10.0' } }, {}, /wide ones, since .*torch 2.9.0 to 2.10.0/],
    [off('loss', 0.01), { chip: 'a3' }, {}, /wide ones, since .*910b to a3/],
    [off('loss', 0.01), { stack: { python: '3.11.9' } }, { stack: { python: '3.11.2' } }, /^In step 1 the loss/],
    [off('loss', 0.01), {}, { format: 1, precision: undefined }, /wide ones, since an earlier release/],
    [off('gradient-norm', 0, 5e-3), {}, {}, /^In step 2 the gradient norm/],
    [off('gradient-norm', 1e-8, 5e-3), {}, {}, /those of rounding/],
    [off('loss', 8e-6, 3e-5, 1e-4, 4e-4, 1.5e-3, 6e-3, 0.019, 0.03), {}, {}, /^In step 8 the loss .* margin: 2%/],
    [off('loss', 8e-6, -3e-5, 1e-4, -4e-4, 1.5e-3, -6e-3, 0.019, -0.03), {}, {}, /From step 8 the noise is so large/],
    [off('loss', 2e-3, 0), {}, { steps: [STEP, { ...STEP, spread: { loss: 1e-3 } }] }, /baseline's own two runs/],
    [off('loss', 3e-3, 0), {}, { steps: [STEP, { ...STEP, spread: { loss: 1e-3 } }] }, /^In step 1 .* margin: 0.25%/],
  ])('case %#', (steps, ours, theirs, result) => expect(compare(steps, ours, theirs)).toMatch(result));

  test.each([
    ['rounding that grows', [0, 8e-6, -3e-5, 1e-4, -4e-4, 5e-3], /^In step 6 the loss .* came apart gradually/],
    ['a bug that grows', [0, 8e-6, 3e-5, 1e-4, 4e-4, 5e-3], /^In step 6 the loss .* came apart gradually/],
    ['a jump out of a drift', [0, 8e-6, -3e-5, 1e-4, -4e-4, 0.05], /^In step 6 the loss .* look at the forward pass/],
    ['a jump out of nothing', [0, 0, 0, 0, 0, 2e-5], /^In step 6 the loss .* look at the forward pass/],
    ['an early difference', [8e-6, 1e-4], /^In step 2 the loss .* look at the forward pass/],
  ])('%s fails, and rounding is named only where it may be the cause', (_, shares, message) => {
    const runOf = (steps: object[]) => ({
      ...SAME,
      groups: [{ optimizer: 'SGD', settings: {} }],
      steps: steps.map((step) => ({ ...step, inputs: '8:a' })),
    });
    const [ours, theirs] = [runOf(off('loss', ...shares)), runOf(shares.map(() => STEP))];
    const { differences } = compareRuns(ours, theirs, {});
    expect(differences).toHaveLength(2);
    expect(differences.join(' ')).toMatch(message);
    expect(check(ours, '', [], theirs)).toContain(message.source.includes('gradually') ? '(unknown)' : '(code)');
  });

  test('inputs that differed between the two runs of a baseline are not compared from there', () => {
    const runOf = (...inputs: string[]) => ({
      ...SAME,
      steps: inputs.map((text) => ({ ...STEP, loss: 2 + Number.parseInt(text, 16) / 1e4, inputs: `8:${text}` })),
    });
    const { baseline, warnings } = baselineOf(runOf('a', 'b'), runOf('a', 'c'));
    expect(warnings).toEqual([expect.stringContaining('Step 2 has other inputs')]);
    expect(compareRuns(runOf('a', 'd'), baseline, {}).differences).toEqual([]);
    expect(compareRuns(runOf('1f', 'b'), baseline, {}).differences[0]).toBe('Step 1 has other inputs.');
  });
});

test('any tensors read back from their folded rows', () => {
  const name = fc.array(fc.constantFrom('a', 'b', '0', '1', '2', '10', '01'), { minLength: 1, maxLength: 4 });
  const tensor = fc.record({
    name: name.map((parts) => parts.join('.')),
    size: fc.nat(1),
    start: fc.constantFrom('x', 'y', undefined),
  });
  const property = fc.property(fc.uniqueArray(tensor, { selector: ({ name }) => name, size: 'large' }), (tensors) => {
    const byName = (rows: typeof tensors) => rows.toSorted((a, b) => (a.name < b.name ? -1 : 1));
    expect(byName(unfoldTensors(foldTensors(tensors)))).toEqual(byName(tensors));
  });
  fc.assert(property, SEEDED);
});
