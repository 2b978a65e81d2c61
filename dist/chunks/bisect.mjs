import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  COMMIT_ID,
  installablePackages,
  legOf,
  nameOf,
  readRecord,
  readReport
} from "./report.mjs";
import {
  run
} from "./commands-run.mjs";
import {
  smokeTest
} from "./train+train-baseline.mjs";
import {
  setupPackages
} from "./commands+pip-projects.mjs";
import {
  BUILDS_NOTE,
  INSTALLER_INPUTS,
  asWheels,
  defaultInterpreter,
  isEnvironment,
  openInstaller,
  openWheels,
  planEnvironment,
  reachIndexes
} from "./pip-installers+torch.mjs";
import {
  listReleases
} from "./git.mjs";
import {
  outcomeOf
} from "./system-job-outcome.mjs";
import {
  declaredRequirements,
  installedFrom,
  installedPackages,
  versionsOf
} from "./python.mjs";
import {
  markerHolds,
  targetOf
} from "./python+python-project-files.mjs";
import {
  parseRequirement,
  versionFits,
  wheelFits
} from "./python-requirement.mjs";
import {
  minorVersion
} from "./renovatebot-pep440.mjs";
import {
  JOB_FOLDER_VARIABLE,
  TORCH_FAMILY,
  bundlePath,
  classify,
  describeEnding,
  didYouMean,
  path,
  runChild,
  shared,
  variableName
} from "./core.mjs";
import {
  RecordFile
} from "./cann+system-job.mjs";
import {
  BadInput,
  Failure,
  MIB,
  MINUTE,
  hostArch,
  ifPossible,
  inContainer,
  isFile,
  isFolder,
  isWithin,
  randomId,
  referencesIn,
  removeTree,
  walkTree,
  withSecrets
} from "./system-store+system-text.mjs";

// src/bisect/changes.ts
var CANN = "@cann";
var PYTHON = "@python";
var COMMIT = "@commit";
var isPackage = (name) => !name.startsWith("@");
var shownName = (name) => name.replace("@", "");
var MATCHED_SETS = [
  [...TORCH_FAMILY, "triton"],
  ["vllm", "vllm-ascend"]
];
function keyOf(setup) {
  return Object.entries(setup).sort().join(" ");
}
function changesBetween(good, bad) {
  return Object.keys({ ...good, ...bad }).filter((name) => good[name] !== bad[name]).sort().map((name) => ({ name, good: good[name], bad: bad[name] }));
}
function withChanges(good, groups) {
  return movedTo(
    "bad",
    good,
    groups.flatMap(({ changes }) => changes)
  );
}
function movedTo(end, start, changes) {
  const setup = { ...start };
  for (const { name, [end]: value } of changes) {
    if (value === void 0) delete setup[name];
    else setup[name] = value;
  }
  return setup;
}
function withNeeds(groups) {
  return [...new Set(groups.flatMap((group) => [...group.needs, group]))];
}
function groupChanges(changes, dependencies, isSuspect) {
  const direct = directNeeds(changes, dependencies);
  const reached = new Map(
    changes.map((change) => {
      const found = /* @__PURE__ */ new Set([change]);
      for (const next of found) for (const need of direct.get(next) ?? []) found.add(need);
      return [change, found];
    })
  );
  const requires = (a, b) => [dependencies.good, dependencies.bad].some((end) => end.get(a.name)?.some(({ name }) => name === b.name));
  const groups = /* @__PURE__ */ new Map();
  const groupOf = (change) => {
    const known = groups.get(change);
    if (known) return known;
    const all = changes.filter((other) => reached.get(change)?.has(other));
    const members = all.filter((other) => reached.get(other)?.has(change));
    const roots = members.filter((member) => !members.some((other) => other !== member && requires(other, member)));
    const isMatched = members.length > 1 && members.some(({ name }) => MATCHED_SETS.flat().includes(name));
    const group = {
      changes: members,
      needs: withNeeds(all.filter((other) => !members.includes(other)).map(groupOf)),
      leader: roots.length === 1 && !isMatched ? roots[0] : void 0,
      isSuspect: members.some(({ name }) => isSuspect(name))
    };
    for (const member of members) groups.set(member, group);
    return group;
  };
  return withNeeds(changes.map(groupOf).sort((a, b) => Number(b.isSuspect) - Number(a.isSuspect)));
}
function directNeeds(changes, dependencies) {
  const byName = new Map(changes.map((change) => [change.name, change]));
  const needs = new Map(changes.map((change) => [change, /* @__PURE__ */ new Set()]));
  const fits = (version, { specifier }) => version !== void 0 && versionFits(version, specifier);
  for (const change of changes) {
    for (const requirement of dependencies.bad.get(change.name) ?? []) {
      const other = byName.get(requirement.name);
      if (other && fits(other.bad, requirement) && !fits(other.good, requirement)) needs.get(change)?.add(other);
    }
    for (const requirement of dependencies.good.get(change.name) ?? []) {
      const other = byName.get(requirement.name);
      if (other && fits(other.good, requirement) && !fits(other.bad, requirement)) needs.get(other)?.add(change);
    }
    for (const name of MATCHED_SETS.find((set) => set.includes(change.name)) ?? []) {
      const other = byName.get(name);
      if (other) needs.get(change)?.add(other);
    }
  }
  return needs;
}

