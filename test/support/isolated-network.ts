import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { expect } from 'vitest';
import { isAlive, type Sandbox, waitFor } from './cli.ts';
import { LOOPBACK_ONLY } from './namespaces.ts';

/**
 * A network of the sandbox's own, with nothing but loopback, and a HOME that keeps any Ray started there from looking
 * for a cloud. Commands run with the returned options share it.
 */
export async function isolatedNetwork(box: Sandbox) {
  box.write('home/ray_bootstrap_config.yaml', 'provider:\n  type: local\n');
  const holder = box.start('sh', ['-c', 'echo ready; exec sleep 7200'], { wrapper: LOOPBACK_ONLY });
  await waitFor('the network namespace', () => holder.output().includes('ready'));
  return {
    wrapper: ['nsenter', `--net=/proc/${holder.child.pid}/ns/net`],
    env: { GLOO_SOCKET_IFNAME: 'lo', HF_HUB_OFFLINE: '1', RAY_USAGE_STATS_ENABLED: '0' },
    close: () => holder.child.kill(),
    /** The command lines of all that runs in it. */
    processes() {
      const inode = (pid: string | number) => readlinkSync(`/proc/${pid}/ns/net`);
      return readdirSync('/proc').flatMap((pid) => {
        try {
          const isInside =
            Number(pid) !== holder.child.pid && isAlive(Number(pid)) && inode(pid) === inode(Number(holder.child.pid));
          return isInside
            ? [{ pid: Number(pid), command: readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ') }]
            : [];
        } catch {
          return [];
        }
      });
    },
  };
}

export type Network = Awaited<ReturnType<typeof isolatedNetwork>>;

export async function expectNothingLeft(network: Network, spared: readonly number[] = []) {
  const left = () => network.processes().filter(({ pid }) => !spared.includes(pid));
  await waitFor('every process to end', () => left().length === 0, 30_000).catch(() => {});
  expect(left()).toEqual([]);
}
