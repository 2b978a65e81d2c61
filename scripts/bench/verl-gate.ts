import { join } from 'node:path';
import { formatBytes } from '../../src/system/text/units.ts';
import { REPOSITORY, Sandbox } from '../../test/support/cli.ts';
import { verlHost } from '../../test/support/verl-host.ts';
import { type Case, DIST, formatSeconds, type Measurement, timed } from './harness.ts';
import { type Usage, usageDuring } from './usage.ts';

/** The last release that left verl's pools and vLLM's cache at their own sizes. */
const RELEASE = '7c55a75';
const MOST = 0.5;

async function builtRelease(scratch: string): Promise<string> {
  const archive = join(scratch, 'release.tar');
  await timed(['git', 'archive', `--output=${archive}`, RELEASE, 'dist'], { cwd: REPOSITORY });
  await timed(['tar', '-xf', archive], { cwd: scratch });
  return join(scratch, 'dist');
}

function compare(title: string, ours: Usage, release: Usage): Measurement[] {
  const row = (what: string, field: keyof Usage, format: (value: number) => string) => ({
    title: `${title}: ${what}`,
    ours: format(ours[field]),
    baseline: `${format(release[field])} (release ${RELEASE})`,
    result: (ours[field] / release[field]).toFixed(2),
    target: `at most ${MOST.toFixed(2)}`,
    isMet: ours[field] / release[field] <= MOST,
  });
  return [row('peak memory', 'peakBytes', formatBytes), row('CPU time', 'cpuSeconds', formatSeconds)];
}

const verlGate: Case = {
  name: 'gate-verl',
  async measure(scratch) {
    const box = new Sandbox();
    try {
      const release = await builtRelease(scratch);
      const { venv, model, network } = await verlHost({ box });
      const step = async (dist: string) => {
        const args = [
          join(dist, 'cli.mjs'),
          'smoke-test',
          '--framework=verl',
          `--venv=${venv.folder}`,
          `--model=${model}`,
        ];
        const env = { ...box.env, ...network.env };
        const run = timed([...network.wrapper, process.execPath, ...args], { cwd: box.work, env });
        const usage = await usageDuring(run, () => network.processes().map(({ pid }) => pid));
        console.error(`${dist}: ${formatSeconds(usage.cpuSeconds)} of CPU, ${formatBytes(usage.peakBytes)}`);
        return usage;
      };
      // The two keep their caches in different places. Ours goes first, and so writes the byte code that the venv lacks.
      const first = compare("A verl step, a host's first", await step(DIST), await step(release));
      return [...compare('A verl step on a warm host', await step(DIST), await step(release)), ...first];
    } finally {
      await box.remove();
    }
  },
};

export const VERL_GATE_CASES: readonly Case[] = [verlGate];
