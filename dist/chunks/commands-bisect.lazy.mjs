import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  Backup,
  CANN,
  COMMIT,
  FROM_CHECKOUT,
  PYTHON,
  REBUILD_INPUTS,
  REPLAYABLE_INPUTS,
  SetupRestorer,
  argumentsOf,
  changesBetween,
  compareStates,
  copyEntry,
  copyOver,
  failedSteps,
  gitRequirementOf,
  gitSourceOf,
  groupChanges,
  isInstall,
  isPackage,
  isRealFolder,
  keyOf,
  moveFoldersInFiles,
  movedTo,
  nightOf,
  readAttempt,
  readReportedLeg,
  replayOf,
  replayable,
  setupOf,
  shownName,
  spellingsOf,
  stateOf,
  withChanges,
  withNeeds
} from "./bisect.mjs";
import {
  COMMIT_ID,
  compare,
  decisiveLeg,
  historyAfter,
  legVersionsOf,
  nameOf,
  suspectsOf
} from "./report.mjs";
import "./stack-matrix-names.mjs";
import {
  safeIds
} from "./saxes.mjs";
import {
  shortened,
  textOf
} from "./report-untrusted.mjs";
import "./commands-run.mjs";
import {
  countResults,
  packResults,
  unpackResults,
  worseOf
} from "./report-test-results.mjs";
import "./system-text-file-name.mjs";
import "./train+train-baseline.mjs";
import "./train-baseline+train-nodes.mjs";
import "./train-shell-line.mjs";
import "./frameworks-registry.mjs";
import "./npu-lease-ports.mjs";
import "./commands+pip-projects.mjs";
import "./train-torchrun.mjs";
import "./frameworks-built-in-expected-loss.mjs";
import "./system-text+train-witness.mjs";
import "./train-nodes.mjs";
import "./npu.mjs";
import "./train-required.mjs";
import "./train+train-witness.mjs";
import "./system-ports.mjs";
import {
  checkoutAt
} from "./report-provenance.mjs";
import "./pip-installers+torch.mjs";
import {
  checkOut,
  gitEnvironment,
  listSome
} from "./git.mjs";
import "./python+python-reuse.mjs";
import "./python-index-login.mjs";
import "./stack-file.mjs";
import "./system-job-outcome.mjs";
import "./npu-visible-devices.mjs";
import "./pip-installers-install-failure.mjs";
import "./pip-indexes.mjs";
import "./python.mjs";
import "./system-programs.mjs";
import "./stack-resolver.mjs";
import "./system-certificates.mjs";
import "./stack-cann-python-needs.mjs";
import "./picomatch.mjs";
import "./python-project-files-alternatives.mjs";
import "./valibot.mjs";
import "./python-project-files.mjs";
import "./python+python-project-files.mjs";
import "./yaml.mjs";
import {
  parseRequirements
} from "./python-requirement.mjs";
import "./exodus-bytes.mjs";
import "./stack-tables.mjs";
import {
  compareWheels,
  isPrerelease,
  parseWheelVersion
} from "./renovatebot-pep440.mjs";
import "./stack-versions-cann-request.mjs";
import "./semver.mjs";
import {
  bundlePath,
  codeBlock,
  defineCommand,
  escapeMarkdown,
  path,
  payloadPath,
  text,
  timeoutMinutes
} from "./core.mjs";
import {
  probe,
  resultOrFailure,
  withOwnFolder
} from "./cann+system-job.mjs";
import {
  BadInput,
  Failure,
  GIB,
  MIB,
  MINUTE,
  SECOND,
  asFailure,
  cacheFolder,
  createFolder,
  errorCode,
  ifPossible,
  isFile,
  isFolder,
  isTimeout,
  isWithin,
  listFolder,
  maskCredentials,
  maskedJson,
  mayAccess,
  readJsonIfPresent,
  readTextIfPresent,
  realPathIfPresent,
  removeTree,
  shellQuoted,
  shownCommand,
  storeFolder,
  walkTree,
  writeAtomically
} from "./system-store+system-text.mjs";
import "./bundler-runtime.mjs";

// src/commands/bisect.ts
import { join as join9 } from "node:path";

// src/bisect/bisect.ts
import { join as join8 } from "node:path";

// src/bisect/failed-install.ts
function installEnds(good, bad) {
  const lastGood = setupOf(good);
  const tonight = { ...only(lastGood, (name) => !isPackage(name)), ...setupOf(bad), ...legVersionsOf(bad) };
  const isAsked = (name) => Object.hasOwn(legVersionsOf(bad), name);
  const earlier = only(lastGood, (name) => Object.hasOwn(tonight, name));
  return { good: { ...only(tonight, isAsked), ...earlier }, bad: tonight };
}
function heldAtLastGood(setup, good) {
  const isFromIndex = (name) => isPackage(name) && name !== "pip" && !good.replay.sources[name];
  return { ...only(setupOf(good), isFromIndex), ...setup };
}
function splitForInstall(setup, bad, legs) {
  const asked = legVersionsOf(bad);
  const isAsked = (name) => Object.hasOwn(asked, name);
  const isBefore = (name) => !isAsked(name) && (!isPackage(name) || Object.hasOwn(bad.packages, name));
  const chosen = Object.entries(only(setup, isAsked)).flatMap(
    ([name, value]) => value === FROM_CHECKOUT ? [] : [[name, COMMIT_ID.test(value) ? gitRequirementOf(legs, name, value) : `==${value}`]]
  );
  const held = Object.entries(only(setup, (name) => !isAsked(name) && !isBefore(name)));
  return {
    before: only(setup, isBefore),
    legPackages: { ...bad.replay.legPackages, ...Object.fromEntries(chosen) },
    constraints: held.map(([name, version]) => `${name}==${version}`)
  };
}
function only(setup, isKept) {
  return Object.fromEntries(Object.entries(setup).filter(([name]) => isKept(name)));
}

