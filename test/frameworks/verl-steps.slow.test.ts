import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { Sandbox } from '../support/cli.ts';
import { expectNothingLeft, isolatedNetwork, type Network } from '../support/isolated-network.ts';
import { canIsolateNetwork } from '../support/namespaces.ts';
import type { Venv } from '../support/python.ts';
import { takeTrainingLock } from '../support/verl-host.ts';
import { CPU_OVERRIDES, setUpVerl, startGrpo, tinyModel } from './support.ts';

describe.skipIf(!canIsolateNetwork)('GRPO steps of verl 0.5.0, on the CPU', () => {
  let box: Sandbox;
  let venv: Venv;
  let model: string;
  beforeAll(async () => {
    box = new Sandbox();
    ({ venv } = await setUpVerl(box, '0.5.0'));
    model = await tinyModel(box, venv);
  });
  beforeEach(takeTrainingLock, 60 * 60_000);
  afterAll(() => box.remove());
  const grpo = (network: Network, overrides: string, args: string[] = [], env = {}) =>
    startGrpo(box, network, venv, ['--model', model, '--overrides', `${CPU_OVERRIDES} ${overrides}`, ...args], env)
      .finished;

  it('fail when all rewards are equal, although verl exits with 0', async () => {
    // verl's own GSM8K scorer gives a random model 0 every time.
    const { outputs, stderr } = await grpo(await isolatedNetwork(box), 'custom_reward_function.path=null');
    expect(outputs, stderr).toMatchObject({ verdict: 'failed', error: { cause: 'zero-advantages' } });
    expect(stderr).toContain('Final validation metrics');
  });

  it('fail on NaN gradients, although verl exits with 0', async () => {
    const { outputs, stderr } = await grpo(await isolatedNetwork(box), '', [], { SHIM_NAN_GRADIENTS: '1' });
    expect(outputs, stderr).toMatchObject({ verdict: 'failed', error: { cause: 'non-finite-gradients' } });
  });

  it('cannot rehearse the vLLM rollout', async () => {
    const { outputs } = await startGrpo(box, await isolatedNetwork(box), venv, ['--model', model]).finished;
    expect(outputs.error.message).toMatch(/needs vllm/);
  });

  it('agree with their own baseline, and not with that of another rate', async () => {
    const network = await isolatedNetwork(box);
    const seeded = ['--seed', '1'];
    const first = await grpo(network, '', seeded);
    expect(first.outputs.verdict, first.stderr).toBe('rehearsed');
    const args = [...seeded, '--baseline', first.outputs.trace];
    const again = await grpo(network, '', args);
    expect(again.outputs.verdict, again.stderr).toBe('rehearsed');
    const faster = await grpo(network, 'actor_rollout_ref.actor.optim.lr=0.01', args);
    expect(faster.outputs.error?.message, faster.stderr).toContain('In step 1 the update norm');
  });

  it('pass on two nodes', async () => {
    const network = await isolatedNetwork(box);
    const nodes = ['0', '1'].map((rank) =>
      grpo(network, '', ['--nodes', '2', '--node-rank', rank, '--master-address', '127.0.0.1']),
    );
    for (const { outputs, stderr } of await Promise.all(nodes)) {
      expect(outputs, stderr).toMatchObject({
        verdict: 'rehearsed',
        metrics: { ranks: 2, rollout: 'not checked: this verl gave no log-probabilities of the hf rollout' },
      });
      expect(stderr).toContain('across 2 nodes');
    }
    await expectNothingLeft(network);
  });
});
