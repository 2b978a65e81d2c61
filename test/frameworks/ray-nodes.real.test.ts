import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { REPOSITORY, sandbox } from '../support/cli.ts';
import { expectNothingLeft } from '../support/isolated-network.ts';
import { canIsolateNetwork, canMountPrivately, withPrivateMounts } from '../support/namespaces.ts';
import { TEST_CACHE } from '../support/python.ts';
import { foreignCluster, scene, TWO_NODES, TWO_NPUS } from './ray-scene.ts';
import { rankFacts } from './stand-in.ts';
import { LONG } from './support.ts';

/** A /tmp of its own, holding only these folders of the real one. */
function withOwnTmp(...kept: string[]) {
  const binds = kept
    .filter((path) => path.startsWith('/tmp/'))
    .map((path) => `mkdir -p '${path}'; mount --bind '/mnt${path.slice(4)}' '${path}'`);
  return withPrivateMounts('mount --rbind /tmp /mnt', 'mount -t tmpfs none /tmp', ...binds);
}

describe.skipIf(!canIsolateNetwork)('Ray', LONG, () => {
  it.skipIf(!canMountPrivately)(
    'proves a step on two nodes that share no disk, beside a cluster that it leaves alone',
    async () => {
      const { box, venv, network, smokeTest } = await scene();
      const neighbour = await foreignCluster(box, network, venv.python);
      const neighbours = network.processes().map(({ pid }) => pid);
      const other = sandbox();
      other.write('home/ray_bootstrap_config.yaml', 'provider:\n  type: local\n');
      box.write('home/.cache/huggingface/token', '');
      box.write('work/dataset/sums.json', 'raw prompts');
      const args = [...TWO_NODES, '--overrides', TWO_NPUS, '--preprocess', 'sums'];
      const worker = smokeTest([...args, '--node-rank', '1'], other, {
        wrapper: withOwnTmp(other.root, box.work, REPOSITORY, TEST_CACHE),
      });
      // A cluster that the environment points at is still not ours to use.
      const ambient = {
        RAY_ADDRESS: '127.0.0.1:6379',
        ASCEND_RT_VISIBLE_DEVICES: '5,6',
        ASCEND_PROCESS_LOG_PATH: box.folder('cann-logs'),
      };
      const head = await smokeTest([...args, '--node-rank', '0'], box, { env: ambient }).finished;

      expect(head.outputs.verdict, head.stderr).toBe('rehearsed');
      expect(head.stderr).toContain('on 2 ranks across 2 nodes');
      expect((await worker.finished).outputs).toMatchObject({ verdict: 'rehearsed', metrics: { ranks: 2 } });
      const ranks = [rankFacts(box, 0), rankFacts(box, 1)];
      expect(ranks.map(({ prompts }) => prompts)).toEqual(['raw prompts', 'raw prompts']);
      for (const { home, env } of ranks) {
        expect(home['ray_bootstrap_config.yaml'], 'a file of its own, not a link').toBe(false);
        expect(env.RAY_USAGE_STATS_ENABLED).toBe('0');
        expect(existsSync(env.RAY_TMPDIR)).toBe(false);
        expect(existsSync(join(JSON.parse(env.ASCEND_CI_WITNESS).folder, '..'))).toBe(false);
      }
      const onHead = ranks.find(({ env }) => env.HOME.startsWith(box.root));
      expect(readdirSync(join(onHead.env.HOME, '.cache/huggingface'))).toEqual(['token']);
      expect(onHead.env.ASCEND_PROCESS_LOG_PATH, 'where diagnose looks').toBe(ambient.ASCEND_PROCESS_LOG_PATH);
      expect(onHead.nodeEnv, 'no more cards than Ray offers').toContain('ASCEND_RT_VISIBLE_DEVICES=5');
      expect(onHead.job, 'the second job of a cluster, moved on by the first card').toBe('07000000');
      await expectNothingLeft(network, neighbours);
      expect(await neighbour.answers()).toBe(true);
      await neighbour.stop();
    },
  );
});