// src/bisect/trial-runner.ts
var Inconclusive = class extends Failure {
  constructor(message, fix = "Run bisect on the leg's runner and image, with its variables.") {
    super(message, { cause: "bisect-inconclusive", fix });
  }
};
var Flaky = class extends Inconclusive {
  constructor(message) {
    super(message, "No pin will help. Make it steady, or have the test runner retry it.");
  }
};
var MOST_OUTVOTED = 2;
var MOST_RUNNER_FAULTS = 5;
var TrialRunner = class {
  /** `run` is told how many results the trial has had. */
  constructor(run) {
    this.run = run;
  }
  run;
  #results = /* @__PURE__ */ new Map();
  /** The results that went against their own setup's verdict. */
  get outvoted() {
    return [...this.#results.values()].reduce((sum, results) => sum + Math.min(...votesIn(results)), 0);
  }
  /** The trial's last result that agrees with its verdict. */
  resultOf(trial) {
    const results = this.#resultsOf(trial);
    return results.findLast(({ verdict }) => verdict === verdictOf(results));
  }
  async of(trial) {
    while (this.#isInDoubt(trial)) await this.#again(trial);
    return verdictOf(this.#resultsOf(trial));
  }
  /** Whether one more run gives this verdict. A runner's fault does not count as a run. */
  async repeats(trial, expected) {
    for (; ; ) {
      const { verdict, ran, reason } = await this.#again(trial);
      if (!ran) throw new Inconclusive(`A setup that the answer rests on cannot be run: ${reason}`);
      if (verdict !== "skip") return verdict === expected;
    }
  }
  async #again(trial) {
    const results = this.#resultsOf(trial);
    const result = await this.run(trial, results.length);
    this.#results.set(keyOf(trial.setup), [...results, result]);
    if (this.outvoted > MOST_OUTVOTED)
      throw new Flaky("It is flaky: with the same versions it both passed and failed.");
    const unjudged = this.#all().filter(({ verdict, ran }) => ran && verdict === "skip");
    if (unjudged.length > MOST_RUNNER_FAULTS)
      throw new Inconclusive(`${unjudged.length} runs could not be judged. The last: ${result.reason}`);
    return result;
  }
  #isInDoubt(trial) {
    const results = this.#resultsOf(trial);
    const [good, bad] = votesIn(results);
    if (results.some(({ ran }) => !ran)) return false;
    if (good > 0 && bad > 0) return Math.abs(good - bad) < 2;
    if (results.length - good - bad > 1) return false;
    const firstFailure = (among) => among.find(({ verdict }) => verdict === "bad");
    const isAnotherFailure = bad > 0 && firstFailure(results)?.signature !== firstFailure(this.#all())?.signature;
    return good + bad < (isAnotherFailure ? 2 : 1);
  }
  #resultsOf({ setup }) {
    return this.#results.get(keyOf(setup)) ?? [];
  }
  #all() {
    return [...this.#results.values()].flat();
  }
};
function votesIn(results) {
  const count = (wanted) => results.filter(({ verdict }) => verdict === wanted).length;
  return [count("good"), count("bad")];
}
function verdictOf(results) {
  const [good, bad] = votesIn(results);
  return good === bad ? "skip" : good > bad ? "good" : "bad";
}

// src/bisect/search.ts
var CONFIRMING_ROUNDS = 6;
var RUNS_ALONE = 6;
var Contradiction = class extends Error {
};
async function findWrongEnd(runner, ends, isSecondTry = false) {
  for (const end of ["bad", "good"]) {
    const trial = { setup: ends[end] };
    const verdict = await runner.of(trial);
    const { reason = "", wasPartial } = runner.resultOf(trial) ?? {};
    if (verdict === "skip") throw new Inconclusive(`The ${end} end cannot be judged. ${reason}`);
    const isWrong = verdict !== end;
    const isDoubted = verdict === "bad" && (isWrong || isSecondTry);
    const runs = isWrong && wasPartial ? RUNS_ALONE : isDoubted ? 2 : 1;
    let isSteady = true;
    for (let count = 1; count < runs && isSteady; count++) isSteady = await runner.repeats(trial, verdict);
    if (isSteady && isWrong) return { end, reason, wasPartial };
    if (!isSteady && (end === "bad" || await runner.of(trial) !== "good"))
      throw new Flaky(`It is flaky: with the versions of the ${end} end it both passed and failed.`);
  }
}
async function findCulprits(search2) {
  for (let contradictions = 0; contradictions < 4; contradictions++) {
    try {
      return await searchOnce(search2);
    } catch (error) {
      if (!(error instanceof Contradiction)) throw error;
    }
  }
  throw new Inconclusive("Its results do not fit any culprit.");
}
async function searchOnce(search2) {
  const { runner, groups } = search2;
  const trialOf = (applied) => ({ setup: withChanges(search2.good, applied) });
  if (await runner.of(trialOf(groups)) !== "bad" || await runner.of(trialOf([])) !== "good") {
    throw new Flaky("It is flaky: one of the two ends both passed and failed.");
  }
  const sets = [];
  for (let pool = groups; ; ) {
    const { culprit, partners, failing } = await smallestSet(pool, trialOf, runner);
    await expectAgain(runner, failing, "bad");
    const rest = pool.filter((group) => group !== culprit && !group.needs.includes(culprit));
    const amongOthers = await narrow(search2, culprit, trialOf(rest), trialOf([...rest, culprit]));
    const withoutCulprit = await runner.of(amongOthers.lastGood);
    if (withoutCulprit === "skip") {
      const reason = runner.resultOf(amongOthers.lastGood)?.reason;
      throw new Inconclusive(`${namesOf([culprit])} is likely, but the leg cannot be judged without it: ${reason}`);
    }
    const set = withNeeds([...partners, culprit]);
    const byItself = (group) => narrow(
      search2,
      group,
      trialOf(set.filter((other) => other !== group && !other.needs.includes(group))),
      trialOf(set)
    );
    if (withoutCulprit === "bad") await expectAgain(runner, amongOthers.lastGood, "bad");
    const narrowed = [withoutCulprit === "good" ? amongOthers : await byItself(culprit)];
    for (const partner of partners) narrowed.push(await byItself(partner));
    for (const each of narrowed) await confirm(runner, each);
    sets.push(narrowed);
    pool = rest;
    if (withoutCulprit === "bad") continue;
    const bad = trialOf(groups).setup;
    const culprits = sets.flatMap(([first]) => first?.changes ?? []);
    const newest = { setup: movedTo("good", bad, culprits) };
    const passing = sets.length > 1 && await runner.of(newest) === "good" ? newest : amongOthers.lastGood;
    return {
      sets: sets.map((members) => members.flatMap(({ changes }) => changes)),
      heldBack: changesBetween(installedIn(passing, runner), bad)
    };
  }
}
async function confirm(runner, { lastGood, firstBad }) {
  for (let round = 0; round < CONFIRMING_ROUNDS + runner.outvoted; round++) {
    const isBadFirst = round.toString(2).replaceAll("0", "").length % 2 === 0;
    for (const isBad of [isBadFirst, !isBadFirst])
      await expectAgain(runner, isBad ? firstBad : lastGood, isBad ? "bad" : "good");
  }
}
async function expectAgain(runner, trial, verdict) {
  if (!await runner.repeats(trial, verdict)) throw new Contradiction();
}
async function smallestSet(pool, trialOf, runner) {
  const found = [];
  const done = (last, failing) => {
    const [culprit = last, ...partners] = [...found, last];
    return { culprit, partners, failing };
  };
  for (let candidates = pool; ; ) {
    const base = withNeeds(found);
    const rest = candidates.filter((group2) => !base.includes(group2));
    const upTo = (count) => trialOf([...base, ...rest.slice(0, count)]);
    const suspects = rest.findLastIndex(({ isSuspect }) => isSuspect) + 1;
    const [passes, fails] = await boundary(rest.length, (count) => runner.of(upTo(count)), suspects);
    const alone = (group2) => trialOf(withNeeds([...found, group2]));
    const undecided = rest.slice(passes, fails);
    for (const group2 of undecided) if (await runner.of(alone(group2)) === "bad") return done(group2, alone(group2));
    const [group] = undecided;
    if (!group) throw new Contradiction();
    if (undecided.length > 1) {
      throw new Inconclusive(`The culprit is among ${namesOf(undecided)}, but the setups between had to be skipped.`);
    }
    await expectAgain(runner, upTo(fails), "bad");
    await expectAgain(runner, upTo(passes), "good");
    if (await runner.of(alone(group)) === "skip") return done(group, upTo(fails));
    await expectAgain(runner, alone(group), "good");
    found.push(group);
    candidates = rest.slice(0, passes);
  }
}
async function narrow({ runner, releasesBetween }, { leader, changes }, good, bad) {
  const releases = leader ? await releasesBetween(leader) : [];
  const at = (index) => {
    const release = releases[index - 1];
    if (!leader || release === void 0) return index === 0 ? good : bad;
    return { setup: { ...bad.setup, [leader.name]: release }, between: leader.name };
  };
  const [passes, fails] = await boundary(releases.length + 1, (index) => runner.of(at(index)));
  const narrowed = changesBetween(installedIn(at(passes), runner), installedIn(at(fails), runner));
  const own = narrowed.filter(({ name }) => changes.some((change) => change.name === name));
  return { lastGood: at(passes), firstBad: at(fails), changes: own };
}
async function boundary(last, verdictAt, likely = 0) {
  let [passes, fails] = [0, last];
  const skipped = /* @__PURE__ */ new Set();
  for (; ; ) {
    const size = fails - passes;
    const open = Array.from({ length: Math.max(size - 1, 0) }, (_, offset) => passes + 1 + offset).filter(
      (at) => !skipped.has(at)
    );
    const half = 2 ** (Math.ceil(Math.log2(size)) - 1);
    const isLikely = likely > passes && likely < fails;
    const aim = passes + (isLikely ? Math.min(Math.max(size - half, likely - passes), half) : size / 2);
    const [index] = open.sort((a, b) => Math.abs(a - aim) - Math.abs(b - aim));
    if (index === void 0) return [passes, fails];
    const verdict = await verdictAt(index);
    if (verdict === "good") passes = index;
    else if (verdict === "bad") fails = index;
    else skipped.add(index);
  }
}
function installedIn(trial, runner) {
  return { ...trial.setup, ...runner.resultOf(trial)?.moved };
}
function namesOf(groups) {
  return groups.flatMap(({ changes }) => changes.map(({ name }) => shownName(name))).join(", ");
}

// src/bisect/verdict.ts
var unpacked = /* @__PURE__ */ new WeakMap();
function testsOf(run) {
  const results = unpacked.get(run) ?? unpackResults(run.tests ? [run.tests] : []) ?? /* @__PURE__ */ new Map();
  unpacked.set(run, results);
  return results;
}
function failedIn(run) {
  return [...testsOf(run)].flatMap(([id, result]) => result === "failed" ? id : []);
}
function hasPassed(run, id) {
  return ["passed", "retried"].includes(testsOf(run).get(id) ?? "");
}
function isLeftOut(run, id) {
  const result = testsOf(run).get(id);
  return result ? result === "skipped" : !run.reason || !!run.usedPytest && !hasFailed(run, id);
}
function hasFailed(run, id) {
  const dotted = (name) => `${name.replaceAll("::", ".")}.`;
  const failed = failedIn(run);
  return failed.some((each) => dotted(id).startsWith(dotted(each))) || !!run.reason && failed.length === 0;
}
function judgeStep(run) {
  const verdict = !run.ran || run.isUnrelated ? "skip" : run.reason ? "bad" : "good";
  return { ...run, verdict, wasPartial: run.selection !== void 0 };
}
async function judgeTest(run, test, goodEnd) {
  const result = (verdict, reason2) => ({ ...judgeStep(run), verdict, reason: reason2, signature: "" });
  const hasRun = (each) => ![void 0, "skipped"].includes(testsOf(each).get(test.id));
  if (hasPassed(run, test.id)) return result("good");
  if (!run.ran || run.isUnrelated) return result("skip", run.reason);
  if (hasFailed(run, test.id)) return result("bad", run.reason);
  const reason = "The test did not run.";
  if (test.stoppedRunning) return result("bad", reason);
  return result(hasRun(await goodEnd()) ? "skip" : "good", reason);
}

// src/bisect/break-search.ts
var MOST_TESTS = 50;
var TESTS_AT_ONCE = 5;
async function* searchBreak(site, { good, bad, since, isEarlier, steps, ...known }) {
  const [first] = steps;
  const recorded = first && isInstall(first) ? installEnds(good, site.failure) : endsOf(good, site.failure);
  const ends = await withUsableCommits(site, { good: recorded.good, bad: bad ?? recorded.bad });
  const isWorthLooking = known.tests.length === 0 && differ(ends);
  const tests = await (isWorthLooking ? failingTests(site, ends, first) : withoutHidden(site, ends, steps, known.tests));
  if (tests.length === 0 && known.tests.length > 0) return;
  const heldBack = [];
  let left = spreadOut(tests);
  do {
    const some = left.slice(0, TESTS_AT_ONCE);
    left = left.slice(TESTS_AT_ONCE);
    const replays = replaysOf({ good, isEarlier, steps }, ends, some);
    let partial;
    for (const test of some.length > 0 ? some : [void 0]) {
      const answer = await answerFor(site, replays, test, good, ends.bad);
      yield { test, since, answer };
      if (answer instanceof Inconclusive) continue;
      heldBack.push(...answer.heldBack);
      if (answer.replay.selection) partial = answer.replay;
    }
    if (partial && left.length > 0) left = await stillBroken(site, partial, movedTo("good", ends.bad, heldBack), left);
  } while (left.length > 0);
}
function spreadOut(tests) {
  const classOf = ({ id }) => id.split("::")[0];
  const place = (test) => tests.filter((other) => classOf(other) === classOf(test)).indexOf(test);
  return tests.toSorted((a, b) => place(a) - place(b));
}
async function stillBroken({ journal }, replay, setup, tests) {
  const run = await journal.run({ ...replay, selection: tests.map(({ id }) => id) }, { setup });
  return tests.filter(({ id }) => run.selection === void 0 || !hasPassed(run, id));
}
function replaysOf({ good, isEarlier, steps }, ends, tests) {
  const selection = tests.map(({ id }) => id);
  const replays = steps.flatMap((step) => {
    if (!isInstall(step)) return step.command === "run" ? [{ ends, step, selection }] : [];
    return [ends, { good: heldAtLastGood(ends.good, good), bad: ends.good }].map((each) => ({ ends: each, step }));
  });
  if (isEarlier && replays.length > 0) return replays;
  return [...replays, ...steps.flatMap((step) => isInstall(step) ? [] : { ends, step })];
}
async function answerFor(site, replays, test, good, failing) {
  try {
    const { replay, ...culprits } = await explain(site, replays, test, good);
    const subjects = [];
    for (const change of culprits.sets.flat()) subjects.push(...[await site.versions.subjectOf(change) ?? []].flat());
    return { ...culprits, replay, subjects, failing };
  } catch (error) {
    if (error instanceof Inconclusive) return error;
    throw error;
  }
}
function runnerFor({ journal }, replay, test, searched = replay) {
  return new TrialRunner(async (trial, index) => {
    const run = await journal.run(replay, trial, index);
    return test ? judgeTest(run, test, () => journal.run(searched, { setup: searched.ends.good })) : judgeStep(run);
  });
}
function differ({ good, bad }) {
  return changesBetween(good, bad).length > 0;
}
function endsOf(good, bad) {
  return { good: setupOf(good), bad: setupOf(bad) };
}
async function failingTests({ journal, knownTests }, ends, step) {
  const run = step?.command === "run" ? await journal.run({ ends, step }, { setup: ends.bad }) : void 0;
  const failed = run && !run.isUnrelated ? failedIn(run).filter((id) => !knownTests.has(id)) : [];
  return failed.slice(0, MOST_TESTS).map((id) => ({ id }));
}
async function withoutHidden({ journal }, ends, steps, tests) {
  const selection = tests.map(({ id }) => id);
  let left = tests;
  for (const step of steps) {
    if (!left.some(({ mayBeHidden }) => mayBeHidden)) break;
    const run = await journal.run({ ends, step, selection }, { setup: ends.bad });
    left = left.filter(({ id, mayBeHidden }) => !mayBeHidden || isLeftOut(run, id));
  }
  return left;
}
async function explain(site, replays, test, good) {
  const wrongEnds = [];
  for (const replay of replays.filter(({ ends }) => differ(ends))) {
    const runner = runnerFor(site, replay, test);
    const hasPassedAlone = wrongEnds.some(({ end: end2, wasPartial }) => end2 === "bad" && wasPartial);
    const wrong2 = await findWrongEnd(runner, replay.ends, hasPassedAlone && !replay.selection);
    if (!wrong2) return { ...await search(site, replay, runner), replay };
    wrongEnds.push(wrong2);
  }
  const unrecorded = `depends on something that is not recorded.${otherDifferences(good, site.failure)}`;
  const [first] = replays;
  const wrong = wrongEnds.find(({ wasPartial }) => !wasPartial) ?? wrongEnds[0];
  const { end, reason = "" } = wrong ?? (test && first && await findWrongEnd(runnerFor(site, first, test), first.ends)) ?? {};
  if (end === "bad" && reason) throw new Inconclusive(`${reason} It ${unrecorded}`);
  if (end === "bad")
    throw new Flaky(`It passes here with the versions that it failed with, so it is flaky or ${unrecorded}`);
  if (wrong) throw new Inconclusive(`It fails here with the last good versions too, so it ${unrecorded} ${reason}`);
  if (end)
    throw new Inconclusive(`It always fails here, but nothing that can be restored has changed. It ${unrecorded}`);
  throw new Inconclusive(`Nothing that can be restored has changed, so it is flaky or ${unrecorded}`);
}
function search({ journal, versions, failure }, { ends, step }, runner) {
  const suspects = [
    ...suspectsOf(failure),
    ...failure.replay.install?.involved ?? [],
    ...runner.resultOf({ setup: ends.bad })?.suspects ?? []
  ];
  const dependencies = { good: journal.dependenciesAt(ends.good), bad: journal.dependenciesAt(ends.bad) };
  const groups = groupChanges(changesBetween(ends.good, ends.bad), dependencies, (name) => suspects.includes(name));
  const releasesBetween = (change) => versions.between(change, isInstall(step));
  return findCulprits({ good: ends.good, groups, runner, releasesBetween });
}
async function withUsableCommits({ restorer, checkout }, ends) {
  const [good, bad] = [ends.good[COMMIT] ?? ends.bad[COMMIT], ends.bad[COMMIT] ?? ends.good[COMMIT]];
  const at = (setup, commit) => {
    const { [COMMIT]: _, ...rest } = setup;
    return commit ? { ...rest, [COMMIT]: commit } : rest;
  };
  const { folder } = checkout.original;
  for (const commit of /* @__PURE__ */ new Set([good, bad])) {
    if (commit === void 0 || await checkout.has(commit)) continue;
    if (good !== bad) {
      const fix = "Run it in a clone with the project's history: give actions/checkout fetch-depth: 0, or git fetch --unshallow.";
      throw new BadInput(`The project's commit changed, and ${folder} lacks ${commit.slice(0, 12)}.`, fix);
    }
    restorer.warnOnce(`${folder} lacks the recorded commit ${commit.slice(0, 12)}, and is taken as it is.`);
    return { good: at(ends.good), bad: at(ends.bad) };
  }
  return { good: at(ends.good, good), bad: at(ends.bad, bad) };
}
function otherDifferences(good, bad) {
  const differing = ["image", "driver-version", "python-version", "ascend-ci-version"].filter(
    (key) => good.stack[key] && bad.stack[key] && good.stack[key] !== bad.stack[key]
  );
  return differing.map((key) => ` ${key} went from ${good.stack[key]} to ${bad.stack[key]}.`).join("");
}

// src/bisect/checkout-copy.ts
import { cpSync, existsSync, mkdirSync as mkdirSync3, symlinkSync as symlinkSync2, writeFileSync } from "node:fs";
import { dirname as dirname3, isAbsolute, join as join4, relative as relative3, resolve as resolve2 } from "node:path";

// src/bisect/contained-copy.ts
import { constants, lstatSync, mkdirSync, readdirSync, readlinkSync, rmSync, statSync, symlinkSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
var MOST_BYTES = 10 * GIB;
var MOST_FILES = 5e5;
var MOST_MOUNTS = 100;
var TOO_MUCH = "more than 10 GB or 500,000 files, too much to copy";
var ContainedCopy = class {
  /** `ours` are folders that may lie inside the project without being part of it. */
  constructor(root, project, ours) {
    this.root = root;
    this.project = project;
    this.ours = ours;
    if (!this.#copy(project)) {
      const fix = "Run bisect in the project's checkout, and keep models and data outside it.";
      throw new BadInput(`${project} holds ${TOO_MUCH}.`, fix);
    }
    this.containLinks();
  }
  root;
  project;
  ours;
  /** The real paths that have been copied. */
  #copied = /* @__PURE__ */ new Set();
  /** The project, and those targets of its links that have been copied. */
  #tops = /* @__PURE__ */ new Set();
  #bytes = 0;
  /** The real paths that a trial must get read-only, each with the link that leads to it. */
  uncopied = /* @__PURE__ */ new Map();
  pathOf(original) {
    return join(this.root, original);
  }
  /** The user's own files that this is a copy of, by their absolute paths, and also their venvs and `.git`. */
  stateOfOriginals(caches) {
    const isLeftOut2 = (path2) => basename(path2) === "__pycache__" || caches.includes(path2) || this.#isOurs(path2) || this.#needsNoCopy(path2);
    return new Map(
      [...this.#tops].flatMap(
        (top) => [...stateOf(top, isLeftOut2)].map(([path2, stamp]) => [top + path2, stamp])
      )
    );
  }
  /** Turns each link to the copy of its target. A checkout of another commit may bring new ones. */
  containLinks() {
    const links = [...walkTree(this.root)].filter(({ stats }) => stats.isSymbolicLink()).map(({ path: path2 }) => path2);
    for (const link of links) {
      const original = link.slice(this.root.length);
      const written = readlinkSync(link);
      if (isWithin(written, this.root)) continue;
      const named = resolve(dirname(original), written);
      const isPlain = /^(\.\.\/)*(?!\/|.*\.\.)/.test(written);
      if (isPlain && isWithin(named, this.project) && resolve(dirname(link), written) === this.pathOf(named)) continue;
      const target = realPathOf(written.startsWith("/") ? written : `${dirname(original)}/${written}`);
      if (isOutOfReach(target) && !isWithin(target, this.project)) {
        if (written !== target) relink(link, target);
        continue;
      }
      const isOutside = !isWithin(target, this.project);
      if (isOutside) links.push(...this.#takeIn(target, original));
      const inCopy = isOutside ? this.pathOf(target) : relative(dirname(link), this.pathOf(target)) || ".";
      if (written !== inCopy) relink(link, inCopy);
    }
  }
  /** Links the uncopied data into the copy. Only a run that sees that data read-only may meet these links. */
  async linkUncopied() {
    const paths = [...this.uncopied.keys()];
    for (const path2 of paths.filter((path3) => !paths.some((other) => other !== path3 && isWithin(path3, other)))) {
      const place = this.pathOf(path2);
      await removeTree(place);
      mkdirSync(dirname(place), { recursive: true });
      symlinkSync(path2, place);
    }
  }
  /** Returns the links that it made. */
  #takeIn(target, link) {
    const links = this.#isUncopied(target) ? [] : this.#copy(target);
    if (!links) this.#leaveUncopied(target, link);
    return links ?? [];
  }
  /** The data's own links lead to more of the user's files, as a model's snapshot does to its blobs. */
  #leaveUncopied(top, link) {
    const holdsOurs = [this.project, ...this.ours].some((folder) => isWithin(folder, top));
    if (holdsOurs || this.uncopied.size >= MOST_MOUNTS) throw tooLargeTarget(link);
    this.uncopied.set(top, link);
    for (const { path: path2, stats } of walkTree(top)) {
      const target = stats.isSymbolicLink() && realPathIfPresent(path2);
      if (!target || isWithin(target, this.project) || this.#isUncopied(target)) continue;
      if (!isOutOfReach(target)) this.#leaveUncopied(target, link);
    }
  }
  #isUncopied(path2) {
    return [...this.uncopied.keys()].some((top) => isWithin(path2, top));
  }
  /** Returns the links that it made. If there is no room for all, it copies nothing and returns undefined. */
  #copy(top) {
    const entries = [];
    let bytes = this.#bytes;
    for (const entry of this.#entriesAt(top)) {
      entries.push(entry);
      bytes += entry.bytes;
      if (bytes > MOST_BYTES || this.#copied.size + entries.length > MOST_FILES) return void 0;
    }
    this.#bytes = bytes;
    if (entries.length > 0) this.#tops.add(top);
    if (isFolder(dirname(top))) mkdirSync(this.pathOf(dirname(top)), { recursive: true });
    const links = [];
    for (const { path: path2, isLinked } of entries) {
      this.#copied.add(path2);
      if (isLinked) symlinkSync(path2, this.pathOf(path2));
      else copyEntry(path2, this.pathOf(path2));
      if (lstatSync(path2).isSymbolicLink()) links.push(this.pathOf(path2));
    }
    return links;
  }
  *#entriesAt(path2) {
    const stats = ifPossible(() => lstatSync(path2));
    if (!stats || this.#copied.has(path2) || this.uncopied.has(path2)) return;
    const isLinked = stats.isFile() && this.#needsNoCopy(path2);
    yield { path: path2, isLinked, bytes: isLinked ? 0 : stats.size };
    for (const name of stats.isDirectory() ? readdirSync(path2) : [])
      if (!this.#isLeftOut(join(path2, name))) yield* this.#entriesAt(join(path2, name));
  }
  #isLeftOut(path2) {
    return [".git", "__pycache__"].includes(basename(path2)) || isFile(join(path2, "pyvenv.cfg")) || this.#isOurs(path2);
  }
  #isOurs(path2) {
    return this.ours.includes(path2) && !isWithin(this.project, path2);
  }
  /** Models and data outside the project that this user can only read. */
  #needsNoCopy(path2) {
    return !isWithin(path2, this.project) && isOutOfReach(path2);
  }
};
function tooLargeTarget(link) {
  return new BadInput(
    `With what the link ${link} leads to, the project holds ${TOO_MUCH}, and bisect cannot make that read-only here.`,
    "Mount the data read-only, as with a volume's :ro, or remove that link and have the command name its target."
  );
}
function isOutOfReach(path2) {
  if (/^\/(dev|proc|sys)(\/(?!shm\b)|$)/.test(path2)) return true;
  const stats = ifPossible(() => statSync(path2));
  return stats !== void 0 && !stats.isDirectory() && (!stats.isFile() || !mayAccess(path2, constants.W_OK));
}
function realPathOf(path2) {
  return realPathIfPresent(path2) ?? join(realPathOf(dirname(path2)), basename(path2));
}
function relink(link, target) {
  rmSync(link);
  symlinkSync(target, link);
}