// src/bisect/recorded-leg.ts
import { fileURLToPath } from "node:url";
var FROM_CHECKOUT = "checkout";
var USABLE_URL = /^(https?|ssh|git|file):\/\/[^\s*]+$/;
function readAttempt(path2, input) {
  const refuse = (why) => new BadInput(`${input} (${path2}) ${why}.`, "Give the file that a step's record output names.");
  if (!isFile(path2)) throw refuse("is not a file");
  const { record, problem } = readRecord(path2);
  if (problem) throw refuse(`cannot be read: ${problem}`);
  const leg = record && legOf(record, "");
  if (!leg) throw refuse("is not the record of a job that set up or ran anything");
  return { leg, record };
}
function readReportedLeg(path2, row) {
  const name = row && nameOf(row);
  const legs = readReport(path2, "report")?.legs;
  if (!legs) throw new BadInput(`There is no report at ${path2}.`, "Give report.json, or the folder that holds it.");
  const names = legs.map((leg2) => leg2.name);
  const leg = legs.find((each) => each.name === (name ?? (names.length === 1 && names[0])));
  if (!leg) {
    const fix = `${didYouMean(name ?? "", names)}Set leg to one of: ${names.slice(0, 30).join(", ")}.`;
    throw new BadInput(name ? `The report has no leg ${name}.` : "leg is not set.", fix);
  }
  return leg;
}
function nightOf({ name, plan, experimental }, snapshot) {
  return { name, plan, experimental, ...snapshot };
}
function setupOf(leg) {
  const { stack, replay, device } = leg;
  const packages = installablePackages(leg).map(([name, version]) => [
    name,
    folderInCheckout(leg, name) === void 0 ? replay.sources[name]?.commit ?? version : FROM_CHECKOUT
  ]);
  if (packages.length === 0 && !replay.install) {
    throw new BadInput(
      `The record of ${leg.name} lists no packages.`,
      "Its job ended before anything was installed. Read the cause in the report, or use a later record."
    );
  }
  const others = [
    // A rehearsal loads no CANN.
    [CANN, device === "cpu" ? void 0 : /^\d[\w.]*$/.exec(stack["cann-version"] ?? "")?.[0]],
    // Patch releases are seldom to be had, and seldom matter.
    [PYTHON, /^3\.\d+/.exec(stack["python-version"] ?? "")?.[0]],
    [COMMIT, COMMIT_ID.exec(stack.commit ?? "")?.[0]]
  ];
  return Object.fromEntries([...packages, ...others.filter(([, value]) => value)]);
}
function folderInCheckout({ replay }, name) {
  const { kind, url } = replay.sources[name] ?? {};
  const folder = (kind === "editable" || kind === "folder") && ifPossible(() => fileURLToPath(`${url}`));
  const workspace = replay.workspace;
  return folder && workspace && isWithin(folder, workspace) ? folder.slice(workspace.length) : void 0;
}
function gitSourceOf(legs, name, commit) {
  const sources = legs.flatMap(({ replay }) => {
    const asked = /^git\+(?<url>.+)@(?<commit>[\da-f]+)(?:#.*\bsubdirectory=(?<subdirectory>[^&]+).*)?$/.exec(
      replay.legPackages?.[name] ?? ""
    );
    return [replay.sources[name], asked?.groups].filter((source) => source?.commit);
  });
  const { url: recordedUrl = "", subdirectory } = sources.find((source) => source?.commit === commit) ?? sources[0] ?? {};
  const url = withSecrets(recordedUrl);
  return USABLE_URL.test(url) ? { url, fragment: subdirectoryFragment(subdirectory) } : void 0;
}
function gitRequirementOf(legs, name, commit) {
  const source = gitSourceOf(legs, name, commit);
  return source && `git+${source.url}@${commit}${source.fragment}`;
}
function subdirectoryFragment(subdirectory = "") {
  return /^[\w./-]+$/.test(subdirectory) ? `#subdirectory=${subdirectory}` : "";
}

