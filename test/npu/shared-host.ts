import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type RunOptions, sandbox, waitFor } from '../support/cli.ts';
import { replayingSmi, type SimulatedHost, smiTable } from '../support/npu-smi.ts';

/** Reports its lease in `$1.started`, then runs until that file is deleted, at the latest with the sandbox. */
const HOLD = `env > "$1.draft"; echo "PID=$$" >> "$1.draft"; mv "$1.draft" "$1.started"
while [ -e "$1.started" ]; do sleep 0.2; done`;

/** A host whose jobs share a replaying npu-smi and a lock folder. */
export function sharedHost(host: SimulatedHost) {
  const box = sandbox();
  const smi = replayingSmi(box.bin, smiTable(host));
  const locks = join(box.folder('locks'), 'npu');
  box.env.ASCEND_CI_LOCK_DIR = locks;

  function startJob(name: string, count: number, options: RunOptions & { flags?: string[] } = {}) {
    const file = join(box.work, name);
    const flags = ['--device-count', String(count), ...(options.flags ?? [])];
    const running = box.startCli(['reserve-npu', ...flags, '--', 'sh', '-c', HOLD, 'sh', file], options);
    const hasStarted = () => existsSync(`${file}.started`);
    return {
      ...running,
      hasStarted,
      /** The environment that its command got. */
      async started() {
        await waitFor(`${name} to start`, () => hasStarted() || running.child.exitCode !== null);
        if (!hasStarted()) throw new Error(running.output());
        const lines = readFileSync(`${file}.started`, 'utf8').split('\n');
        return Object.fromEntries(lines.map((line) => line.split('=')));
      },
      queued: () => waitFor(`${name} to queue`, () => running.output().includes('Waiting for')),
      stop() {
        rmSync(`${file}.started`);
        return running.finished;
      },
    };
  }

  /** Asks for devices without waiting for them, and ends at once. */
  const attempt = (count: number, options?: RunOptions) =>
    box.cli(['reserve-npu', '--device-count', String(count), '--timeout-minutes', '0.001', '--', 'true'], options);

  const claims = () => readdirSync(locks).filter((name) => name.endsWith('.claim'));
  return { box, smi, locks, startJob, attempt, claims };
}