// src/bisect/private-mounts.ts
import { join as join2, relative as relative2 } from "node:path";
var NAMESPACES = [
  { enter: ["unshare", "--mount"], leave: [] },
  {
    enter: ["unshare", "--user", "--map-current-user", "--keep-caps", "--mount"],
    leave: ["setpriv", "--ambient-caps=-all", "--inh-caps=-all"]
  }
];
var SEES_CARDS = "! command -v npu-smi || npu-smi info";
async function withPrivateMounts(mounts) {
  const hidden = mounts[0].target;
  const lines = mounts.flatMap(({ source, target, isReadOnly }) => {
    const from = shellQuoted(isWithin(source, hidden) ? `./${relative2(hidden, source)}` : source);
    const to = shellQuoted(target);
    const bind = `[ -e ${to} ] || mkdir -p ${to}; mount --no-canonicalize --rbind ${from} ${to}`;
    const places = isReadOnly ? ["", ...mountsBelow(source)].map((rest) => shellQuoted(join2(target, rest))) : [];
    return [bind, ...places.map((place) => `mount -o remount,bind,ro ${place}`)];
  });
  const script = [`cd ${shellQuoted(hidden)}`, ...lines, 'cd "$OLDPWD"', "unset OLDPWD", 'exec "$@"'].join("\n");
  for (const { enter, leave } of NAMESPACES) {
    const launcher = [...enter, "sh", "-ec", script, "sh", ...leave];
    const [program = "", ...args] = launcher;
    if ((await probe(program, [...args, "sh", "-c", SEES_CARDS], { cwd: "/" })).ok) return launcher;
  }
  return [];
}
function mountsBelow(folder) {
  return (readTextIfPresent("/proc/self/mountinfo") ?? "").split("\n").flatMap((line) => {
    const point = (line.split(" ")[4] ?? "").replace(
      /\\([0-7]{3})/g,
      (_, code) => String.fromCharCode(Number.parseInt(code, 8))
    );
    return point.startsWith(`${folder}/`) ? relative2(folder, point) : [];
  });
}