// src/bisect/replay-step.ts
import { join, relative, resolve } from "node:path";

// src/bisect/moved-paths.ts
import { chmodSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
var LARGEST_SCRIPT = MIB;
var PATH_START = String.raw`(?:(?<![\w.})-]|:/)|(?<=:-|\s-[A-Za-z]))`;
function withFoldersMoved(text, folders, to) {
  const literals = [...folders, to].toSorted((a, b) => b.length - a.length).map(literally);
  const pattern = new RegExp(`${PATH_START}(?:${literals.join("|")})(?![\\w.-])`, "g");
  return folders.length > 0 ? text.replace(pattern, () => to) : text;
}
function literally(path2) {
  return path2.replace(/[^\w/]/g, "\\$&");
}
function spellingsOf(folder) {
  const rest = isWithin(folder, homedir()) ? folder.slice(homedir().length) : "";
  return [folder, ...rest ? ["~", "$HOME", `\${HOME}`].map((home) => home + rest) : []];
}
function moveFoldersInFiles(copy, since, foldersIn) {
  const asBytes = (path2) => Buffer.from(path2).toString("latin1");
  for (const { path: path2, stats } of walkTree(copy)) {
    const isCandidate = stats.isFile() && stats.size <= LARGEST_SCRIPT && stats.ctimeMs >= since;
    const folders = isCandidate && !isWithin(path2, `${copy}/.git`) ? foldersIn(path2).map(asBytes) : [];
    const text = folders.length > 0 ? readFileSync(path2, "latin1") : "";
    if (text.includes("\0") || !folders.some((folder) => text.includes(folder))) continue;
    const moved = withFoldersMoved(text, folders, asBytes(copy));
    if (moved === text) continue;
    if (folders.every(isPlain) && !isPlain(copy)) {
      const message = `${path2.slice(copy.length + 1)} names the project's folder, and ${copy} would need quotes in its place.`;
      throw new BadInput(message, `Set ${JOB_FOLDER_VARIABLE} to a folder without spaces or punctuation in its path.`);
    }
    chmodSync(path2, stats.mode | 128);
    writeFileSync(path2, moved, "latin1");
    chmodSync(path2, stats.mode);
    utimesSync(path2, stats.atime, stats.mtime);
  }
}
function isPlain(path2) {
  return !/[\s'"`\\;&|<>()*?[\]#]/.test(path2);
}

// src/bisect/replay-step.ts
var PYTHON_PROGRAMS = "python3?|pip3?|pytest|torchrun|activate";
function isInstall({ command }) {
  return command === "setup-packages";
}
function replayOf(leg, step, known, checkout, original) {
  const command = step.command === "run" || step.command === "setup-packages" ? step.command : "smoke-test";
  const { workspace, legPackages } = leg.replay;
  const folders = [workspace, original].flatMap((folder2) => folder2 && folder2 !== "/" ? folder2 : []);
  const { framework } = leg.plan;
  const isLegsOwn = (name) => !known[command][name]?.runnerMaySet || name === "constraints" && isInstall(step);
  const inputs = Object.entries({ ...framework && !step.inputs.command && { framework }, ...step.inputs }).filter(([name]) => Object.hasOwn(known[command], name) && isLegsOwn(name)).map(([name, text]) => [name, withFoldersMoved(text, folders, checkout)]);
  if (isInstall(step) && legPackages) inputs.push(["leg", JSON.stringify({ packages: legPackages })]);
  const { cwd = "" } = step;
  const folder = workspace && isWithin(cwd, workspace) && !cwd.includes("..") ? cwd.slice(workspace.length) : "";
  const prefix = /^(\/.+)\/bin\/[^/]+$/.exec(leg.replay.interpreter ?? "")?.[1];
  const recordedVenv = prefix && withFoldersMoved(resolve(prefix), folders, checkout);
  return { command, inputs: Object.fromEntries(inputs), cwd: join(checkout, folder), recordedVenv };
}
function argumentsOf({ command, inputs, cwd, recordedVenv }, venv) {
  const places = recordedVenv ? [recordedVenv, relative(cwd, recordedVenv), `./${relative(cwd, recordedVenv)}`] : [];
  const programs = new RegExp(
    `(?<![\\w./})-])(?:${places.map(literally).join("|")})(?=/bin/(?:${PYTHON_PROGRAMS})\\b)`,
    "g"
  );
  const flags = Object.entries(inputs).flatMap(([name, recorded]) => {
    const text = recordedVenv && name === "command" ? recorded.replace(programs, () => venv) : recorded;
    return text.startsWith("-") ? [`--${name}=${text}`] : [`--${name}`, text];
  });
  return [command, "--venv", venv, ...flags];
}
var GIVE_A_COMMAND = "Set command to a line that fails as the leg did.";
function failedSteps(leg) {
  const { steps, install, legPackages = {} } = leg.replay;
  const step = steps.find(({ failed }) => failed);
  if (!step) {
    const message = `The record of ${leg.name} holds no failed smoke-test, run or install of packages to replay.`;
    throw new BadInput(message, GIVE_A_COMMAND);
  }
  if (!isInstall(step)) return [step];
  const lines = (install?.requirements ?? []).map((line) => {
    const { name = "", location } = parseRequirement(line) ?? {};
    return location && Object.hasOwn(legPackages, name) ? name : line;
  });
  const forms = [step, { ...step, inputs: { packages: lines.join("\n") } }];
  const usable = forms.filter(({ inputs }) => inputs.packages || inputs.requirements);
  return usable.length > 0 ? usable : [step];
}
function replayable({ name }, step) {
  const fix = GIVE_A_COMMAND;
  const inputs = Object.fromEntries(Object.entries(step.inputs).map(([input, text]) => [input, withSecrets(text)]));
  const texts = Object.values(inputs).join("\n");
  const unset = referencesIn(texts).join(", ");
  if (unset) {
    const message = `The failed step of ${name} was given a secret, the value of ${unset}, which is not set here.`;
    throw new BadInput(message, `Set ${unset} for bisect too.`);
  }
  if (/(?<!\*)\*{3}(?!\*)/.test(texts))
    throw new BadInput(`The failed step of ${name} was given a secret, which the record lacks.`, fix);
  if (Number(step.inputs.nodes) > 1) throw new BadInput(`The failed step of ${name} needs several nodes.`, fix);
  return { ...step, inputs };
}

// src/bisect/setup-restorer.ts
import { basename, join as join3 } from "node:path";

// src/bisect/folder-state.ts
import {
  chmodSync as chmodSync2,
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  symlinkSync,
  utimesSync as utimesSync2
} from "node:fs";
import { dirname, join as join2 } from "node:path";
function stateOf(root, isLeftOut = () => false) {
  const state = /* @__PURE__ */ new Map();
  const add = (path2) => {
    const stats = ifPossible(() => lstatSync(join2(root, path2), { bigint: true }));
    if (!stats) return;
    state.set(path2, stampOf(stats));
    const names = stats.isDirectory() && ifPossible(() => readdirSync(join2(root, path2))) || [];
    for (const name of names) if (!isLeftOut(join2(root, path2, name))) add(`${path2}/${name}`);
  };
  add("");
  return state;
}
function compareStates(earlier, later) {
  return {
    added: [...later.keys()].filter((path2) => !earlier.has(path2)),
    changed: [...earlier.keys()].filter((path2) => earlier.get(path2) !== later.get(path2))
  };
}
var Backup = class {
  constructor(folder, backup) {
    this.folder = folder;
    this.backup = backup;
  }
  folder;
  backup;
  #state = /* @__PURE__ */ new Map();
  async undoing(work) {
    const before = stateOf(this.folder);
    const sinceLastTime = compareStates(before, this.#state);
    await copyOver(this.folder, this.backup, sinceLastTime);
    const result = await work();
    await copyOver(this.backup, this.folder, compareStates(before, stateOf(this.folder)));
    this.#state = stateOf(this.folder);
    return result;
  }
};
async function copyOver(from, to, differences, copy = copyEntry) {
  for (const path2 of differences.added) await removeTree(join2(to, path2));
  for (const path2 of differences.changed) {
    const [source, target] = [join2(from, path2), join2(to, path2)];
    if (!isRealFolder(source) || !isRealFolder(target)) await removeTree(target);
    copy(source, target);
  }
}
function isRealFolder(path2) {
  return ifPossible(() => lstatSync(path2).isDirectory()) ?? false;
}
function copyEntry(source, target) {
  const stats = lstatSync(source);
  mkdirSync(stats.isDirectory() ? target : dirname(target), { recursive: true });
  if (stats.isDirectory()) chmodSync2(target, stats.mode | 448);
  else if (stats.isSymbolicLink()) symlinkSync(readlinkSync(source), target);
  else if (stats.isFile()) {
    copyFileSync(source, target, constants.COPYFILE_FICLONE);
    utimesSync2(target, stats.atimeMs / 1e3, stats.mtimeMs / 1e3);
  }
}
function stampOf(stats) {
  return stats.isDirectory() ? `${stats.mode}` : `${stats.mode} ${stats.ino} ${stats.size} ${stats.mtimeNs}`;
}

// src/bisect/restore-packages.ts
import { fileURLToPath as fileURLToPath2 } from "node:url";
var BUILT_PACKAGES = ["vllm-ascend", "vllm", "apex"];
var PackageRestorer = class {
  constructor(installer, options) {
    this.installer = installer;
    this.options = options;
    this.#setups = options.legs.map(setupOf);
  }
  installer;
  options;
  #setups;
  /** What each package without a release's version was last installed from. */
  #installed = /* @__PURE__ */ new Map();
  #refused = /* @__PURE__ */ new Map();
  /** Returns the packages that are not as they were recorded, each with the reason. */
  async restore(setup) {
    const { installer } = this;
    const wanted = Object.entries(setup).filter(([name]) => isPackage(name));
    for (const [name] of wanted) this.#refused.delete(`${name} ${FROM_CHECKOUT}`);
    const missing = () => {
      const packages = installer.packages();
      return wanted.filter(([name, value]) => !this.#has(name, value, setup, packages));
    };
    const due = () => missing().filter(([name, value]) => !this.#refused.has(`${name} ${value}`));
    const isPlain2 = ([name, value]) => !BUILT_PACKAGES.includes(name) && this.#targetOf(name, value) === `${name}==${value}`;
    await this.#makeWayForReleases(wanted.filter(isPlain2));
    await this.#installPins(due().filter(isPlain2));
    for (const [name, value] of due()) if (!this.#has(name, value, setup)) await this.#installOne(name, value, setup);
    await this.#installPins(due().filter(isPlain2));
    const extra = [...installer.packages()].filter(([name]) => name !== "pip" && !Object.hasOwn(setup, name));
    const own = extra.filter(([, { metadataFolder }]) => isWithin(metadataFolder, installer.python.prefix));
    await installer.uninstall(
      own.map(([name]) => name),
      { quiet: true }
    );
    for (const [name] of own) this.#installed.delete(name);
    return new Map(
      missing().map(([name, value]) => [
        name,
        this.#refused.get(`${name} ${value}`) ?? "another version is in the way"
      ])
    );
  }
  /** Lets a release that neither end had move its dependencies, and returns those that moved. */
  async satisfy(name) {
    if (!this.unmet().some((line) => line.startsWith(`${name} needs `))) return {};
    const before = versionsOf(this.installer.packages());
    const needs = (this.dependencies().get(name) ?? []).map(({ text }) => text);
    await this.#attempt(() => this.installer.install([`${name}==${before[name]}`, ...needs], { quiet: true }));
    const after = Object.entries(versionsOf(this.installer.packages()));
    return Object.fromEntries(after.filter(([other, now]) => before[other] !== now));
  }
  releasesOf(name) {
    return listReleases(this.installer.context(this.options.sources), name);
  }
  dependencies() {
    const platform = targetOf(this.installer.python);
    return new Map(
      [...this.installer.packages()].map(([name, installed]) => [
        name,
        declaredRequirements(installed).filter(({ marker }) => markerHolds(marker, platform))
      ])
    );
  }
  /** As `pip check` would list them. */
  unmet() {
    const packages = this.installer.packages();
    return [...this.dependencies()].flatMap(
      ([name, needs]) => needs.filter((need) => !versionFits(packages.get(need.name)?.version, need.specifier)).map((need) => `${name} needs ${need.name}`)
    );
  }
  #has(name, value, setup, packages = this.installer.packages()) {
    const installed = packages.get(name);
    if (!installed) return false;
    if (this.#installed.get(name) === stampOf2(value, setup)) return true;
    const wantsFile = this.#recordOf(name, value)?.replay.sources[name]?.kind === "archive" && this.#targetOf(name, value) !== `${name}==${value}`;
    return installed.version === value && (!wantsFile || installedFrom(installed) !== void 0);
  }
  #recordOf(name, value) {
    return this.options.legs[this.#setups.findIndex((setup) => setup[name] === value)];
  }
  /** What to give the installer. Undefined for a folder that this machine lacks. */
  #targetOf(name, value) {
    const leg = this.#recordOf(name, value);
    if (leg && value === FROM_CHECKOUT) return this.options.checkout + folderInCheckout(leg, name);
    const { kind, url: recordedUrl = "", subdirectory } = leg?.replay.sources[name] ?? {};
    const url = withSecrets(recordedUrl);
    const path2 = url.startsWith("file:") ? ifPossible(() => fileURLToPath2(url)) : void 0;
    if (kind === "editable" || kind === "folder") {
      if (!path2 || !isFolder(path2)) return void 0;
      if (!COMMIT_ID.test(value)) return path2;
    }
    if (kind === "git" || COMMIT_ID.test(value)) {
      const requirement = COMMIT_ID.test(value) && gitRequirementOf(this.options.legs, name, value);
      return requirement ? `${name} @ ${requirement}` : void 0;
    }
    const { named, offered } = this.options.wheels;
    const platform = { python: minorVersion(this.installer.python.version), arch: hostArch() };
    const given = asWheels(kind === "archive" ? [...named, ...offered] : named).find(
      (wheel) => wheel.name === name && wheel.version === value && wheelFits(wheel, platform)
    )?.location;
    const recorded = kind === "archive" && USABLE_URL.test(url) && (path2 === void 0 || isFile(path2));
    return given ?? (recorded ? `${name} @ ${url}${subdirectoryFragment(subdirectory)}` : `${name}==${value}`);
  }
  /** A commit or a wheel of one's own may carry a release's number, and an installer takes each for the other. */
  async #makeWayForReleases(pins) {
    const { installer } = this;
    const packages = installer.packages();
    const others = [];
    for (const [name, value] of pins) {
      const installed = packages.get(name);
      const isOurs = installed && isWithin(installed.metadataFolder, installer.python.prefix);
      if (isOurs && installedFrom(installed)) others.push(name);
      const { url } = this.#recordOf(name, value)?.replay.sources[name] ?? {};
      if (url && (isOurs || !installed))
        this.options.warn(
          `${name} ${value} came from ${url}, which is not to be had here. Give that wheel in wheels, or a release of the same number stands in.`
        );
    }
    await installer.uninstall(others, { quiet: true });
    for (const name of others) this.#installed.delete(name);
  }
  /** One pin that cannot be had fails the whole batch, so a failed batch is halved. */
  async #installPins(pins) {
    const [first] = pins;
    if (!first) return;
    const refusal = await this.#install(pins.map(([name, version]) => `${name}==${version}`));
    if (refusal === void 0) return;
    if (pins.length === 1) return void this.#refused.set(first.join(" "), refusal);
    await this.#installPins(pins.slice(0, pins.length >> 1));
    await this.#installPins(pins.slice(pins.length >> 1));
  }
  async #installOne(name, value, setup) {
    const target = this.#targetOf(name, value);
    const { kind, url } = this.#recordOf(name, value)?.replay.sources[name] ?? {};
    let refusal;
    if (target === void 0) refusal = `it came from ${url}, which is not to be had here`;
    else if (target === `${name}==${value}` && BUILT_PACKAGES.includes(name))
      refusal = await this.options.build(name, setup);
    else if (!isFolder(target)) refusal = await this.#install([target], true);
    else {
      const launcher = value === FROM_CHECKOUT ? this.options.buildLauncher : void 0;
      const options = { editable: kind === "editable", quiet: true, launcher };
      const install = (buildIsolation) => this.#attempt(() => this.installer.installCheckout(name, target, { ...options, buildIsolation }));
      refusal = await install(false) && await install(true);
    }
    if (refusal === void 0 && target !== `${name}==${value}`) this.#installed.set(name, stampOf2(value, setup));
    else this.#installed.delete(name);
    if (refusal !== void 0) this.#refused.set(`${name} ${value}`, refusal);
  }
  #install(targets, reinstall = false) {
    const options = { dependencies: false, unguardedFrom: this.options.sources, quiet: true, reinstall };
    return this.#attempt(() => this.installer.install(targets, options));
  }
  /** Returns the installer's refusal. An outage or a runner's fault says nothing of the package, and ends the work. */
  async #attempt(install) {
    try {
      await install();
      return void 0;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const { retry, blame } = classify(error.details);
      if (retry || blame === "runner") throw error;
      return error.message;
    }
  }
};
function stampOf2(value, setup) {
  return value === FROM_CHECKOUT ? `${value} ${setup[COMMIT]}` : value;
}

