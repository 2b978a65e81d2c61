import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { overridesOf } from '../../src/frameworks/hydra/overrides.ts';
import { readQwen } from '../../src/frameworks/mindspeed-rl/qwen.ts';
import { judgeRollout } from '../../src/frameworks/mindspeed-rl/rollout.ts';
import { splitOf } from '../../src/frameworks/mindspeed-rl/split.ts';
import { loadsOf, planReplacement, requireWeights } from '../../src/frameworks/mindspeed-rl/weights.ts';

/** Qwen2.5-0.5B's sizes, without its weights. */
function modelFolder(changes = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'qwen-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const sizes = { hidden_size: 896, intermediate_size: 4864, num_attention_heads: 14, num_key_value_heads: 2 };
  const config = { model_type: 'qwen2', vocab_size: 151936, num_hidden_layers: 24, ...sizes, ...changes };
  writeFileSync(join(folder, 'config.json'), JSON.stringify(config));
  writeFileSync(join(folder, 'model.safetensors'), '');
  return folder;
}

describe("MindSpeed-RL's weights", () => {
  it('are split so that the chunks, taken round by round, have every layer once and in order', () => {
    const model = readQwen(modelFolder());
    const count = (max: number) => fc.integer({ min: 1, max });
    const uneven = fc.array(count(9), { minLength: 1, maxLength: 8 }).map((counts) => ({
      layers: counts.reduce((sum, layers) => sum + layers),
      stages: counts.length,
      setting: { 'model.qwen.num_layer_list': counts.join(', ') },
    }));
    const virtual = fc.tuple(count(6), count(4), count(4)).map(([stages, rounds, size]) => ({
      layers: stages * rounds * size,
      stages,
      setting: { 'megatron_training.num_layers_per_virtual_pipeline_stage': size },
    }));
    const isWhole = fc.property(fc.oneof(uneven, virtual), ({ layers, stages, setting }) => {
      const config = { 'actor_config.model': 'qwen', 'actor_config.pipeline_model_parallel_size': stages, ...setting };
      const split = splitOf(config, 'actor_config', { ...model, sizes: { ...model.sizes, layers } });
      expect(split.stages).toHaveLength(stages);
      const inOrder = split.stages[0].flatMap((_, round) => split.stages.flatMap((chunks) => chunks[round]));
      expect(inOrder).toEqual([...Array(layers).keys()]);
    });
    fc.assert(isWhole, { seed: 20 });
  });

  it('are converted for a separate reference model with its own sizes, and never for a reward model', () => {
    const config = {
      'megatron_training.load': '/absent',
      'actor_config.tensor_model_parallel_size': 2,
      'ref_config.pipeline_model_parallel_size': 3,
      'rl_config.reference_resource.num_npus': 3,
    };
    const { splits, settings } = planReplacement(config, loadsOf(config, '/'), [], modelFolder());
    expect(Object.entries(splits).map(([key, split]) => [key, split.tensorRanks, split.stages.length])).toEqual([
      ['actor_config.load', 2, 1],
      ['ref_config.load', 1, 3],
    ]);
    expect(settings).toMatchObject({ 'actor_config.num_layers': 24, 'ref_config.num_layers': 24 });
    const withReward = { ...config, 'rl_config.reward_resource.num_npus': 1, 'reward_config.load': '/reward' };
    expect(() => requireWeights(loadsOf(withReward, '/'), true)).toThrow('reward_config.load names /reward');
  });

  it('take the rotary base from where transformers 5 writes it, and warn that vLLM will not', () => {
    const model = readQwen(modelFolder({ rope_parameters: { rope_type: 'default', rope_theta: 1e6 } }));
    expect(model).toMatchObject({ otherSettings: { rotary_base: 1e6 }, scalesRope: false });
    expect(model.warnings).toEqual([expect.stringContaining('Add "rope_theta": 1000000')]);
  });
});

describe("MindSpeed-RL's rollout", () => {
  const sums = { actor: -300, actorSquares: 1000, logProbDiff: 50, shift: 0, probDiff: 1 };
  const differing = [`ascend-ci rollout sums: ${JSON.stringify({ step: 1, tokens: 100, sums })}`];
  const judge = (lines: string[], sampling = {}) => {
    const settings = Object.entries({ temperature: 1, top_p: 1, top_k: -1, logprobs: 1, ...sampling });
    const overrides = overridesOf(
      Object.fromEntries(settings.map(([name, value]) => [`generate_config.sampling_config.${name}`, value])),
    );
    return judgeRollout({ job: { warning() {} }, allow: [], steps: 1 }, {}, overrides, lines).rollout;
  };

  it('fails where it differs under plain sampling', () => {
    expect(() => judge(differing)).toThrow('disagree');
  });

  it('is not checked, with the reason, where a healthy one would differ or gives nothing', () => {
    expect(judge(differing, { temperature: 0.6 })).toMatch(/^not checked: .*temperature=0.6/);
    expect(judge([], { logprobs: 'null' })).toMatch(/^not checked: .*logprobs off/);
  });
});