// src/bisect/project-guard.ts
import { lchownSync, lstatSync as lstatSync2, mkdirSync as mkdirSync2, readFileSync, renameSync } from "node:fs";
import { dirname as dirname2, join as join3 } from "node:path";
var LARGEST_COMPARED = 64 * MIB;
var ProjectGuard = class {
  /** `stateNow` lists the user's files by their absolute paths. */
  constructor(job, stateNow, spare, store) {
    this.job = job;
    this.stateNow = stateNow;
    this.spare = spare;
    this.#earlier = join3(store, `before-bisect-${job.stepId}`);
  }
  job;
  stateNow;
  spare;
  #spared = /* @__PURE__ */ new Map();
  #told = /* @__PURE__ */ new Set();
  #earlier;
  async during(work) {
    await this.#updateSpare();
    try {
      return await work();
    } finally {
      this.#repairOrSetAside();
    }
  }
  #repairOrSetAside() {
    try {
      this.#repair();
    } catch (error) {
      const aside = `${this.spare}-kept`;
      renameSync(this.spare, aside);
      const { message, details } = asFailure(error);
      const fix = `Copy what you miss from ${aside}, which has your files as they were before that run.`;
      throw new Failure(`Files changed during a run, and could not be put back. ${message}`, { ...details, fix });
    }
  }
  async #updateSpare() {
    mkdirSync2(this.spare, { recursive: true, mode: 448 });
    const now = new Map(this.stateNow());
    await copyOver("/", this.spare, compareStates(now, this.#spared), (path2, spare) => {
      try {
        copyWithOwner(path2, spare);
      } catch (error) {
        if (!["ENOENT", "EACCES"].includes(errorCode(error) ?? "")) throw error;
        now.delete(path2);
      }
    });
    this.#spared = now;
  }
  #repair() {
    const now = this.stateNow();
    const inUse = foldersInUse(this.#spared, now);
    const [putBack, kept, replacedFolders] = [[], [], []];
    for (const path2 of compareStates(this.#spared, now).changed) {
      const spare = join3(this.spare, path2);
      const stats = ifPossible(() => lstatSync2(spare));
      if (!stats) continue;
      const isFree = !ifPossible(() => lstatSync2(path2)) && !replacedFolders.some((folder) => isWithin(path2, folder));
      if (isFree && !inUse.some((folder) => isWithin(path2, folder))) {
        copyWithOwner(spare, path2);
        if (!stats.isDirectory()) putBack.push(path2);
      } else if (stats.isDirectory()) {
        if (!isRealFolder(path2)) replacedFolders.push(path2);
      } else if (!startsWithFile(path2, spare) && this.#keep(path2)) kept.push(path2);
    }
    const news = putBack.filter((path2) => !this.#told.has(path2));
    for (const path2 of news) this.#told.add(path2);
    if (news.length > 0) this.job.warning(`Deleted during a run, and put back: ${listSome(news, 5)}.`);
    if (kept.length > 0)
      this.job.warning(`Changed during a run: ${listSome(kept, 5)}. What was there before is in ${this.#earlier}.`);
  }
  /** Only the first version is kept, as the later ones may be a run's output. Returns whether this is the first. */
  #keep(path2) {
    const place = join3(this.#earlier, path2);
    if (ifPossible(() => lstatSync2(place))) return false;
    mkdirSync2(this.#earlier, { recursive: true, mode: 448 });
    copyWithOwner(join3(this.spare, path2), place);
    return true;
  }
};
function foldersInUse(before, now) {
  return [...now].flatMap(([path2, stamp]) => {
    if (path2.endsWith("/.git/HEAD") || path2.endsWith("/pyvenv.cfg")) return dirname2(path2);
    return path2.endsWith("/.git/logs/HEAD") && stamp !== before.get(path2) ? join3(path2, "../../..") : [];
  });
}
function copyWithOwner(source, target) {
  const { uid, gid } = lstatSync2(source);
  copyEntry(source, target);
  ifPossible(() => lchownSync(target, uid, gid));
}
function startsWithFile(path2, start) {
  const [whole, part] = [path2, start].map(
    (file) => ifPossible(() => {
      const stats = lstatSync2(file);
      return stats.isFile() && stats.size <= LARGEST_COMPARED ? readFileSync(file) : void 0;
    })
  );
  return whole !== void 0 && part !== void 0 && whole.subarray(0, part.length).equals(part);
}

// src/bisect/repository.ts
var Repository = class {
  constructor(folder, env) {
    this.folder = folder;
    this.env = env;
  }
  folder;
  env;
  async has(commit) {
    return (await this.#ask("cat-file", "-e", `${commit}^{commit}`)).ok;
  }
  /** Along the first parents, so a merged branch counts as one commit. None if `good` is no ancestor of `bad`. */
  async commitsBetween(good, bad) {
    const list = await this.git("rev-list", "--reverse", "--first-parent", "--ancestry-path", `${good}..${bad}`);
    return list.split("\n").slice(0, -1);
  }
  subjectOf(commit) {
    return this.git("log", "-1", "--format=%s", commit);
  }
  async git(...args) {
    const { ok, stdout, stderr } = await this.#ask(...args);
    if (ok) return stdout.trim();
    throw new Failure(`git ${args[0]} failed in ${this.folder}.`, { tail: stderr, fix: "Use a whole clone." });
  }
  #ask(...args) {
    const options = { cwd: this.folder, env: this.env, timeoutMs: 5 * MINUTE };
    return probe("git", ["-c", "core.hooksPath=/dev/null", ...args], options);
  }
};

// src/bisect/checkout-copy.ts
var CACHE_VARIABLES = ["PIP_CACHE_DIR", "UV_CACHE_DIR"];
var SCRATCH_VARIABLES = ["TMPDIR", "XDG_CACHE_HOME", ...CACHE_VARIABLES];
var foldersIn = (env, variables) => variables.flatMap((name) => realPathIfPresent(env[name] ?? "") ?? []);
var CheckoutCopy = class _CheckoutCopy {
  constructor(original, files, current, aliases, guard) {
    this.original = original;
    this.files = files;
    this.current = current;
    this.aliases = aliases;
    this.guard = guard;
    this.folder = files.pathOf(original.folder);
    this.#backup = new Backup(files.root, `${files.root}-backup`);
  }
  original;
  files;
  current;
  aliases;
  guard;
  folder;
  /** The words before a command that make it find the copy at the project's own path, where the host allows that. */
  launcher = [];
  /** The same for an installer, which may itself lie in the project, and so finds that read-only. */
  buildLauncher = [];
  #backup;
  #ownMounts = [];
  #pathsMovedAt = 0;
  /** `workspace` is the recorded job's. */
  static async create(job, folder, store, workspace) {
    const { root = process.cwd(), commit } = await checkoutAt(job, ".");
    const original = new Repository(root, await gitEnvironment(job, []));
    createFolder(store, store);
    const leftOut = [store, job.folder].flatMap((path2) => realPathIfPresent(path2) ?? []);
    const typed = resolve2(process.env.PWD ?? "", relative3(".", root));
    const aliases = [typed, workspace ?? root].filter(
      (path2) => !isWithin(root, path2) && (path2 === workspace ? existsSync(path2) : realPathIfPresent(path2) === root)
    );
    const files = new ContainedCopy(folder, root, leftOut);
    const copy = new _CheckoutCopy(
      original,
      files,
      commit,
      aliases.filter((path2) => path2 !== "/"),
      new ProjectGuard(
        job,
        () => files.stateOfOriginals(foldersIn(job.env, CACHE_VARIABLES)),
        `${folder}-spare`,
        store
      )
    );
    await copy.#prepareLaunchers(job.env, leftOut, commit ? await copy.#borrowHistory(commit) : []);
    for (const link of new Set(files.uncopied.values()))
      job.info(`${link} leads to more than can be copied, so the runs can only read what is there.`);
    copy.#movePaths();
    return copy;
  }
  async has(commit) {
    return this.current !== void 0 && this.original.has(commit);
  }
  /** Changes that were not committed stay for as long as no other commit is needed. */
  async moveTo(commit) {
    if (commit === this.current) return;
    this.current = "";
    await this.#git("checkout", "--quiet", "--force", "--detach", commit);
    this.files.containLinks();
    if (this.files.uncopied.size > 0) await this.#chooseLauncher();
    this.#movePaths();
    this.current = commit;
  }
  /** Sees that nothing of the user's is lost to `work`, where no mount keeps it away. */
  guarding(work) {
    return this.launcher.length > 0 && this.buildLauncher.length > 0 ? work() : this.guard.during(work);
  }
  /** Undoes all that `work` writes or deletes, so that one trial does not decide the next. */
  undoing(work) {
    this.#requireReadOnlyData();
    return this.#backup.undoing(async () => {
      await this.files.linkUncopied();
      return work();
    });
  }
  /** For a script that names a venv inside the project. The copy has none of those. */
  linkVenv(place, venv) {
    const isInside = isWithin(realPathIfPresent(dirname3(place)) ?? "", realPathIfPresent(this.folder) ?? this.folder);
    if (isInside && !existsSync(place)) ifPossible(() => symlinkSync2(venv, place));
  }
  /** Turns the variables that name a place in the project, such as PYTHONPATH, to the copy. */
  variablesFor(env) {
    const inCopy = (path2) => {
      const copied = isWithin(path2, this.original.folder) && this.files.pathOf(path2);
      return copied && (existsSync(copied) || !existsSync(path2)) ? copied : path2;
    };
    const moved = Object.entries(env).filter(([name]) => !/^(HOME$|ASCEND_CI_)/.test(name)).map(([name, value = ""]) => [name, value.split(":").map(inCopy).join(":")]);
    return {
      ...Object.fromEntries(moved.filter(([name, value]) => value !== (env[name] ?? ""))),
      GITHUB_WORKSPACE: this.folder,
      // The copy may lie inside a repository of the user's, which git must not find in its place.
      GIT_CEILING_DIRECTORIES: dirname3(this.files.root)
    };
  }
  async #prepareLaunchers(env, leftOut, history) {
    const root = this.original.folder;
    const programs = [bundlePath(""), dirname3(process.execPath)].flatMap((path2) => realPathIfPresent(path2) ?? []);
    const kept = [...leftOut, ...programs].filter((path2) => isWithin(dirname3(path2), root)).sort();
    const keptMounts = kept.map((path2) => ({ source: path2, target: path2, isReadOnly: programs.includes(path2) }));
    this.#ownMounts = [...keptMounts, ...history];
    await this.#chooseLauncher();
    const { UV_CACHE_DIR: uvCache = "" } = env;
    if (isAbsolute(uvCache)) ifPossible(() => mkdirSync3(uvCache, { recursive: true }));
    const scratch = foldersIn(env, SCRATCH_VARIABLES);
    this.buildLauncher = await withPrivateMounts([
      { source: root, target: root, isReadOnly: true },
      ...scratch.filter((path2) => isWithin(dirname3(path2), root)).map((path2) => ({ source: path2, target: path2 })),
      ...keptMounts
    ]);
  }
  async #chooseLauncher() {
    const { uncopied } = this.files;
    this.launcher = await withPrivateMounts([
      { source: this.folder, target: this.original.folder },
      ...this.#ownMounts,
      ...[...uncopied.keys()].map((path2) => ({ source: path2, target: path2, isReadOnly: true }))
    ]);
    this.#requireReadOnlyData();
  }
  #requireReadOnlyData() {
    const [link] = this.files.uncopied.values();
    if (link && this.launcher.length === 0) throw tooLargeTarget(link);
  }
  /** Without a launcher, the copy's files are made to name the copy. So is setup.py, which an installer runs outside it. */
  #movePaths() {
    const own = this.original.folder === "/" ? [] : spellingsOf(this.original.folder);
    const others = this.aliases.flatMap(spellingsOf);
    const isCovered = (file) => this.launcher.length > 0 && !file.endsWith("/setup.py");
    const since = this.#pathsMovedAt;
    this.#pathsMovedAt = Date.now() - SECOND;
    moveFoldersInFiles(this.folder, since, (file) => isCovered(file) ? others : [...own, ...others]);
  }
  /** Returns the mount that keeps the history in reach while the copy hides the project. */
  async #borrowHistory(commit) {
    const common = resolve2(this.original.folder, await this.original.git("rev-parse", "--git-common-dir"));
    await this.#git("init", "--quiet");
    const [objects, spare] = [join4(common, "objects"), `${this.files.root}-history`];
    mkdirSync3(spare, { recursive: true });
    writeFileSync(join4(this.folder, ".git/objects/info/alternates"), `${objects}
${spare}
`);
    if (existsSync(join4(common, "shallow"))) cpSync(join4(common, "shallow"), join4(this.folder, ".git/shallow"));
    await this.#git("reset", "--quiet", commit);
    return [{ source: realPathIfPresent(objects) ?? objects, target: spare, isReadOnly: true }];
  }
  #git(...args) {
    return new Repository(this.folder, this.original.env).git(...args);
  }
};

