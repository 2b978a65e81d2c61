import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { rolloutEvidence } from '../../src/frameworks/verl/rollout.ts';
import { proveRollout } from '../../src/train/rollout/prove.ts';
import { REPOSITORY } from '../support/cli.ts';

const REPORT = `import json, sys
from ascend_ci_rollout import report
for step, *lists in json.load(sys.stdin):
    report(step, *([float(value) for value in values] for values in lists))`;

/** Each call is `[step, engine, actor, reference?]`. As on Ray, every line arrives twice. */
function reported(...calls: unknown[][]) {
  const env = {
    ...process.env,
    PYTHONPATH: ['witness', 'ray/hooks'].map((folder) => join(REPOSITORY, 'src/train', folder)).join(':'),
  };
  const text = execFileSync('python3', ['-B', '-c', REPORT], { env, input: JSON.stringify(calls), encoding: 'utf8' });
  const lines = text.trim().split('\n');
  return [
    ...lines,
    ...lines.map((line) => `\u001b[36m(TaskRunner pid=7)\u001b[0m ${line}\u001b[32m [repeated]\u001b[0m`),
  ];
}

const ROLLOUT = 'actor_rollout_ref.rollout';

function prove(lines: string[], { config = {}, steps = 1, allow = [], vllmAscend = '0.18.0' } = {}) {
  const warnings: string[] = [];
  const job = { warning: (text: string) => warnings.push(text) };
  const whole = { [`${ROLLOUT}.name`]: 'vllm', [`${ROLLOUT}.calculate_log_probs`]: true, ...config };
  return { metrics: proveRollout({ job, allow, steps }, rolloutEvidence(lines, whole, vllmAscend)), warnings };
}

const wrongRollout = (message: RegExp) =>
  expect.objectContaining({
    message: expect.stringMatching(message),
    details: expect.objectContaining({ cause: 'wrong-rollout' }),
  });

/** 100 log-probabilities, half of them `spread` above `mean` and half below. */
const around = (mean: number, spread: number) =>
  Array.from({ length: 100 }, (_, n) => mean + (n % 2 ? spread : -spread));
const off = (values: number[], by: number) => values.map((value, n) => value + (n % 4 < 2 ? by : -by));

const ACTOR = around(-4, 1.5);

