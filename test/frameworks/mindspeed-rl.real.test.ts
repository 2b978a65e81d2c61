import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readQwen } from '../../src/frameworks/mindspeed-rl/qwen.ts';
import { splitOf } from '../../src/frameworks/mindspeed-rl/split.ts';
import { mustRun, REPOSITORY, sandbox } from '../support/cli.ts';
import { isolatedNetwork } from '../support/isolated-network.ts';
import { canIsolateNetwork } from '../support/namespaces.ts';
import { buildOnce, testUv } from '../support/python.ts';
import { qwenScene, withModels } from './qwen-scene.ts';
import { rankFacts } from './stand-in.ts';
import { HERE } from './support.ts';

/** The one that MindSpeed-RL 2.3.0 pins. */
const MEGATRON = 'megatron-core==0.12.1';

describe.skipIf(!canIsolateNetwork)('MindSpeed-RL from a Hugging Face model', () => {
  it('converts it once, learns from equal rewards, and proves or faults the rollout', async () => {
    const { box, stored, smokeTest } = await qwenScene();
    const split = 'actor_config.tensor_model_parallel_size=2';
    const first = await smokeTest(split, '--steps', '2');
    expect(first.outputs, first.stderr).toMatchObject({
      verdict: 'rehearsed',
      metrics: { ranks: 2, steps: 2, rollout: 'agrees', 'weight-sync': 'proven' },
    });
    expect(first.stderr).toContain('Convert the weights');
    expect(first.stderr).toContain('hidden_size from 16 to 32');
    expect(rankFacts(box, 1).actor).toMatchObject({
      load: expect.stringContaining('weights store/weights/qwen2-tp2-pp1-'),
      num_layers: 4,
      rotary_base: 1000000,
      untie_embeddings_and_output_weights: false,
    });
    expect(existsSync(join(box.work, 'ckpt'))).toBe(false);

    // As in a new job, the same weights are in new files.
    const weights = join(box.work, 'model/model.safetensors');
    const bytes = readFileSync(weights);
    rmSync(weights);
    writeFileSync(weights, bytes);
    const halved = await smokeTest(`${split} fault=halved-engine`);
    expect(halved.outputs, halved.stderr).toMatchObject({ verdict: 'failed', error: { cause: 'wrong-rollout' } });
    expect(halved.stderr).not.toContain('Convert the weights');
    expect(stored()).toHaveLength(1);

    // Other weights of the same size, in the same file.
    bytes[bytes.length - 2] ^= 1;
    writeFileSync(weights, bytes);
    const stale = await smokeTest(`${split} fault=lost-sync`, '--steps', '2');
    expect(stale.outputs.error, stale.stderr).toMatchObject({ cause: 'wrong-rollout' });
    expect(stale.outputs.error.message).toContain('still had the first weights');
    expect(stored()).toHaveLength(2);
  });

  it("keeps the config's own weights, and says that the rollout of a changed MindSpeed-RL was not checked", async () => {
    const { box, smokeTest } = await qwenScene();
    box.write('work/ckpt/latest_checkpointed_iteration.txt', '1');
    const engine = join(box.work, 'mindspeed_rl/models/rollout/vllm_engine.py');
    writeFileSync(engine, readFileSync(engine, 'utf8').replaceAll('_post_process_outputs', '_renamed'));
    const { outputs, stderr } = await smokeTest('fault=zeroed-engine');
    expect(outputs.verdict, stderr).toBe('rehearsed');
    expect(outputs.metrics.rollout).toMatch(/^not checked: .*classes differ/);
    expect(stderr).toContain('The rollout was not checked');
    expect(rankFacts(box, 0).actor).toMatchObject({ load: join(box.work, 'ckpt'), hidden_size: 16 });
  });

  it('names weights that do not fit config.json, and stores nothing for the next job', async () => {
    const { smokeTest, editConfig } = await qwenScene();
    editConfig({ intermediate_size: 96 });
    for (const _ of ['first job', 'next job']) {
      const { outputs, stderr } = await smokeTest('fault=null');
      expect(outputs.error.message).toContain('The conversion of the weights');
      expect(stderr).toContain('has the shape (48, 32), but config.json makes it (96, 32)');
      expect(stderr).not.toContain('Start Ray');
    }
  });

  it.each([
    [
      'Llama',
      { model_type: 'llama', architectures: ['LlamaForCausalLM'] },
      '',
      /LlamaForCausalLM, is unsupported.*convert_ckpt/,
    ],
    ['a mixture of experts', { model_type: 'qwen2_moe', architectures: null }, '', /qwen2_moe, is unsupported/],
    ['a reward model', { architectures: ['Qwen2ForRewardModel'] }, '', /Qwen2ForRewardModel, is unsupported/],
    ['quantized weights', { quantization_config: { bits: 4 } }, '', /quantized weights are unsupported/],
    ['scaled positions', { rope_scaling: { type: 'yarn', factor: 4 } }, '', /scales its positions/],
    ['too many tensor ranks', {}, 'actor_config.tensor_model_parallel_size=8', /4 key and value heads.*1, 2, 4\./],
    ['uneven stages', {}, 'actor_config.pipeline_model_parallel_size=3', /does not divide the model's 4 layers/],
    [
      'a wrong list of layers',
      {},
      `actor_config.pipeline_model_parallel_size=2 "+actor_config.num_layer_list='2,3'"`,
      /add up to 4/,
    ],
    ['sizes that contradict it', {}, 'model.tiny.num_layers=1', /sets model.tiny.num_layers to 1, but .* it is 4/],
    ['one card', {}, 'rl_config.actor_resource.num_npus=1', /at least two cards/],
  ])('refuses %s before any work', async (_, changes, overrides, message) => {
    const { smokeTest, editConfig } = await qwenScene();
    editConfig(changes);
    const { outputs, stderr } = await smokeTest(`fault=null ${overrides}`);
    expect(`${outputs.error.message} ${outputs.error.fix}`).toMatch(message);
    expect(stderr).not.toMatch(/Convert the weights|Start Ray/);
  });

  it('refuses a model that the store has no room for', async () => {
    const { smokeTest, editConfig } = await qwenScene();
    editConfig({ vocab_size: 2 ** 44 });
    expect((await smokeTest('fault=null')).outputs.error.cause).toBe('disk-full');
  });

  it('names a shard that is missing', async () => {
    const { box, smokeTest } = await qwenScene('sharded');
    const shard = readdirSync(join(box.work, 'model')).find((name) => name.startsWith('model-00002'));
    rmSync(join(box.work, 'model', shard));
    const { error } = (await smokeTest('fault=null')).outputs;
    expect(error).toMatchObject({ cause: 'model-missing', message: expect.stringContaining(shard) });
  });

  it("gives checkpoints from which the real Megatron computes the model's own logits", async () => {
    const box = sandbox();
    const { venv, models } = await withModels();
    const install = '"$2" pip install -q --no-deps --python "$3" --target "$1" "$4"';
    const megatron = await buildOnce(MEGATRON.replace('==', '-'), install, [await testUv(), venv.python, MEGATRON]);
    const cases = [
      ['tied', 1, {}],
      ['tied', 2, { num_layers_per_virtual_pipeline_stage: 1 }],
      ['sharded', 2, { num_layer_list: '3,1' }],
      ['pickled', 1, {}],
    ] as const;
    const requests = cases.map(([name, stages, more], index) => {
      const model = readQwen(join(models, name));
      const settings = Object.entries({ tensor_model_parallel_size: 2, pipeline_model_parallel_size: stages, ...more });
      const config = Object.fromEntries(settings.map(([key, value]) => [`actor_config.${key}`, value]));
      const split = splitOf(config, 'actor_config', model);
      return { files: model.files, sizes: model.sizes, split, folder: box.folder(`converted-${index}`) };
    });
    const convertAll = 'import json, runpy, sys; [*map(runpy.run_path(sys.argv[1])["main"], json.loads(sys.argv[2]))]';
    const converter = join(REPOSITORY, 'dist/payloads/frameworks/mindspeed-rl/convert_weights.py');
    await mustRun(venv.python, ['-c', convertAll, converter, JSON.stringify(requests)]);

    const network = await isolatedNetwork(box);
    const torchrun = ['-m', 'torch.distributed.run', '--nproc-per-node=2', '--master-addr=127.0.0.1'];
    const args = cases.flatMap(([name, stages], index) => [join(models, name), `${stages}`, requests[index].folder]);
    const { output } = await box.run(venv.python, [...torchrun, join(HERE, 'compare_with_megatron.py'), ...args], {
      wrapper: network.wrapper,
      env: { ...network.env, PYTHONPATH: megatron, TORCHDYNAMO_DISABLE: '1' },
    });
    const distances = JSON.parse(/^distances (.*)/m.exec(output)?.[1] ?? '[]');
    expect(distances, output).toHaveLength(cases.length);
    for (const distance of distances) expect(distance).toBeLessThan(1e-3);
  });
});
