import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { waitFor } from '../support/cli.ts';
import { expectNothingLeft } from '../support/isolated-network.ts';
import { canIsolateNetwork } from '../support/namespaces.ts';
import { foreignCluster, scene, TWO_NODES, TWO_NPUS } from './ray-scene.ts';
import { rankFacts } from './stand-in.ts';
import { LONG } from './support.ts';

describe.skipIf(!canIsolateNetwork)('Ray', LONG, () => {
  it('fails the head in time when a worker never comes, without starting Ray', async () => {
    const { network, smokeTest } = await scene();
    const head = await smokeTest([
      ...TWO_NODES,
      '--node-rank',
      '0',
      '--overrides',
      TWO_NPUS,
      '--timeout-minutes',
      '0.03',
    ]).finished;
    expect(head.outputs).toMatchObject({ verdict: 'failed', error: { cause: 'node-missing' } });
    await expectNothingLeft(network);
  });

  it('fails the head when a worker is killed in mid-step, and leaves no process on either', async () => {
    const { box, network, smokeTest } = await scene();
    const args = [...TWO_NODES, '--overrides', `${TWO_NPUS} fault=hang`];
    const [head, worker] = ['0', '1'].map((rank) => smokeTest([...args, '--node-rank', rank]));
    await waitFor('both ranks', () => [0, 1].every((rank) => existsSync(join(box.work, `rank-${rank}.json`))), 480_000);
    worker.child.kill('SIGKILL');
    const { outputs } = await head.finished;
    expect(outputs).toMatchObject({ verdict: 'failed', error: { cause: 'node-lost', blame: 'runner' } });
    await expectNothingLeft(network);
  });

  it('trains on the cluster at ray-address, judges every rank there, and leaves it running', async () => {
    const { box, venv, network, smokeTest } = await scene();
    const cluster = await foreignCluster(box, network, venv.python);
    const ports = { HCCL_HOST_SOCKET_PORT_RANGE: '21000-21100' };
    const join = (overrides: string) =>
      smokeTest(['--ray-address', '127.0.0.1:6379', '--overrides', overrides], box, {
        env: { ...cluster.env, ...ports },
      }).finished;

    const passed = await join(TWO_NPUS);
    expect(passed.outputs, passed.stderr).toMatchObject({ verdict: 'rehearsed', metrics: { ranks: 2 } });
    expect(rankFacts(box, 1).env).toMatchObject(ports);
    const idle = await join(`${TWO_NPUS} fault=idle-rank`);
    expect(idle.outputs.error.message).toContain('No step was proven by rank 1 of 2');
    expect(await cluster.answers()).toBe(true);
    await cluster.stop();
  });
});