describe("a rollout's log-probabilities", () => {
  it("pass when they are near the actor's, over all ranks' reports", () => {
    const { metrics, warnings } = prove(reported([1, off(ACTOR, 0.01), ACTOR], [1, off(ACTOR, 0.05), ACTOR]));
    expect(metrics).toMatchObject({
      rollout: 'agrees',
      'weight-sync': 'not checked: it takes steps: 2',
      'rollout-tokens': 200,
      'rollout-log-prob-diff': expect.closeTo(0.03, 6),
    });
    expect(warnings).toEqual([]);
  });

  it.each([
    ['errors that cancel out', off(ACTOR, 0.2), ACTOR],
    ['tokens so unlikely that the probabilities agree', off(around(-12, 1), 2), around(-12, 1)],
    ['a model with little spread, whose faults are small too', off(around(-5.5, 0.2), 0.08), around(-5.5, 0.2)],
    ['a NaN', ['nan', ...ACTOR.slice(1)], ACTOR],
    ['an infinity', ['-inf', ...ACTOR.slice(1)], ACTOR],
    ['a logit in place of one', [1e4, ...ACTOR.slice(1)], ACTOR],
  ])('fail on %s', (_, engine, actor) => {
    expect(() => prove(reported([1, engine, actor]))).toThrow(wrongRollout(/^In step 1 .* 100 tokens/));
  });

  it('may all be higher in an engine that rules out tokens which the tokenizer lacks', () => {
    const higher = (by: number) => off(ACTOR, 0.02).map((value) => value + by);
    expect(prove(reported([1, higher(0.2), ACTOR])).metrics).toMatchObject({
      rollout: 'agrees',
      'rollout-log-prob-diff': expect.closeTo(0.02, 6),
      'rollout-log-prob-shift': expect.closeTo(0.2, 6),
    });
    expect(() => prove(reported([1, higher(-0.2), ACTOR]))).toThrow(wrongRollout(/disagree/));
    expect(() => prove(reported([1, higher(2), ACTOR]))).toThrow(
      expect.objectContaining({ details: expect.objectContaining({ fix: expect.stringContaining('vocab_size') }) }),
    );
  });

  it('only warn under allow', () => {
    const { metrics, warnings } = prove(reported([1, off(ACTOR, 1), ACTOR]), { allow: ['wrong-rollout'] });
    expect(metrics).toMatchObject({ rollout: 'differs', 'rollout-log-prob-diff': 1 });
    expect(warnings).toEqual([expect.stringContaining('wrong-rollout, which `allow` makes a warning')]);
  });

  it("are judged by verl's own figure too", () => {
    const withOwn = (figure: number) => [
      ...reported([1, ACTOR, ACTOR]),
      `step:1 - training/rollout_probs_diff_mean:${figure} - training/global_step:1`,
    ];
    expect(prove(withOwn(0.004)).warnings).toEqual([]);
    expect(prove(withOwn(0.015)).warnings).toEqual([expect.stringContaining('by 0.015')]);
    expect(() => prove(withOwn(0.03))).toThrow(wrongRollout(/probabilities by 0.03/));
  });

  it.each([
    ['a checkout has moved what our hook watches', () => []],
    ['rejection sampling has dropped every token', () => reported([1, [], []])],
  ])("are judged by verl's own figure alone when %s", (_, ours) => {
    const withOwn = (figure) => [
      ...ours(),
      `step:1 - training/rollout_probs_diff_mean:${figure} - training/global_step:1`,
    ];
    expect(() => prove(withOwn(0.3))).toThrow(wrongRollout(/own figure.* by 0.3/));
    expect(prove(withOwn(0.004)).metrics.rollout).toMatch(/^not checked/);
  });

  describe.each([
    [{ temperature: 0.6 }, '0.18.0'],
    [{ temperature: 1.1 }, '0.18.0'],
    [{ temperature: 0.8, top_p: 0.9 }, '0.9.1'],
  ])('with %j on vllm-ascend %s', (settings, vllmAscend) => {
    const config = Object.fromEntries(Object.entries(settings).map(([key, value]) => [`${ROLLOUT}.${key}`, value]));
    const logProbs = (logits: number[], temperature = 1) => {
      const total = logits.reduce((sum, logit) => sum + Math.exp(logit / temperature), 0);
      return logits.map((logit) => logit / temperature - Math.log(total));
    };
    /** 200 tokens that an engine with these logits samples, judged against an actor with those. */
    function judge(enginesLogits: number[], actorsLogits: number[]) {
      let sum = 0;
      const upTo = logProbs(enginesLogits, settings.temperature).map((value) => (sum += Math.exp(value)));
      const tokens = Array.from({ length: 200 }, (_, n) => upTo.findIndex((share) => share > (n + 0.5) / 200));
      const lists = [logProbs(enginesLogits), logProbs(actorsLogits, settings.temperature)];
      return prove(reported([1, ...lists.map((list) => tokens.map((token) => list[token]))]), { config, vllmAscend });
    }
    const falling = (steepness: number) => Array.from({ length: 5000 }, (_, rank) => -steepness * Math.log(rank + 1));

    it.each([0.3, 1, 1.5, 4])(
      'never fail for a healthy engine whose probabilities fall by the power %f',
      (steepness) => {
        expect(judge(falling(steepness), falling(steepness)).metrics.rollout).toMatch(/^(agrees|not checked)/);
      },
    );

    it('fail for an engine that prefers other tokens', () => {
      expect(() => judge(falling(1.5).reverse(), falling(1.5))).toThrow(wrongRollout(/disagree/));
    });
  });

  it.each([
    ['calculate_log_probs is off', () => [], { config: { [`${ROLLOUT}.calculate_log_probs`]: false } }],
    ['of the hf rollout', () => [], { config: { [`${ROLLOUT}.name`]: 'hf' } }],
    ['gave no log-probabilities', () => reported([1, [], []]), {}],
    [
      'bypass_mode',
      () => reported([1, ACTOR, ACTOR]),
      { config: { 'algorithm.rollout_correction.bypass_mode': true } },
    ],
    ['nearly the same probability', () => reported([1, around(-5.5, 0.1), around(-5.5, 0.1)]), {}],
    ['temperature=0.6', () => reported([1, off(ACTOR, 1), ACTOR]), { config: { [`${ROLLOUT}.temperature`]: 0.6 } }],
    [
      'top_k=50',
      () => reported([1, off(ACTOR, 1), ACTOR]),
      { config: { [`${ROLLOUT}.top_k`]: 50 }, vllmAscend: '0.7.3.post1' },
    ],
  ])('are said to be unchecked: %s', (reason, lines, options) => {
    const { metrics, warnings } = prove(lines(), options);
    expect(metrics.rollout).toMatch(new RegExp(`^not checked: .*${reason}`));
    expect(warnings).toEqual([expect.stringContaining(reason)]);
  });

  it('are not excused by top-k or top-p where the engine reports from before them', () => {
    const config = { [`${ROLLOUT}.top_k`]: 50, [`${ROLLOUT}.top_p`]: 0.9 };
    expect(() => prove(reported([1, off(ACTOR, 1), ACTOR]), { config })).toThrow(wrongRollout(/disagree/));
  });
});

describe('the weights of step 2', () => {
  const FIRST = [1, off(ACTOR, 0.02), ACTOR, ACTOR];
  const moved = (by: number) => ACTOR.map((value, n) => value + (n % 2 ? -by : by));
  const second = (call: unknown[], options = {}) => prove(reported(FIRST, [2, ...call]), { steps: 2, ...options });

  it('are proven new when the engine follows the actor away from the reference', () => {
    const { metrics, warnings } = second([off(moved(0.5), 0.02), moved(0.5), ACTOR]);
    expect(metrics).toMatchObject({ 'weight-sync': 'proven', 'rollout-first-weights-diff': expect.closeTo(0.5, 6) });
    expect(warnings).toEqual([]);
  });

  it.each([0.07, 0.5])('are known to be old when the engine stays behind by %f', (by) => {
    expect(() => second([off(ACTOR, 0.02), moved(by), ACTOR])).toThrow(wrongRollout(/step 2 .* the first weights/));
  });

  it('may be old in an asynchronous trainer', () => {
    const config = { 'trainer.v1.trainer_mode': 'colocate_async' };
    expect(second([ACTOR, moved(0.5), ACTOR], { config }).metrics['weight-sync']).toMatch(/^not checked/);
  });

  it.each([
    ['raise actor_rollout_ref.actor.optim.lr', () => second([off(ACTOR, 0.02), moved(0.001), ACTOR])],
    ['no reference model', () => second([off(ACTOR, 0.02), ACTOR])],
    // The reference is another model, so it is far from the engine whatever the sync does.
    [
      'with the first weights',
      () => prove(reported(...[1, 2].map((step) => [step, ACTOR, ACTOR, moved(1)])), { steps: 2 }),
    ],
  ])('are said to be unchecked: %s', (reason, run) => {
    const { metrics, warnings } = run();
    expect(metrics).toMatchObject({ rollout: 'agrees', 'weight-sync': expect.stringContaining(reason) });
    expect(warnings).toEqual([expect.stringContaining(reason)]);
  });
});