// src/bisect/setup-restorer.ts
var SETTINGS = [
  "store",
  "wheels",
  "cann-root",
  "cann-mirror",
  "index-url",
  "torch-index-url",
  "ascend-index-url"
];
var isCache = (path2) => ["__pycache__", BUILDS_NOTE].includes(basename(path2));
var SOURCE_AND_RUN = `. "$1"; export ${JOB_FOLDER_VARIABLE}="$2"; shift 2; exec "$@"`;
var SetupRestorer = class {
  constructor(job, choice, legs, places) {
    this.job = job;
    this.choice = choice;
    this.legs = legs;
    this.places = places;
  }
  job;
  choice;
  legs;
  places;
  /** For each CANN that was tried, the file that loads it or why there is none. */
  #canns = /* @__PURE__ */ new Map();
  #startedAt = Date.now();
  #environments = /* @__PURE__ */ new Map();
  #warned = /* @__PURE__ */ new Set();
  async restore(setup) {
    const { [CANN]: cann, [PYTHON]: python = "" } = setup;
    const packages = await this.open(setup);
    if (cann && !this.#canns.has(cann)) await this.#setUpCann(cann);
    const { envFile, problem } = this.#canns.get(cann ?? "") ?? {};
    const unrestored = await packages.restore(setup);
    const { version } = packages.installer.python;
    if (python && minorVersion(version) !== python) unrestored.set(PYTHON, `Python ${version} stands in for it`);
    if (problem) unrestored.set(CANN, problem);
    return { packages, unrestored, envFile };
  }
  /** Each trial restores a whole setup, and so meets the same gaps again. */
  warnOnce(text) {
    if (!this.#warned.has(text)) this.job.warning(text);
    this.#warned.add(text);
  }
  /** Removes what `work` adds to the setup's venv. If it changes an installed file, the next trial gets a new venv. */
  async undoing({ [PYTHON]: python = "" }, work) {
    const venv = this.places.venvFor(python);
    const before = stateOf(venv, isCache);
    const result = await work();
    const { added, changed } = compareStates(before, stateOf(venv, isCache));
    if (changed.length > 0) {
      this.job.debug(`The run changed ${venv}${changed[0]}, so the venv is made anew.`);
      this.#environments.delete(python);
    }
    for (const path2 of changed.length > 0 ? [""] : added) await removeTree(venv + path2);
    return result;
  }
  /** Runs `ascend-ci` in the setup's CANN as a job of its own, so that nothing it exports or records reaches this one. */
  async run({ [CANN]: cann = "" }, args, { isFreshJob, ...options }) {
    const folder = join3(this.job.folder, "jobs", isFreshJob ? randomId() : `cann${cann}`);
    const envFile = this.#canns.get(cann)?.envFile ?? "/dev/null";
    const settings = SETTINGS.map((name) => [variableName(name), [this.choice[name] ?? []].flat().join("\n")]);
    const mirrors = this.choice["git-mirror"]?.map(({ from, to }) => `${from}=${to}`) ?? [];
    settings.push([variableName("git-mirror"), mirrors.join("\n")]);
    settings.push([variableName("store-limit"), `${this.choice["store-limit"]}b`]);
    const timeoutMs = this.#startedAt + this.choice["timeout-minutes"] * MINUTE - Date.now();
    if (timeoutMs <= 0) throw outOfTime();
    const earlier = new RecordFile(folder).read().steps.map(({ id }) => id);
    const ending = await runChild(this.job, {
      ...options,
      label: `ascend-ci ${args[0]}`,
      program: "sh",
      args: ["-c", SOURCE_AND_RUN, "sh", envFile, folder, process.execPath, "--", bundlePath("cli.mjs"), ...args],
      env: { ...Object.fromEntries(settings.filter(([, text]) => text)), ...options.env },
      timeoutMs
    });
    if (ending.endedBy === "deadline") throw outOfTime();
    const record = new RecordFile(folder).read();
    const steps = record.steps.filter(({ id }) => !earlier.includes(id));
    const tests = steps.map(({ id }) => record.tests?.[id]).find(Boolean);
    if (ending.ok) return { tests };
    const { error, suspects } = outcomeOf({ ...record, steps });
    const killed = { ...classify({ cause: "cancelled" }), message: `${ending.label} ${describeEnding(ending)}.` };
    return { error: { fix: "Run it again.", ...error ?? killed, log: ending.logFile }, suspects, tests };
  }
  /** Creates the setup's venv, if this is its first use. */
  async open({ [PYTHON]: python = "" }) {
    const packages = this.#environments.get(python) ?? await this.#openEnvironment(python);
    this.#environments.set(python, packages);
    return packages;
  }
  async #setUpCann(version) {
    const chip = this.choice.chip ?? this.legs[0]?.plan.chip;
    const envFile = this.places.envFileFor(version);
    const args = [
      "setup-cann",
      `--cann-version=${version}`,
      `--env-file=${envFile}`,
      ...chip ? [`--chip=${chip}`] : []
    ];
    const { error } = await this.job.phase(
      `Setting up CANN ${version}`,
      () => this.run({ [CANN]: version }, args, { quiet: true, cwd: this.job.folder })
    );
    this.#canns.set(version, error ? { problem: error.message } : { envFile });
  }
  async #openEnvironment(python) {
    const { job, choice, legs } = this;
    const installer = await openInstaller(job, { ...choice, ignoresPins: true }, await this.#planVenv(python));
    const has = (name, label = "") => legs.some(({ packages }) => packages[name]?.includes(label));
    const needs = { torch: has("torch", "+cpu") ? "required" : "unused", ascend: has("torch-npu") };
    const wheels = await openWheels(choice.wheels);
    const sources = await reachIndexes(job, installer.pipSettings, choice, needs, wheels.folders);
    const build = async (name, setup) => {
      const versions = ["vllm-ascend", "vllm"].flatMap(
        (part) => setup[part] ? `--${part}-version=${setup[part].replace(/\+.*/, "")}` : []
      );
      const command = name === "apex" ? ["build-apex"] : ["build-vllm-ascend", ...versions];
      const args = [...command, "--venv", installer.python.prefix];
      return (await this.run(setup, args, { cwd: job.folder })).error?.message;
    };
    const warn = (text) => this.warnOnce(text);
    const { checkout, buildLauncher } = this.places;
    return new PackageRestorer(installer, { warn, legs, sources, build, wheels, checkout, buildLauncher });
  }
  async #planVenv(version) {
    const { job } = this;
    const choice = { ...this.choice, venv: this.places.venvFor(version) };
    const plan = await planEnvironment(job, { ...choice, "python-version": version || void 0 }).catch((error) => {
      if (!(error instanceof Failure) || !version) throw error;
      return planEnvironment(job, choice);
    });
    const base = inContainer() ? await defaultInterpreter() : void 0;
    const isImages = base?.basePrefix === plan.python.basePrefix && !isEnvironment(base) && installedPackages(base).has("torch-npu");
    return plan.newVenv && isImages ? { python: base, newVenv: { ...plan.newVenv, seesBasePackages: true } } : plan;
  }
};
function outOfTime() {
  const fix = "Run it again with the same store, and it goes on where it stopped; or raise timeout-minutes.";
  return new Failure("The time limit ran out.", { cause: "timeout", fix });
}

// src/commands/inputs/rebuild.ts
var { venv: _venv, python: _python, constraints: _constraints, ...installerInputs } = INSTALLER_INPUTS;
var REBUILD_INPUTS = {
  report: path("A `report.json` or its folder, in which `leg` names the leg."),
  ...shared("wheels", "chip", "cann-root", "cann-mirror"),
  ...installerInputs
};
var REPLAYABLE_INPUTS = {
  run: run.inputs,
  "smoke-test": smokeTest.inputs,
  "setup-packages": setupPackages.inputs
};

export {
  CANN,
  PYTHON,
  COMMIT,
  isPackage,
  shownName,
  keyOf,
  changesBetween,
  withChanges,
  movedTo,
  withNeeds,
  groupChanges,
  FROM_CHECKOUT,
  readAttempt,
  readReportedLeg,
  nightOf,
  setupOf,
  gitSourceOf,
  gitRequirementOf,
  spellingsOf,
  moveFoldersInFiles,
  isInstall,
  replayOf,
  argumentsOf,
  failedSteps,
  replayable,
  stateOf,
  compareStates,
  Backup,
  copyOver,
  isRealFolder,
  copyEntry,
  SetupRestorer,
  REBUILD_INPUTS,
  REPLAYABLE_INPUTS
};
