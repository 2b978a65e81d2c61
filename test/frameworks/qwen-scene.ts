import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, sandbox } from '../support/cli.ts';
import { isolatedNetwork } from '../support/isolated-network.ts';
import { buildOnce, realTorchVenv } from '../support/python.ts';
import { assembleByHand } from './stand-in.ts';
import { HERE } from './support.ts';

export async function withModels() {
  const venv = await realTorchVenv('ray[default]', 'hydra-core', 'transformers==4.51.3', 'einops');
  const script = readFileSync(join(HERE, 'qwen_models.py'), 'utf8');
  const name = `qwen-models-${createHash('sha256').update(script).digest('hex').slice(0, 12)}`;
  return { venv, models: await buildOnce(name, '"$2" -c "$3" "$1"', [venv.python, script]) };
}

/** The stand-in without converted weights, and a copy of one model in `model`. */
export async function qwenScene(model = 'tied') {
  const box = sandbox();
  const { venv, models } = await withModels();
  assembleByHand(box);
  rmSync(join(box.work, 'ckpt'), { recursive: true });
  cpSync(join(models, model), join(box.work, 'model'), { recursive: true });
  const [network, store] = [await isolatedNetwork(box), join(box.root, 'weights store')];
  const common = ['--framework', 'mindspeed-rl', '--device', 'cpu', '--venv', venv.folder, '--config', 'grpo_tiny'];
  return {
    box,
    network,
    args: ['smoke-test', ...common, '--store', store],
    stored: () => readdirSync(join(store, 'weights')),
    smokeTest: (overrides: string, ...args: string[]) =>
      box.cli(
        ['smoke-test', ...common, '--store', store, '--model', 'model', '--overrides', overrides, ...args],
        network,
      ),
    editConfig(changes: object) {
      const file = join(box.work, 'model/config.json');
      writeFileSync(file, JSON.stringify({ ...readJson(file), ...changes }));
    },
  };
}