// src/bisect/journal.ts
import { createHash } from "node:crypto";
import { rmSync as rmSync3 } from "node:fs";

// src/bisect/trials.ts
import { join as join6, resolve as resolve3 } from "node:path";

// src/bisect/pytest-plugin.ts
import { copyFileSync, rmSync as rmSync2 } from "node:fs";
import { delimiter, join as join5 } from "node:path";
var MODULE = "ascend_ci_bisect";
function installPlugin(folder, python, env, selection) {
  rmSync2(folder, { recursive: true, force: true });
  writeAtomically(join5(folder, "selection.json"), JSON.stringify(selection ?? null));
  const sitePackages = python.importPaths.filter((path2) => isWithin(path2, python.prefix) && path2.endsWith("-packages"));
  for (const place of [folder, ...sitePackages])
    copyFileSync(payloadPath(`bisect/${MODULE}.py`), join5(place, `${MODULE}.py`));
  return {
    ...env,
    ASCEND_CI_BISECT_FOLDER: folder,
    PYTEST_CURRENT_TEST: void 0,
    PYTEST_PLUGINS: [env.PYTEST_PLUGINS, MODULE].filter(Boolean).join(","),
    PYTHONPATH: [env.PYTHONPATH, folder].filter(Boolean).join(delimiter)
  };
}
function readPluginResults(folder) {
  const files = listFolder(folder).filter((name) => name.endsWith(".results"));
  const results = /* @__PURE__ */ new Map();
  for (const file of files) {
    const lines = (readTextIfPresent(join5(folder, file)) ?? "").split("\n");
    const entries = lines.flatMap((line) => ifPossible(() => [JSON.parse(line)]) ?? []);
    const last = new Map(entries);
    const ids = safeIds([...last.keys()]);
    for (const [index, result] of [...last.values()].entries()) {
      const id = ids[index] ?? "";
      results.set(id, worseOf(results.get(id), result));
    }
  }
  return files.length > 0 ? results : void 0;
}

