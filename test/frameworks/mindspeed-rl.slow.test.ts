import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { sandbox } from '../support/cli.ts';
import { expectNothingLeft, isolatedNetwork } from '../support/isolated-network.ts';
import { canIsolateNetwork } from '../support/namespaces.ts';
import { copyOfVenv, realTorchVenv, TORCH_VERSION, versionsIn } from '../support/python.ts';
import { mirror, setUp, statesIn } from './mindspeed-rl-mirror.ts';
import { qwenScene } from './qwen-scene.ts';
import { assembleByHand, rankFacts, STAND_IN, supplyTraining } from './stand-in.ts';
import { LONG } from './support.ts';

describe('MindSpeed-RL', LONG, () => {
  it.skipIf(!canIsolateNetwork)(
    'is assembled at the pinned commits, once, and takes one iteration with a config of the user',
    async () => {
      const box = sandbox();
      const venv = await copyOfVenv(await realTorchVenv(), join(box.root, 'venv'));
      const repositories = await mirror(box);
      const first = await setUp(box, venv.folder, '--framework-version', '2.3.0');
      expect(first.outputs['framework-version']).toBe('2.3.0');
      expect(await statesIn(box, venv.python)).toBe('pinned pinned pinned pinned');
      const versions = await versionsIn(venv.python);
      expect(versions).toMatchObject({ torch: TORCH_VERSION, ray: '2.42.1', 'antlr4-python3-runtime': '4.9.3' });
      expect(versions).toHaveProperty('decorator');
      expect((await box.run(venv.python, ['-c', 'import tools'])).stderr).toContain("No module named 'tools'");

      rmSync(repositories, { recursive: true });
      expect((await setUp(box, venv.folder, '--framework-version', '2.3.0')).stderr).not.toMatch(/Installing|Fetch/);

      supplyTraining(box);
      // An edited copy under upstream's own name, which still takes its model from upstream's folder.
      const edited = readFileSync(join(STAND_IN, 'configs/grpo_tiny.yaml'), 'utf8').replace(
        'num_npus: 2',
        'num_npus: 3',
      );
      box.write('work/ci/grpo_tiny.yaml', edited);
      box.write('work/raw.json', 'raw prompts');
      const network = await isolatedNetwork(box);
      const step = await box.cli(
        [
          'smoke-test',
          '--framework',
          'mindspeed-rl',
          '--device',
          'cpu',
          '--venv',
          venv.folder,
          '--config',
          'ci/grpo_tiny.yaml',
          '--preprocess',
          'sums',
          '--train-files',
          'raw.json',
        ],
        // Too long for Ray's sockets.
        { ...network, env: { ...network.env, TMPDIR: box.folder('t'.repeat(60)) } },
      );
      expect(step.outputs, step.stderr).toMatchObject({
        verdict: 'rehearsed',
        metrics: { ranks: 3, steps: 1, rollout: 'agrees' },
      });
      expect(rankFacts(box, 0)).toMatchObject({ prompts: 'raw prompts', env: { VLLM_USE_V1: '1' } });
      expect(readFileSync(join(box.work, 'ckpt/latest_checkpointed_iteration.txt'), 'utf8')).toBe('1');
      const saved = step.outputs.overrides.find((override) => override.includes('.save=')).split('=')[1];
      for (const left of [saved, join(box.home, 'launcher-was-called'), join(box.work, 'outputs')]) {
        expect(existsSync(left), left).toBe(false);
      }
      await expectNothingLeft(network);
    },
  );

  it.skipIf(!canIsolateNetwork)(
    'converts a model from a hub once for two nodes, and compares across them',
    async () => {
      const { box, network, args, stored } = await qwenScene('sharded');
      const [cached, commit] = ['home/.cache/huggingface/hub/models--Qwen--Tiny', 'a'.repeat(40)];
      box.write(`${cached}/refs/main`, commit);
      box.write('work/model/tokenizer.json', '{}');
      renameSync(join(box.work, 'model'), box.folder(`${cached}/snapshots/${commit}`));
      const place = ['--model', 'Qwen/Tiny', '--nodes', '2', '--master-address', '127.0.0.1', '--node-rank'];
      const nodes = await Promise.all(['0', '1'].map((rank) => box.cli([...args, ...place, rank], network)));
      for (const { outputs, stderr } of nodes)
        expect(outputs, stderr).toMatchObject({ verdict: 'rehearsed', metrics: { ranks: 2, rollout: 'agrees' } });
      expect(nodes.filter(({ stderr }) => stderr.includes('Convert the weights'))).toHaveLength(1);
      expect(stored()).toHaveLength(1);
    },
  );

  it.each([
    ['setup-framework', '--chip', '310p', '--dry-run'],
    ['smoke-test', '--chip', '310p', '--dry-run', '--config', 'grpo_tiny'],
  ])('is refused on the 310P by %s, with the reason', async (command, ...args) => {
    const { code, outputs } = await sandbox().cli([command, '--framework', 'mindspeed-rl', ...args]);
    expect(code).toBe(1);
    expect(outputs.error.message).toMatch(/310p.*inference chip/);
  });

  it.skipIf(!canIsolateNetwork).each([
    ['no config', [], 2, /needs config/],
    ['an unknown config', ['--config', 'grpo_tinny'], 2, /Did you mean grpo_tiny/],
    ['a misspelt key', ['--overrides', 'actor_config.lod=x'], 2, /Did you mean actor_config.load/],
    [
      'more NPUs than the job has',
      ['--overrides', 'rl_config.actor_resource.num_npus=8', '--device-count', '4'],
      2,
      /asks for 8 NPUs/,
    ],
    ['a swapped optimizer', ['--overrides', '+actor_config.swap_optimizer=true'], 2, /swap_optimizer=false/],
    ['missing weights', ['--overrides', 'actor_config.load=nowhere'], 1, /nowhere, which does not exist/],
    ['unconverted weights', ['--overrides', 'actor_config.load=tokenizer'], 1, /holds Hugging Face weights/],
    [
      'a missing tokenizer',
      ['--overrides', 'megatron_training.tokenizer_name_or_path=ckpt'],
      1,
      /no Hugging Face model/,
    ],
    ['data that is not preprocessed', ['--overrides', 'megatron_training.data_path=raw'], 1, /no preprocessed data/],
    ['missing raw data', ['--preprocess', 'sums'], 2, /no raw data/],
  ])('fails on %s before Ray starts', async (name, args, exitCode, message) => {
    const box = sandbox();
    assembleByHand(box);
    const { folder } = await realTorchVenv('ray[default]', 'hydra-core');
    const config = name.endsWith(' config') ? [] : ['--config', 'grpo_tiny'];
    const { code, stderr, outputs } = await box.cli(
      ['smoke-test', '--framework', 'mindspeed-rl', '--device', 'cpu', '--venv', folder, ...config, ...args],
      await isolatedNetwork(box),
    );
    expect(`${outputs.error.message} ${outputs.error.fix}`).toMatch(message);
    expect(code).toBe(exitCode);
    expect(stderr).not.toContain('Start Ray');
  });
});
