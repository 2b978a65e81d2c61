import { readFileSync } from 'node:fs';
import { ifPossible } from '../../src/system/files.ts';

const SAMPLE_MS = 250;
/** Reading a process's memory walks its page tables, so that is done less often. */
const SAMPLES_PER_MEMORY_READING = 4;
const TICKS_PER_SECOND = 100;

export interface Usage {
  readonly cpuSeconds: number;
  /** The most that all processes held at one time. A page that several share counts once. */
  readonly peakBytes: number;
}

const readProc = (pid: number, file: string) => ifPossible(() => readFileSync(`/proc/${pid}/${file}`, 'utf8'));

function proportionalBytes(pid: number): number {
  return 1024 * Number(/^Pss: +(\d+)/m.exec(readProc(pid, 'smaps_rollup') ?? '')?.[1] ?? 0);
}

/** Samples the processes while `work` runs. Ray does not wait for its workers, so no parent's account has their time. */
export async function usageDuring(work: Promise<unknown>, listProcesses: () => number[]): Promise<Usage> {
  const ticks = new Map<number, number>();
  let [peakBytes, samples] = [0, 0];
  const timer = setInterval(() => {
    const pids = listProcesses();
    for (const pid of pids) {
      const [user, system] = readProc(pid, 'stat')?.replace(/.*\) /s, '').split(' ').slice(11, 13) ?? [];
      if (system !== undefined) ticks.set(pid, Number(user) + Number(system));
    }
    if (samples++ % SAMPLES_PER_MEMORY_READING === 0) peakBytes = Math.max(peakBytes, sum(pids.map(proportionalBytes)));
  }, SAMPLE_MS);
  await work.finally(() => clearInterval(timer));
  return { cpuSeconds: sum([...ticks.values()]) / TICKS_PER_SECOND, peakBytes };
}

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);
