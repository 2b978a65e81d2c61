import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { formatBytes } from '../../src/system/text/units.ts';
import { sum } from '../../src/train/witness/records.ts';
import { defaultTorchVenv } from '../../test/support/cpu-torch.ts';
import { ASCEND_CI, type Case, formatSeconds, type Measurement, timed } from './harness.ts';
import { costsInTurns } from './turns.ts';

const SCRIPT = fileURLToPath(new URL('witness_steps.py', import.meta.url));
const PPO_SCRIPT = fileURLToPath(new URL('witness_ppo.py', import.meta.url));
/** Other work on the host moves even processor time by more than the witness adds, so one run tells little. */
const RUNS = 5;

const witnessedIn = (venv: string) => [...ASCEND_CI, 'smoke-test', '--device=cpu', `--venv=${venv}`, '--until=exit'];

type Cost = Record<'seconds' | 'peakBytes' | 'weightBytes', number>;

function addedShare(title: string, ours: string, bare: string, share: number, of: string, most = 0.1): Measurement {
  const result = `${share < 0 ? '' : '+'}${(100 * share).toFixed(1)}% of ${of}`;
  return { title, ours, baseline: `${bare} (bare)`, result, target: `at most ${100 * most}%`, isMet: share <= most };
}

async function measureIn(dtype: string, scratch: string): Promise<Measurement[]> {
  const { folder, python } = await defaultTorchVenv();
  // With glibc's moving threshold, freed tensors stay resident by chance, and the peak varies by more than we add.
  const env = { OMP_NUM_THREADS: '1', MALLOC_MMAP_THRESHOLD_: '131072', RUNNER_TEMP: scratch };
  const costOf = async (name: string, ...prefix: string[]): Promise<Cost> => {
    const file = join(scratch, `${name}.json`);
    await timed([...prefix, python, SCRIPT, file, dtype], { cwd: scratch, env });
    return JSON.parse(readFileSync(file, 'utf8'));
  };
  const [bare, ours]: [Cost[], Cost[]] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    bare.push(await costOf('bare'));
    ours.push(await costOf('ours', ...witnessedIn(folder), '--'));
  }
  const least = (name: keyof Cost) => [ours, bare].map((costs) => Math.min(...costs.map((cost) => cost[name])));
  const [[seconds = 0, bareSeconds = 0], [peak = 0, barePeak = 0], [weights = 0]] = [
    least('seconds'),
    least('peakBytes'),
    least('weightBytes'),
  ];
  const title = `A witnessed step of 50 million weights in ${dtype}`;
  return [
    addedShare(
      `${title}: time`,
      formatSeconds(seconds),
      formatSeconds(bareSeconds),
      seconds / bareSeconds - 1,
      'the step',
      0.05,
    ),
    addedShare(
      `${title}: memory`,
      formatBytes(peak),
      formatBytes(barePeak),
      (peak - barePeak) / weights,
      'the weights',
    ),
  ];
}

const [PPO_ROUNDS, STEPS_IN_PPO_ROUND] = [100, 16];

async function measurePpo(scratch: string): Promise<Measurement[]> {
  const { folder, python } = await defaultTorchVenv('gymnasium');
  const socket = join(scratch, 'turns');
  const program = (name: string, ...prefix: string[]) => {
    const env = { OMP_NUM_THREADS: '1', RUNNER_TEMP: scratch, ASCEND_CI_JOB_FOLDER: join(scratch, name) };
    return () => timed([...prefix, python, PPO_SCRIPT, socket], { cwd: scratch, env });
  };
  const [bare, usual, traced]: [number[][], number[][], number[][]] = [[], [], []];
  for (let run = 0; run < RUNS; run++) {
    const costs = await costsInTurns(socket, PPO_ROUNDS, [
      program('bare'),
      program('usual', ...witnessedIn(folder), '--'),
      program('traced', ...witnessedIn(folder), '--steps=1000', '--'),
    ]);
    for (const [index, runs] of [bare, usual, traced].entries()) runs.push(costs[index] ?? []);
  }
  const cost = (runs: number[][], first: number, last: number) => {
    const within = runs.flatMap((rounds) =>
      rounds.slice(Math.ceil(first / STEPS_IN_PPO_ROUND), last / STEPS_IN_PPO_ROUND),
    );
    return sum(within) / within.length;
  };
  const shown = (seconds: number) => `${(1000 * seconds).toFixed(2)} ms`;
  const added = (title: string, runs: number[][], first: number, last: number) => {
    const [ours, theirs] = [cost(runs, first, last), cost(bare, first, last)];
    return addedShare(title, shown(ours), shown(theirs), ours / theirs - 1, 'the step');
  };
  const [early, late] = [cost(traced, 16, 250), cost(traced, 750, 1000)];
  return [
    added('A witnessed step of a tiny PPO, past step 1,000', usual, 1000, 1600),
    added('The same in steps 101 to 1,000, which are kept for a resume', usual, 100, 1000),
    added('The same in the steps that a baseline holds', traced, 16, 1000),
    {
      title: '`steps: 1000`: one of the last 250 of those steps',
      ours: shown(late),
      baseline: `${shown(early)} (the first 250)`,
      result: `${(late / early).toFixed(2)} times`,
      target: 'at most 1.05 times',
      isMet: late <= 1.05 * early,
    },
  ];
}

export const WITNESS_CASES: readonly Case[] = [
  { name: 'witness', measure: (scratch) => measureIn('float32', scratch) },
  { name: 'witness-bfloat16', measure: (scratch) => measureIn('bfloat16', scratch) },
  { name: 'witness-ppo', measure: measurePpo },
];
