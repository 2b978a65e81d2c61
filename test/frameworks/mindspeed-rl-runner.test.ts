import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readyHost } from '../doctor/ready-host.ts';
import { sandbox } from '../support/cli.ts';
import { replayingSmi, smiTable } from '../support/npu-smi.ts';
import { assembleByHand } from './stand-in.ts';

const ONE_NPU = 'rl_config.actor_resource.num_npus=1';
const UPSTREAMS = ['--config', 'grpo_qwen25_7b_A3'];

/** No index and no mirror has anything, so a job that is let through fails at its first download. */
async function up(cards: number, args: string[], env = {}) {
  const box = sandbox();
  replayingSmi(box.bin, smiTable({ name: '910B2', cards }));
  box.write('work/one.yaml', '\ufeffrl_config:\r\n  actor_resource: {num_npus: 1} # one card\r\n');
  const [venv, none] = [join(box.root, 'venv'), box.folder('none')];
  const sources = ['--index-url', none, '--cann-mirror', none, '--git-mirror', none];
  const result = await box.cli(['up', '--framework', 'mindspeed-rl', '--venv', venv, ...sources, ...args], { env });
  return { ...result, hasVenv: existsSync(venv) };
}

describe('up with MindSpeed-RL', () => {
  it.each([
    ['a host with one card', 1, UPSTREAMS, {}, 'wrong-runner'],
    ['one visible card', 8, UPSTREAMS, { ASCEND_RT_VISIBLE_DEVICES: '0' }, 'wrong-runner'],
    ['one card for a named release', 1, [...UPSTREAMS, '--framework-version', '2.2.0'], {}, 'wrong-runner'],
    ['a device-count of 1', 8, [...UPSTREAMS, '--device-count', '1'], {}, 'bad-input'],
    ['one card in overrides', 8, [...UPSTREAMS, '--overrides', ONE_NPU], {}, 'bad-input'],
    ["one card in the user's config", 8, ['--config', 'one.yaml'], {}, 'bad-input'],
    ['one card in a dry run', 8, ['--config', 'one.yaml', '--dry-run'], {}, 'bad-input'],
  ])('refuses %s before any install', async (_, cards, args, env, cause) => {
    const { outputs, stderr, hasVenv } = await up(cards, args, env);
    expect(outputs.error, stderr).toMatchObject({ cause, message: expect.stringContaining('at least two cards') });
    expect(stderr).not.toContain('Planned:');
    expect(hasVenv).toBe(false);
  });

  it.each([
    [
      'a config of one card that overrides raise',
      2,
      ['--config', 'one.yaml', '--overrides', ONE_NPU.replace('1', '2')],
    ],
    ['one card here and others in a cluster', 1, [...UPSTREAMS, '--ray-address', '127.0.0.1:6379']],
    ['one card for 2.0.0, whose vLLM needs no such group', 1, ['--config', 'one.yaml', '--framework-version', '2.0.0']],
  ])('goes on with %s', async (_, cards, args) => {
    expect((await up(cards, args)).stderr).toContain('Planned:');
  });
});

it("smoke-test names a missing compiler before MindSpeed-RL's Megatron would", async () => {
  const { box, install } = await readyHost({ npu: { cards: 2 } });
  for (const name of ['apex', 'vllm', 'vllm-ascend']) install({ name, version: '0.9.1' });
  assembleByHand(box);
  const args = ['smoke-test', '--framework', 'mindspeed-rl', '--config', 'grpo_tiny'];
  const { error } = (await box.cli(args, { env: { CXX: 'no-such-g++' } })).outputs;
  expect(error).toMatchObject({ cause: 'build-prerequisite-missing', message: 'This machine lacks no-such-g++.' });
});
