import {
  type Change,
  type ChangeGroup,
  changesBetween,
  type Setup,
  shownName,
  withChanges,
  withNeeds,
} from './changes.ts';
import { Inconclusive, type Trial, type TrialRunner, type TrialVerdict } from './trial-runner.ts';

export interface Search {
  readonly good: Setup;
  /** With all of them the leg fails, and with none it passes. Both have been run. */
  readonly groups: readonly ChangeGroup[];
  readonly runner: TrialRunner;
  /** The releases or commits strictly between the two ends, from good to bad. */
  releasesBetween(change: Change): Promise<readonly string[]>;
}

export interface Culprits {
  /** Each list breaks the leg by itself, and needs all its changes to do so. */
  readonly sets: readonly (readonly Change[])[];
  /** What to hold back in the bad setup. With this, the leg has passed. */
  readonly heldBack: readonly Change[];
}

/** The runs that 32 changes take: two ends, five halvings, the culprit alone, and the bad end without it. */
const USUAL_RUNS = 9;

/** A result that the search relied on did not repeat. */
class Contradiction extends Error {}

export async function findCulprits(search: Search): Promise<Culprits> {
  // Each contradiction turns one trial into a skip, and `TrialRunner` gives up after a few.
  for (let contradictions = 0; contradictions < 4; contradictions++) {
    try {
      return await searchOnce(search);
    } catch (error) {
      if (!(error instanceof Contradiction)) throw error;
    }
  }
  throw new Inconclusive('The leg is flaky: its results did not repeat.');
}

async function searchOnce(search: Search): Promise<Culprits> {
  const { runner, groups } = search;
  const trialOf = (applied: readonly ChangeGroup[]): Trial => ({ setup: withChanges(search.good, applied) });
  if ((await runner.of(trialOf(groups))) !== 'bad' || (await runner.of(trialOf([]))) !== 'good') {
    throw new Inconclusive('The leg is flaky: one of the two ends both passed and failed.');
  }
  const sets: Change[][] = [];
  for (let pool = groups; ; ) {
    const { culprit, partners, failing } = await smallestSet(pool, trialOf, runner);
    // One of a pair is enough to hold back.
    const rest = pool.filter((group) => group !== culprit && !group.needs.includes(culprit));
    // Narrowed among the night's other changes, its last good release also tests whether holding it back is enough.
    const amongOthers = await narrow(search, culprit, trialOf(rest), trialOf([...rest, culprit]));
    const withoutCulprit = await runner.of(amongOthers.lastGood);
    if (withoutCulprit === 'skip') {
      const last = runner.resultOf(amongOthers.lastGood);
      const reason = last?.verdict === 'skip' ? last.reason : 'it is flaky, and both passed and failed.';
      throw new Inconclusive(`${namesOf([culprit])} is likely, but the leg cannot be judged without it: ${reason}`);
    }
    const set = withNeeds([...partners, culprit]);
    const byItself = (group: ChangeGroup) =>
      narrow(
        search,
        group,
        trialOf(set.filter((other) => other !== group && !other.needs.includes(group))),
        trialOf(set),
      );
    const narrowed = [withoutCulprit === 'good' ? amongOthers : await byItself(culprit)];
    for (const partner of partners) narrowed.push(await byItself(partner));
    sets.push(narrowed.flatMap(({ changes }) => changes));
    if (withoutCulprit === 'bad') {
      // Something else breaks the leg too, unless chance did.
      if (!(await runner.holds(amongOthers.lastGood)) || !(await runner.holds(failing))) throw new Contradiction();
      pool = rest;
      continue;
    }

    const wasPlain = sets.flat().length === amongOthers.changes.length && runner.flakyTrials === 0;
    // A search that was short, or met something odd, repeats the two results that its answer rests on.
    for (const trial of [amongOthers.lastGood, failing]) {
      if ((runner.runs < USUAL_RUNS || !wasPlain) && !(await runner.holds(trial))) throw new Contradiction();
    }
    return { sets, heldBack: changesBetween(installedIn(amongOthers.lastGood, runner), trialOf(groups).setup) };
  }
}