// src/bisect/trials.ts
function endAt(ends, setup) {
  return ["good", "bad"].find((end) => keyOf(ends[end]) === keyOf(setup));
}
function localStep({ failure, knownInputs, checkout }, step) {
  return replayOf(failure, step, knownInputs, checkout.folder, checkout.original.folder);
}
async function runTrial(site, replay, trial, needsAt) {
  const commit = trial.setup[COMMIT];
  if (commit) await site.checkout.moveTo(commit);
  return site.checkout.guarding(() => restoreAndReplay(site, replay, trial, needsAt));
}
async function restoreAndReplay(site, replay, { setup, between }, needsAt) {
  const { restorer, checkout } = site;
  const { ends, step } = replay;
  const install = isInstall(step) ? splitForInstall(setup, site.failure, site.legs) : void 0;
  const { packages, unrestored } = await restorer.restore(install?.before ?? setup);
  if (endAt(ends, setup))
    needsAt[keyOf(setup)] = {
      declared: [...packages.dependencies()].map(([name, list]) => [name, list.map(({ text: text2 }) => text2)]),
      unmet: packages.unmet()
    };
  const changed = new Set(changesBetween(ends.good, ends.bad).map(({ name }) => name));
  for (const [name, why] of unrestored) {
    const reason = `${shownName(name)} ${setup[name]} cannot be restored: ${why}`;
    if (changed.has(name) || setup[name] === FROM_CHECKOUT) return { ran: false, reason };
    restorer.warnOnce(reason);
  }
  const moved = !install && between && isPackage(between) ? await packages.satisfy(between) : void 0;
  const [good, bad] = [ends.good, ends.bad].map((end) => needsAt[keyOf(end)]?.unmet);
  const unmet = !install && good && bad && packages.unmet().find((line) => ![...good, ...bad].includes(line));
  if (unmet) return { ran: false, reason: `${unmet} at another version.` };
  const local = localStep(site, step);
  const run = () => replayStep(site, install ? withVersions(site.job, local, install) : local, replay.selection, setup, packages);
  return { ...await checkout.undoing(() => restorer.undoing(setup, run)), moved };
}
async function replayStep({ job, restorer, checkout, failure }, step, selection, setup, { installer: { python } }) {
  if (step.recordedVenv) checkout.linkVenv(step.recordedVenv, python.prefix);
  const { PYTHONPATH, PYTEST_PLUGINS } = job.env;
  const plain = { PYTHONPATH, PYTEST_PLUGINS, ...checkout.variablesFor(job.env), VIRTUAL_ENV: python.prefix };
  const pluginFolder = step.command === "run" ? join6(job.folder, "pytest") : void 0;
  const env = pluginFolder ? installPlugin(pluginFolder, python, plain, selection) : plain;
  const options = { cwd: step.cwd, env, quiet: true, isFreshJob: isInstall(step), launcher: checkout.launcher };
  const ending = await restorer.run(setup, argumentsOf(step, python.prefix), options);
  const fromPytest = pluginFolder ? readPluginResults(pluginFolder) : void 0;
  const isPartial = fromPytest !== void 0 && selection !== void 0;
  const run = {
    ran: true,
    usedPytest: fromPytest !== void 0,
    selection: isPartial ? selection.join("\n") : void 0,
    tests: ending.tests ?? (fromPytest && packResults(fromPytest))
  };
  const { error, suspects } = ending;
  if (!error || isPartial && error.cause === "no-tests") return run;
  return {
    ...run,
    reason: `${shortened(error.message.replaceAll("\n", " "), 400)} (${error.cause})`,
    isUnrelated: isUnrelatedFailure(error, failure),
    signature: `${error.cause} ${suspects?.[0] ?? ""}`,
    suspects,
    log: error.log
  };
}
function withVersions(job, step, install) {
  const own = resolve3(step.cwd, step.inputs.constraints ?? "");
  const constraints = join6(job.folder, "constraints.txt");
  writeAtomically(constraints, [...isFile(own) ? [`-c "${own}"`] : [], ...install.constraints, ""].join("\n"));
  return { ...step, inputs: { ...step.inputs, constraints, leg: JSON.stringify({ packages: install.legPackages }) } };
}
function isUnrelatedFailure({ cause, blame, retry }, failure) {
  return blame === "runner" || (retry || ["timeout", "bad-input"].includes(cause)) && cause !== failure.cause;
}

