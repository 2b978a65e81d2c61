import type { LegResult } from '../report/model.ts';
import { shortened } from '../report/untrusted.ts';
import { splitPathList } from '../system/files.ts';
import type { Job } from '../system/job/job.ts';
import type { ErrorRecord } from '../system/job/record.ts';
import { COMMIT, changesBetween, isPackage, type Setup, shownName } from './changes.ts';
import type { CheckoutCopy } from './checkout-copy.ts';
import { FROM_CHECKOUT } from './recorded-leg.ts';
import { argumentsOf, type LocalStep } from './replay-step.ts';
import type { Restored, SetupRestorer } from './setup-restorer.ts';
import type { Trial, TrialResult } from './trial-runner.ts';

export interface TrialSite {
  readonly job: Job;
  readonly restorer: SetupRestorer;
  readonly checkout: CheckoutCopy;
  readonly step: LocalStep;
  readonly ends: Readonly<Record<'good' | 'bad', Setup>>;
  readonly failure: LegResult;
  /** The requirements that the ends themselves leave unmet, as Ascend stacks always do. Undefined while they are run. */
  readonly toleratedNeeds: ReadonlySet<string> | undefined;
}

/** Builds the trial's setup and replays the step in it. */
export async function runTrial(
  site: TrialSite,
  { setup, between }: Trial,
): Promise<TrialResult & { restored: Restored }> {
  const { job, restorer, checkout, step, ends, toleratedNeeds } = site;
  const commit = setup[COMMIT];
  if (commit) await checkout.moveTo(commit);
  const restored = await restorer.restore(setup);
  const skip = (reason: string) => ({ verdict: 'skip', reason, ran: false, restored }) as const;

  // What both ends lack cannot be what tells them apart.
  const changed = new Set(changesBetween(ends.good, ends.bad).map(({ name }) => name));
  for (const [name, why] of restored.unrestored) {
    const text = `${shownName(name)} ${setup[name]} cannot be restored: ${why}`;
    if (changed.has(name) || setup[name] === FROM_CHECKOUT) return skip(text);
    restored.packages.warnInFirstTrial(text);
  }
  const moved =
    between && isPackage(between) ? await restored.packages.satisfy(between, `${setup[between]}`) : undefined;
  const unmet = toleratedNeeds && restored.packages.unmet().find((line) => !toleratedNeeds.has(line));
  if (unmet) return skip(`${unmet} at another version.`);

  const inCopy = (path: string) => `${path}/`.replace(`${checkout.original}/`, `${checkout.folder}/`).slice(0, -1);
  const env = {
    GITHUB_WORKSPACE: checkout.folder,
    PYTHONPATH: splitPathList(job.env.PYTHONPATH).map(inCopy).join(':') || undefined,
    VIRTUAL_ENV: restored.packages.installer.python.prefix,
  };
  const args = argumentsOf(step, env.VIRTUAL_ENV);
  const { error, suspects } = await checkout.leavingNoFiles(() =>
    restorer.run(setup, { args, cwd: step.cwd, env, quiet: true }),
  );
  if (!error) return { verdict: 'good', ran: true, moved, restored };
  return {
    verdict: isUnrelatedFailure(error, site.failure) ? 'skip' : 'bad',
    ran: true,
    reason: `${shortened(error.message.replaceAll('\n', ' '), 400)} (${error.cause}; log: ${error.log})`,
    signature: `${error.cause} ${suspects?.[0] ?? ''}`,
    suspects,
    moved,
    restored,
  };
}

/** Whether a trial's failure says nothing about its setup. A hang or a lost peer counts only where that is how the leg failed. */
function isUnrelatedFailure({ cause, blame, retry }: ErrorRecord, failure: LegResult): boolean {
  return blame === 'runner' || ((retry || ['timeout', 'bad-input'].includes(cause)) && cause !== failure.cause);
}