/** The first group of the list that breaks the leg, and the earlier ones without which it does not. */
async function smallestSet(
  pool: readonly ChangeGroup[],
  trialOf: (applied: readonly ChangeGroup[]) => Trial,
  runner: TrialRunner,
): Promise<{ culprit: ChangeGroup; partners: ChangeGroup[]; failing: Trial }> {
  const found: ChangeGroup[] = [];
  const done = (last: ChangeGroup, failing: Trial) => {
    const [culprit = last, ...partners] = [...found, last];
    return { culprit, partners, failing };
  };
  for (let candidates = pool; ; ) {
    const base = withNeeds(found);
    const rest = candidates.filter((group) => !base.includes(group));
    const upTo = (count: number) => trialOf([...base, ...rest.slice(0, count)]);
    const suspects = rest.findLastIndex(({ isSuspect }) => isSuspect) + 1;
    const [passes, fails] = await boundary(rest.length, (count) => runner.of(upTo(count)), suspects);
    const alone = (group: ChangeGroup) => trialOf(withNeeds([...found, group]));
    const undecided = rest.slice(passes, fails);
    for (const group of undecided) if ((await runner.of(alone(group))) === 'bad') return done(group, alone(group));

    const [group] = undecided;
    if (!group || undecided.length > 1) {
      throw new Inconclusive(`The culprit is among ${namesOf(undecided)}, but the setups between had to be skipped.`);
    }
    // A flaky run looks just like a pair.
    if (!(await runner.holds(upTo(fails))) || !(await runner.holds(upTo(passes)))) throw new Contradiction();
    if (!(await runner.holds(alone(group)))) return done(group, upTo(fails));
    found.push(group);
    candidates = rest.slice(0, passes);
  }
}

/** Finds the group's first bad release. `good` and `bad` differ by that group, and by those that need it. */
async function narrow({ runner, releasesBetween }: Search, { leader, changes }: ChangeGroup, good: Trial, bad: Trial) {
  const releases = leader ? await releasesBetween(leader) : [];
  const at = (index: number): Trial => {
    const release = releases[index - 1];
    if (!leader || release === undefined) return index === 0 ? good : bad;
    return { setup: { ...bad.setup, [leader.name]: release }, between: leader.name };
  };
  const [passes, fails] = await boundary(releases.length + 1, (index) => runner.of(at(index)));
  const narrowed = changesBetween(installedIn(at(passes), runner), installedIn(at(fails), runner));
  return { lastGood: at(passes), changes: narrowed.filter(({ name }) => changes.some((own) => own.name === name)) };
}

/**
 * The last index known to pass and the first known to fail, where 0 passes and `last` fails. They are neighbours unless
 * all between were skipped. Up to `likely`, it probes as early as it can without adding a run to the worst case.
 */
async function boundary(last: number, verdictAt: (index: number) => Promise<TrialVerdict>, likely = 0) {
  let [passes, fails] = [0, last];
  const skipped = new Set<number>();
  for (;;) {
    const size = fails - passes;
    const open = Array.from({ length: size - 1 }, (_, offset) => passes + 1 + offset).filter((at) => !skipped.has(at));
    const half = 2 ** (Math.ceil(Math.log2(size)) - 1);
    const isLikely = likely > passes && likely < fails;
    const aim = passes + (isLikely ? Math.min(Math.max(size - half, likely - passes), half) : size / 2);
    const [index] = open.sort((a, b) => Math.abs(a - aim) - Math.abs(b - aim));
    if (index === undefined) return [passes, fails] as const;
    const verdict = await verdictAt(index);
    if (verdict === 'good') passes = index;
    else if (verdict === 'bad') fails = index;
    else skipped.add(index);
  }
}

function installedIn(trial: Trial, runner: TrialRunner): Setup {
  return { ...trial.setup, ...runner.resultOf(trial)?.moved };
}

function namesOf(groups: readonly ChangeGroup[]): string {
  return groups.flatMap(({ changes }) => changes.map(({ name }) => shownName(name))).join(', ');
}
