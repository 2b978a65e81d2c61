import { freePort } from '../../src/system/ports.ts';
import { sandbox } from '../support/cli.ts';
import { startRehearsal } from './support.ts';

export const IDLE = ['--command', 'echo "is process $$"; exec sleep 600'];

/** Each node has a sandbox of its own, so they share no job folder. */
export async function cluster(nodes = 2) {
  const port = await freePort();
  const address = `127.0.0.1:${port}`;
  const start = (rank: number, args: readonly string[], env = {}) =>
    startRehearsal(sandbox(), ['--nodes', `${nodes}`, '--node-rank', `${rank}`, '--master-address', address, ...args], {
      env,
    });
  return { port, address, start };
}