// src/bisect/journal.ts
function digestOf(value) {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);
}
var Journal = class {
  constructor(site, file, onRun) {
    this.site = site;
    this.file = file;
    this.onRun = onRun;
    this.#entries = { runs: {}, needs: {}, ...readJsonIfPresent(file) };
  }
  site;
  file;
  onRun;
  #entries;
  #announced = "";
  get runs() {
    return Object.values(this.#entries.runs).flatMap((runs) => runs.filter(({ ran }) => ran));
  }
  /** How often the command ran with all its tests. A pytest that ended before any test took no time. */
  get wholeRuns() {
    return this.runs.filter((run) => run.selection === void 0 && (!run.usedPytest || testsOf(run).size > 0)).length;
  }
  /** The trial's first run, or a later one. It is made if no search has needed it before. */
  async run(replay, trial, index = 0) {
    const key = digestOf([replay.step, keyOf(trial.setup)]);
    const runs = this.#entries.runs[key] ?? [];
    const selection = replay.selection?.join("\n");
    const known = runs.filter((run2) => run2.selection === selection || !run2.usedPytest)[index];
    if (known) return known;
    this.#announce(replay);
    const { log, ...run } = await runTrial(this.site, replay, trial, this.#entries.needs);
    this.#entries.runs[key] = [...runs, run];
    writeAtomically(this.file, maskedJson(this.#entries));
    const title = run.ran ? `Run ${this.runs.length}` : "Not run";
    const isRepeat = run.ran && this.runs.some((other) => other !== run && other.reason === run.reason);
    const why = isRepeat ? [] : [run.reason, log && `Log: ${log}`].filter(Boolean);
    this.site.job.info([`${title}: ${describeTrial(replay, trial)} ${describeRun(run)}.`, ...why].join(" "));
    this.onRun(this.runs.length);
    return run;
  }
  dependenciesAt(end) {
    return new Map(this.#entries.needs[keyOf(end)]?.declared.map(([name, lines]) => [name, parseRequirements(lines)]));
  }
  /** The next bisect starts afresh, or it could only repeat this one's answer. */
  forget() {
    rmSync3(this.file, { force: true });
  }
  /** A recorded command is shown before it is run. */
  #announce({ step, ends }) {
    const { command, inputs } = localStep(this.site, step);
    const flags = Object.entries(inputs).flatMap(([name, text2]) => [`--${name}`, text2]);
    const changes = changesBetween(ends.good, ends.bad).length;
    const line = `Changes: ${changes}. Each run replays: ${shownCommand(["ascend-ci", command, ...flags])}`;
    if (line !== this.#announced) this.site.job.info(line);
    this.#announced = line;
  }
};
function describeTrial({ ends }, { setup, between: name }) {
  const end = endAt(ends, setup);
  if (end) return `the ${end} end`;
  if (name) return `${shownName(name)} ${setup[name]?.slice(0, 12)}`;
  const [made, undone] = [changesBetween(ends.good, setup), changesBetween(setup, ends.bad)];
  if (undone.length < made.length && undone.length <= 4)
    return `the bad end with ${undone.map((change) => shownName(change.name)).join(", ")} held back`;
  const names = made.length <= 4 ? ` (${made.map((change) => shownName(change.name)).join(", ")})` : "";
  return `the good end with ${made.length} of ${changesBetween(ends.good, ends.bad).length} changes${names}`;
}
function describeRun(run) {
  const { passed, failed, skipped } = countResults(testsOf(run));
  const which = run.selection === void 0 ? "all tests" : "the broken tests";
  const counts = run.tests ? ` (${which}: ${passed} passed, ${failed} failed, ${skipped} skipped)` : "";
  const success = run.tests && passed === 0 ? "runs no test" : "passes";
  const ending = !run.ran || run.isUnrelated ? "is skipped" : run.reason ? "fails" : success;
  return ending + counts;
}

// src/bisect/versions-between.ts
import { join as join7 } from "node:path";
var VersionLister = class {
  constructor(job, sources) {
    this.job = job;
    this.sources = sources;
  }
  job;
  sources;
  #lists = /* @__PURE__ */ new Map();
  #clones = /* @__PURE__ */ new Map();
  /** From good to bad. With `isOpenEnded`, a change without a bad version has all the releases after its good one. */
  between({ name, good, bad }, isOpenEnded = false) {
    if (good === void 0 || bad === void 0 && !isOpenEnded) return Promise.resolve([]);
    const key = `${name} ${good} ${bad}`;
    const list = this.#lists.get(key) ?? resultOrFailure(this.job, this.#list(name, good, bad)).then((result) => {
      if (!(result instanceof Failure)) return result;
      this.job.warning(`${name} is not narrowed to its first bad release or commit: ${result.message}`);
      return [];
    });
    this.#lists.set(key, list);
    return list;
  }
  /** The first line of the message of a change's bad commit. */
  async subjectOf({ name, bad = "" }) {
    const repository = name === COMMIT ? this.sources.project : this.#clones.get(name);
    return COMMIT_ID.test(bad) && await repository?.has(bad) ? repository?.subjectOf(bad) : void 0;
  }
  async #list(name, good, bad) {
    if (bad !== void 0 && COMMIT_ID.test(good) && COMMIT_ID.test(bad)) {
      const repository = name === COMMIT ? this.sources.project : await this.#clone(name, bad);
      return await repository?.commitsBetween(good, bad) ?? [];
    }
    const ends = [good, bad ?? good];
    if (!isPackage(name) || ends.some((end) => COMMIT_ID.test(end) || !parseWheelVersion(end))) return [];
    const direction = bad === void 0 ? 1 : Math.sign(compareWheels(bad, good));
    const isBefore = (a, b) => b === void 0 || compareWheels(b, a) * direction > 0;
    return (await this.sources.releasesOf(name)).filter((version) => !isPrerelease(version) || ends.some(isPrerelease)).filter((version) => isBefore(good, version) && isBefore(version, bad)).sort((a, b) => compareWheels(a, b) * direction);
  }
  async #clone(name, commit) {
    const { job, sources } = this;
    const source = gitSourceOf(sources.legs, name, commit);
    if (source && !this.#clones.has(name)) {
      const folder = join7(job.folder, "clones", name);
      await checkOut(job, { url: source.url, ref: commit, mirrors: sources.mirrors }, folder);
      this.#clones.set(name, new Repository(folder, await gitEnvironment(job, sources.mirrors)));
    }
    return this.#clones.get(name);
  }
};

// src/bisect/bisect.ts
var MOST_WHOLE_RUNS = 2;
async function bisectLeg(outerJob, request) {
  const job = withOwnFolder(outerJob, join8(outerJob.folder, `bisect-${outerJob.stepId}`));
  const result = { findings: [], heldBack: [], runs: 0 };
  const report = () => request.onProgress(result);
  try {
    const site = await openSite(job, request, (runs) => {
      result.runs = runs;
      report();
    });
    result.runs = site.journal.runs.length;
    if (result.runs > 0) job.info(`Going on after ${result.runs} runs of an earlier try.`);
    await searchLeg(site, request.breaks, result, report);
    site.journal.forget();
  } catch (error) {
    if (!isTimeout(error) || !result.isSearched) throw error;
    job.warning(`${error.message} ${error.details.fix}`);
  } finally {
    report();
    for (const name of ["files", "files-backup", "files-history", "files-spare", "clones", "venv", "jobs"])
      await removeTree(join8(job.folder, name));
  }
}
async function openSite(job, request, onRun) {
  const { bad, breaks, choice, knownInputs, knownTests } = request;
  const store = storeFolder(choice.store);
  const checkout = await CheckoutCopy.create(job, join8(job.folder, "files"), store, bad.replay.workspace);
  const legs = [bad, ...breaks.map(({ good }) => good)];
  const restorer = new SetupRestorer(job, choice, legs, {
    checkout: checkout.folder,
    buildLauncher: checkout.buildLauncher,
    venvFor: (python) => join8(job.folder, "venv", `python${python}`),
    envFileFor: (cann) => join8(job.folder, `cann-${cann}.sh`)
  });
  const versions = new VersionLister(job, {
    project: checkout.original,
    legs,
    mirrors: choice["git-mirror"] ?? [],
    releasesOf: async (name) => (await restorer.open(setupOf(bad))).releasesOf(name)
  });
  const site = { job, restorer, checkout, knownInputs, failure: bad, legs };
  const key = digestOf([legs.map(setupOf), breaks.map(({ steps }) => steps), checkout.original.folder]);
  const journal = new Journal(site, join8(await cacheFolder(job, store, "bisect"), `${key}.json`), onRun);
  return { ...site, journal, versions, knownTests };
}
async function searchLeg(site, breaks, result, report) {
  const search2 = async (each) => {
    for await (const finding of searchBreak(site, each)) {
      result.findings.push(finding);
      if (finding.answer instanceof Inconclusive) continue;
      result.heldBack = await merged(site, result.heldBack, finding.answer.heldBack);
      result.check = void 0;
      report();
    }
  };
  for (const each of breaks) {
    if (!each.isEarlier) await search2(each);
    else if (result.heldBack.length > 0) await search2(each).catch((error) => warnOfEarlierBreak(site.job, error));
  }
  if (result.heldBack.length === 0) return;
  result.isSearched = true;
  const hidden = await checkPin(site, result);
  const oldest = breaks.at(-1);
  if (!hidden || !oldest) return;
  await search2({ ...oldest, ...hidden, since: void 0, isEarlier: true });
  if (!result.check && site.journal.wholeRuns < MOST_WHOLE_RUNS) await checkPin(site, result);
}
async function checkPin(site, result) {
  const solved = result.findings.flatMap(
    ({ test, answer }) => answer instanceof Inconclusive ? [] : { test, answer }
  );
  const searched = /* @__PURE__ */ new Set([...site.knownTests, ...result.findings.map(({ test }) => test?.id)]);
  for (const { test, answer } of solved) {
    const setup = movedTo("good", (solved[0] ?? { answer }).answer.failing, result.heldBack);
    const whole = { ...answer.replay, selection: void 0 };
    const run = await site.journal.run(whole, { setup });
    const failure = run.reason ?? (await runnerFor(site, whole, test, answer.replay).of({ setup }) === "good" ? "" : "A test did not run.");
    if (!failure) continue;
    result.check = { failure };
    const hidden = run.isUnrelated ? [] : failedIn(run).filter((id) => !searched.has(id));
    const tests = hidden.slice(0, MOST_TESTS).map((id) => ({ id }));
    return tests.length > 0 ? { tests, steps: [whole.step], bad: setup } : void 0;
  }
  result.check = {};
}
async function merged({ versions }, earlier, added) {
  const held = new Map(earlier.map((change) => [change.name, change]));
  for (const change of added) {
    const known = held.get(change.name);
    const isCovered = known && (await versions.between(known)).includes(change.good ?? "");
    if (!isCovered) held.set(change.name, { ...change, bad: known ? known.bad : change.bad });
  }
  return [...held.values()];
}
function warnOfEarlierBreak(job, error) {
  if (!(error instanceof Failure) || error.details.cause !== "bad-input") throw error;
  job.warning(`An earlier night's break is not bisected: ${error.message}`);
}

// src/bisect/leg-breaks.ts
function readBreaks(inputs, row) {
  const reported = inputs.report ? readReportedLeg(inputs.report, row) : void 0;
  const [goodTry, badTry] = ["good", "bad"].map(
    (end) => inputs[end] ? readAttempt(inputs[end], end) : void 0
  );
  const history = historyAfter(reported);
  const lastFailure = reported?.status !== "failed" && history.lastFailed;
  const bad = badTry?.leg ?? (reported && lastFailure ? nightOf(reported, lastFailure) : reported);
  if (!bad || !(goodTry || reported))
    throw new BadInput("bisect needs two ends.", "Set good and bad to job records, or set report and leg.");
  const open = goodTry && badTry ? breaksBetween(goodTry, badTry) : badTry ? [] : history.breaks;
  const canShow = (each) => (each.new || !badTry) && !(bad.replay.install && (each.failed || each.notRun));
  const shown = open.filter(canShow).slice(0, inputs.command ? 1 : void 0);
  const candidates = shown.length > 0 ? shown : [{ since: "", new: true, lastPassed: history.lastPassed }];
  const hasNew = candidates.some((each) => each.new);
  const breaks = candidates.flatMap((each) => {
    const good = goodTry?.leg ?? (each.lastPassed && nightOf(bad, each.lastPassed));
    if (!good) return [];
    const tests = inputs.command ? [] : testsOf2(each);
    const steps = inputs.command ? [{ command: "run", inputs: { command: inputs.command }, failed: true }] : stepsFor(bad, tests);
    const since = each.new ? void 0 : each.since.slice(0, 10);
    const found = { good, since, isEarlier: hasNew && !each.new, tests, steps };
    const unrun = inputs.command || good.stack.commit !== bad.stack.commit ? [] : unrunBesideFailures(each);
    return unrun.length > 0 ? [found, { ...found, tests: unrun }] : [found];
  });
  if (breaks.every(({ isEarlier }) => isEarlier))
    throw new BadInput(`${bad.name} has never passed.`, "Set good to the record of a leg like it.");
  const others = open.filter((each) => !inputs.command || each !== shown[0]);
  return { bad, breaks, knownTests: new Set(others.flatMap((each) => testsOf2(each).map(({ id }) => id))) };
}
function breaksBetween(...nights) {
  let history = { legs: [] };
  for (const attempt of nights) {
    const { leg, tests } = decisiveLeg([attempt]);
    history = compare([{ ...leg, name: "leg" }], history, /* @__PURE__ */ new Map([["leg", tests]]));
  }
  return historyAfter(history.legs[0]).breaks;
}
function testsOf2({ failed, notRun }) {
  return failed?.names.map((id) => ({ id })) ?? notRun?.names.map((id) => ({ id, stoppedRunning: true })) ?? [];
}
function unrunBesideFailures({ failed, notRun }) {
  return (failed && notRun ? notRun.names : []).map((id) => ({ id, stoppedRunning: true, mayBeHidden: true }));
}
function stepsFor(leg, tests) {
  const suites = leg.replay.steps.filter(({ inputs }) => inputs.junit && tests.length > 0);
  const sorted = suites.toSorted((a, b) => Number(b.failed) - Number(a.failed));
  return (sorted.length > 0 ? sorted : failedSteps(leg)).map((step) => replayable(leg, step));
}

// src/bisect/pin.ts
function pinOf(heldBack, legs) {
  const lines = namedIn(heldBack).map(({ name, good }) => {
    if (name === COMMIT) return `# git checkout ${good}`;
    if (name === CANN || name === PYTHON) return `# ${shownName(name)}-version: '${good}'`;
    if (good === void 0) return `# pip uninstall ${name}`;
    if (good === FROM_CHECKOUT) return `# install ${name} from the checkout`;
    return COMMIT_ID.test(good) ? `${name} @ ${gitRequirementOf(legs, name, good)}` : `${name}==${good}`;
  });
  return lines.join("\n");
}
function whereToPin(heldBack, { replay }) {
  return namedIn(heldBack).flatMap(({ name }) => {
    const asked = replay.legPackages?.[name];
    if (asked)
      return `The leg's own ${name} outranks a requirements file, so put that line in a file for the constraints input.`;
    return name === "torch" || name === "torch-npu" || name === "vllm-ascend" ? `The stack chooses ${name}, so set ${name}-version in place of that line.` : [];
  });
}
function namedIn(heldBack) {
  return heldBack.some(({ good }) => good) ? heldBack.filter(({ good }) => good) : heldBack;
}

// src/bisect/result-text.ts
var MOST_ITEMS = 5;
var MOST_NAMED = 3;
function describeResult({ findings, heldBack, check }, legs) {
  const [leg] = legs;
  const alike = /* @__PURE__ */ new Map();
  for (const finding of findings) {
    const key = JSON.stringify([finding.since, finding.test?.stoppedRunning, describeAnswer(finding)]);
    alike.set(key, [...alike.get(key) ?? [], finding]);
  }
  const items = [...alike.values()].map((group) => [
    ...describeBroken(group, leg),
    ...group.slice(0, 1).flatMap(describeAnswer)
  ]);
  if (!leg || heldBack.length === 0) return { items };
  const passes = leg.replay.install ? "installs" : "passes";
  const isTestMissing = findings.some(({ test, answer }) => test?.stoppedRunning && answer instanceof Inconclusive);
  const isGreen = check && !check.failure && !isTestMissing;
  const lead = isGreen ? `${leg.name} ${passes} with:` : "The breaks that have a culprit pass with:";
  const rest = check ? check.failure && `The whole step still fails with that: ${check.failure}` : "The whole step was not run with that.";
  return {
    items,
    pin: { lead, lines: pinOf(heldBack, legs), notes: [...rest ? [rest] : [], ...whereToPin(heldBack, leg)] }
  };
}
function asLines({ items, pin }) {
  const pinned = pin ? [`${pin.lead}${pin.lines.includes("\n") ? "\n" : " "}${pin.lines}`, ...pin.notes] : [];
  return [...items.flat(), ...pinned];
}
function asMarkdown(title, { items, pin }, ending) {
  const stop = ending && `${items.length > 0 ? "The bisect did not finish." : "Inconclusive: no culprit is named."}`;
  const all = [
    ...items.slice(0, MOST_ITEMS).map((lines) => shortened(lines.join("\n"), 700)),
    ...items.length > MOST_ITEMS ? [`${items.length - MOST_ITEMS} more are in the log of the bisect.`] : [],
    ...ending ? [`${stop} ${textOf(ending.message, 500)}`] : []
  ];
  const pinned = pin ? [escapeMarkdown(pin.lead), codeBlock(pin.lines), ...pin.notes.map(escapeMarkdown)] : [];
  const list = all.map((text2) => `- ${escapeMarkdown(text2)}`).join("\n");
  return `${[`#### Bisect of ${escapeMarkdown(title)}`, list, ...pinned].join("\n\n")}
`;
}
function culpritsOf(findings) {
  const culprits = /* @__PURE__ */ new Map();
  for (const { test, answer } of findings) {
    for (const change of answer instanceof Inconclusive ? [] : answer.sets.flat()) {
      const { name, good = null, bad = null } = change;
      const earlier = culprits.get(describeChange(change))?.tests;
      const tests = test ? [...earlier ?? [], test.id] : earlier;
      culprits.set(describeChange(change), { name: shownName(name), good, bad, tests });
    }
  }
  return [...culprits.values()];
}
function describeBroken(group, leg) {
  const { since, test } = group[0] ?? {};
  const names = group.flatMap((each) => each.test ? textOf(each.test.id, 150) : []);
  const step = leg?.replay.install ? "the install" : "the step";
  const what = `${test?.stoppedRunning ? "No longer running" : "Failing"}${since ? ` since ${since}` : ""}`;
  const others = names.length > MOST_NAMED ? " and others" : "";
  return [`${what}: ${names.slice(0, MOST_NAMED).join(", ") || step}${others}`];
}
function describeAnswer({ answer }) {
  if (answer instanceof Flaky)
    return [`No culprit, so the changes that the report lists are no reason for a pin. ${answer.message}`];
  if (answer instanceof Inconclusive) return [`Inconclusive: no culprit is named. ${answer.message}`];
  const { sets, subjects } = answer;
  const pairs = sets.filter((set) => set.length > 1);
  return [
    ...sets.flat().map((change) => `Culprit: ${describeChange(change)}`),
    ...pairs.map((set) => `${set.map(({ name }) => shownName(name)).join(" and ")} break it together.`),
    ...sets.length > 1 ? [`It is broken in ${sets.length} separate ways.`] : [],
    ...subjects.map((subject) => `The commit says: ${textOf(subject)}`)
  ];
}
function describeChange({ name, good = "absent", bad = "absent" }) {
  return `${shownName(name)} ${good} \u2192 ${bad}`;
}

// src/commands/bisect.ts
var STOPPED = { message: "It was stopped." };
var bisect = defineCommand({
  name: "bisect",
  role: "rebuild",
  summary: "Find the package, CANN or commit that broke a leg, by replaying its broken tests, or its failed step, between two nights.",
  example: "--report report --leg cann9.1.0-910b",
  usualFlags: ["report", "leg", "good", "bad", "command", "timeout-minutes"],
  printsOwnResult: true,
  inputs: {
    good: path("The record of a job that passed. With `report`, it defaults to the last good night."),
    bad: path("The record of a job that failed. With `report`, it defaults to the latest night."),
    command: text(
      "A shell line to run in place of the step that failed. It must pass with the good versions, and fail with the bad ones."
    ),
    ...REBUILD_INPUTS,
    ...timeoutMinutes("all runs together. A bisect that is stopped goes on where it was", 180)
  },
  outputs: {
    culprits: "The smallest set of changes behind each break, as a list of `name`, the last `good` and the first `bad` version, and the `tests` that were traced to it. A name may be `cann`, `python` or `commit`.",
    pin: "Lines for a requirements file that hold the culprits back. A commit, CANN or Python is a comment there.",
    runs: "How often the step was run, whole or with a few of its tests.",
    markdown: "Path of the result as Markdown, for an issue. It is written also when no culprit is found."
  },
  async run({ inputs, job, publish, leg: row }) {
    const markdown = join9(job.folder, `culprits-${job.stepId}.md`);
    let title = row ? nameOf(row) : "the leg";
    let result = { items: [] };
    let unsolved;
    const write = (ending) => {
      const text2 = maskCredentials(asMarkdown(title, result, ending));
      writeAtomically(markdown, text2);
      return text2;
    };
    const finish = (ending) => {
      for (const line of asLines(result)) job.print(line);
      job.summary(write(ending));
    };
    write(STOPPED);
    publish({ markdown });
    try {
      const { bad, breaks, knownTests } = readBreaks(inputs, row);
      title = bad.experimental ? `${bad.name} (experimental)` : bad.name;
      const legs = [bad, ...breaks.map(({ good }) => good)];
      await bisectLeg(job, {
        bad,
        breaks,
        knownTests,
        knownInputs: REPLAYABLE_INPUTS,
        choice: inputs,
        onProgress(progress) {
          result = describeResult(progress, legs);
          unsolved = progress.findings.map(({ answer }) => answer).find((answer) => answer instanceof Inconclusive);
          write(STOPPED);
          publish({ runs: progress.runs });
          if (result.pin) publish({ culprits: culpritsOf(progress.findings), pin: result.pin.lines });
        }
      });
    } catch (error) {
      finish(asFailure(job.signal.aborted ? job.signal.reason : error));
      throw error;
    }
    finish();
    if (unsolved && !result.pin) throw unsolved;
  }
});
export {
  bisect
};
