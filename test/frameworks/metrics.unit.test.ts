import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { requireIteration } from '../../src/frameworks/mindspeed-rl/metrics.ts';
import { requireLearning, stepMetrics } from '../../src/frameworks/verl/metrics.ts';
import { verlVariables } from '../../src/frameworks/verl/traits.ts';

const firstStepMetrics = (lines) => stepMetrics(lines, 1);

const HEALTHY = { 'actor/grad_norm': '0.2', 'critic/advantages/min': '-0.7', 'critic/advantages/max': '0.7' };

function line(metrics: object, step = 1) {
  const items = Object.entries({ ...metrics, 'training/global_step': step }).map((pair) => pair.join(':'));
  return `\u001b[36m(TaskRunner pid=7)\u001b[0m step:${step} - ${items.join(' - ')}`;
}

describe("verl's metrics", () => {
  it('are read in each spelling that Python gives a number', () => {
    const spelling = fc.constantFrom(
      String,
      (n: number) => `np.float64(${n})`,
      (n: number) => n.toExponential(),
    );
    fc.assert(
      fc.property(fc.double({ noNaN: true, noDefaultInfinity: true }), spelling, (value, spell) => {
        const read = firstStepMetrics([line({ 'val-core/a:b/mean@1': spell(value) })]);
        return read['val-core/a:b/mean@1'] === value;
      }),
      { seed: 5 },
    );
  });

  it('pass a step that learnt', () => {
    expect(requireLearning(firstStepMetrics([line(HEALTHY)]))['actor/grad_norm']).toBe(0.2);
  });

  it.each([
    ['no-step', ["'Final validation metrics: None'", 'step:0 - val-core/acc:0.5']],
    ['no-step', [line(HEALTHY, 11)]],
    ['no-step', [line({ 'critic/vf_loss': 1 })]],
    ['non-finite-gradients', [line({ ...HEALTHY, 'actor/grad_norm': 'np.float64(nan)' })]],
    ['non-finite-gradients', [line({ ...HEALTHY, 'actor/grad_norm': 'inf' })]],
    ['zero-advantages', [line({ ...HEALTHY, 'critic/advantages/min': '-0.000', 'critic/advantages/max': '0.000' })]],
    // Equal rewards of 0.3 leave a rounding error, which GRPO divides by its epsilon.
    [
      'zero-advantages',
      [
        line({
          ...HEALTHY,
          'critic/score/min': '0.3',
          'critic/score/max': '0.3',
          'critic/advantages/min': '0.02',
          'critic/advantages/max': '0.02',
        }),
      ],
    ],
  ])('fail with %s: %j', (cause, lines) => {
    expect(() => requireLearning(firstStepMetrics(lines), { allow: [] })).toThrow(
      expect.objectContaining({ details: expect.objectContaining({ cause }) }),
    );
  });
});

it("allow: non-finite-gradients covers both trainers' own figure", () => {
  const warnings: string[] = [];
  const allowance = { allow: ['non-finite-gradients'], job: { warning: (text: string) => warnings.push(text) } };
  requireLearning(firstStepMetrics([line({ ...HEALTHY, 'actor/grad_norm': 'inf' })]), allowance);
  requireIteration(['[00:00] iteration: 1 / 1 | grad_norm : nan'], allowance);
  expect(warnings).toEqual(Array(2).fill(expect.stringContaining('This is non-finite-gradients')));
});

describe("MindSpeed-RL's metrics", () => {
  const iteration = (items: string) => [`2026-01-01 - INFO - [2026-01-01 00:00:00] iteration: 1 / 1 | ${items} `];

  it('need iteration 1 and a finite gradient norm, under either name', () => {
    expect(requireIteration(iteration('grad_norm : 0.5000 | other : 1.0'))).toEqual({ grad_norm: 0.5 });
    expect(() => requireIteration(iteration('actor/grad_norm : nan'), { allow: [] })).toThrow(/NaN/);
    expect(() => requireIteration(['sync start grpo training at iteration: 1/1 ...'])).toThrow(/without reporting/);
  });
});

describe("a release's variables", () => {
  const NO_SET = 'RAY_EXPERIMENTAL_NOSET_ASCEND_RT_VISIBLE_DEVICES';

  it('follow verl and vllm-ascend', () => {
    expect(verlVariables('0.4.1', '0.7.3.post1', {})).toHaveProperty('VLLM_ATTENTION_BACKEND', 'XFORMERS');
    expect(verlVariables('0.7.0', '0.11.0rc1', {})).toMatchObject({
      VLLM_ASCEND_ENABLE_NZ: '0',
      USE_OPTIMIZED_MODEL: '0',
    });
    expect(verlVariables('0.10.0.dev', '0.23.0', {})).toHaveProperty(NO_SET, '1');
  });

  it('leave the choice of card to Ray under a lease that does not start at 0', () => {
    expect(verlVariables('0.9.1', '0.23.0', { ASCEND_RT_VISIBLE_DEVICES: '4,5' })).not.toHaveProperty(NO_SET);
  });
});
