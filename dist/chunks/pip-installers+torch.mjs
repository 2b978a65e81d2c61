import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  findNightly,
  followsUpstream,
  gitEnvironment,
  isGitUrl,
  legVersions,
  listReleases,
  listSome,
  newestCommit,
  newestRelease
} from "./git.mjs";
import {
  restoreByteCode,
  runPayload,
  saveByteCode
} from "./python+python-reuse.mjs";
import {
  withLogin
} from "./python-index-login.mjs";
import {
  DISK_FULL,
  PASSED_OVER_WHEEL,
  assertVersion,
  describeInstall,
  findSourceFault,
  installFailure,
  isUnresolved,
  isUvTransferFailure,
  missingPackage,
  wrongHash
} from "./pip-installers-install-failure.mjs";
import {
  ASCEND_INDEX_PACKAGES,
  NONE,
  STACK_PACKAGES,
  allExtraIndexes,
  allLinks,
  asListItem,
  bareAddress,
  bundledPipWheel,
  faultOfPage,
  fetchFromIndex,
  fetchPage,
  fetchRevision,
  fetchTail,
  indexFailure,
  indexesAreOff,
  isPublicIndex,
  isSourceFailure,
  isUrl,
  listSetting,
  localFiles,
  namedAs,
  namedIndex,
  pipArguments,
  pipVariables,
  projectPage,
  readPipSettings,
  releaseOfFile,
  trustedHosts,
  undeclaredLimits,
  uvIsOffline,
  uvVariables,
  withLoginOf,
  withoutIndexes,
  words
} from "./pip-indexes.mjs";
import {
  JOURNAL_NAME,
  changedAt,
  declaredRequirements,
  installedFrom,
  installedPackages,
  isNewerThanInstall,
  isSatisfied,
  missingFiles,
  readJournal,
  recordPackages,
  recordedFiles,
  unfinishedTest,
  versionsOf
} from "./python.mjs";
import {
  installLine,
  needOf
} from "./system-programs.mjs";
import {
  asksForNightly,
  enforceGrade,
  resolveStack
} from "./stack-resolver.mjs";
import {
  CANN_NEEDS
} from "./stack-cann-python-needs.mjs";
import {
  readProjectText,
  readRequirementsTxt,
  readToml,
  valueAt
} from "./python-project-files.mjs";
import {
  NO_INDEX,
  contentOf,
  markerHolds,
  splitExtras,
  targetOf
} from "./python+python-project-files.mjs";
import {
  parseRequirement,
  parseRequirements,
  parseWheelName,
  projectName,
  versionFits,
  wheelFits
} from "./python-requirement.mjs";
import {
  frameworkRows,
  nearestRow,
  rowOf,
  tablesWith
} from "./stack-tables.mjs";
import {
  NIGHTLY,
  baseVersion,
  buildVersion,
  compareWheels,
  isDevelopmentBuild,
  isForTorch,
  isLocalBuild,
  isNightly,
  isPrerelease,
  mayPair,
  meets,
  minorVersion,
  parsePythonRequest,
  parseSpecifier,
  parseWheelRequest,
  parseWheelVersion,
  publicVersion
} from "./renovatebot-pep440.mjs";
import {
  parseCannRequest
} from "./stack-versions-cann-request.mjs";
import {
  CAUSES,
  COMPANIONS,
  DEFAULT_ASCEND_INDEX,
  DEFAULT_TORCH_INDEX,
  FRAMEWORKS,
  GRADES,
  PAIR_INPUTS,
  TORCH_FAMILY,
  TORCH_LIBRARIES,
  TORCH_PAIR,
  childFailure,
  choice,
  describeEnding,
  didYouMean,
  escapeMarkdown,
  isDefaultJobFolder,
  isGlob,
  isSound,
  payloadPath,
  runChild,
  runOrFail,
  shared,
  startChild,
  variableName,
  withDefault
} from "./core.mjs";
import {
  ABI_FOLDER,
  abiOfTorchOnPath,
  behindVenv,
  driverLibraryFolders,
  probe,
  resultOrFailure,
  searchPath,
  withCann,
  withEnvironment
} from "./cann+system-job.mjs";
import {
  BadInput,
  CHIPS,
  Failure,
  LONGEST_VERSION,
  MIB,
  MINUTE,
  PYTHON_KIND,
  SECOND,
  StoreEntry,
  acquireLock,
  cacheFolder,
  chipLacks,
  chipOfCann,
  entryAt,
  environmentState,
  findProgram,
  glibcVersion,
  hostArch,
  ifPossible,
  inContainer,
  isFile,
  isFolder,
  isShellJob,
  isWithin,
  jobCann,
  listFolder,
  mayAccess,
  messageOf,
  narrowed,
  noteEnvironment,
  randomId,
  readJsonIfPresent,
  readState,
  readTextIfPresent,
  splitPathList,
  stateOfCann,
  storeFolder,
  writeAtomically,
  writeLauncher
} from "./system-store+system-text.mjs";

// src/pip/guard/cuda.ts
var LIBRARIES = [
  ...["cublas", "cuda-cupti", "cuda-nvcc", "cuda-nvrtc", "cuda-runtime", "cudnn", "cufft", "cufile", "curand"],
  ...["cusolver", "cusparse", "cusparselt", "nccl", "nvjitlink", "nvshmem", "nvtx"]
];
var CUDA_PACKAGES = [
  ...LIBRARIES.flatMap((library) => ["", "-cu11", "-cu12", "-cu13"].map((suffix) => `nvidia-${library}${suffix}`)),
  "cuda-bindings",
  "cuda-toolkit"
];
function torchNeedsCuda(packages) {
  const torch = packages.get("torch");
  if (torch === void 0 || torch.version.includes("+cpu")) return false;
  const target = { python: "3.11", arch: hostArch() };
  return declaredRequirements(torch).some(
    ({ name, marker }) => CUDA_PACKAGES.includes(name) && ifPossible(() => markerHolds(marker, target))
  );
}
function cudaBans(packages) {
  return CUDA_PACKAGES.filter((name) => !packages.has(name)).map((name) => `${name}<0`);
}

// src/pip/guard/guard.ts
import { basename, join } from "node:path";
var GUARDED = [...TORCH_PAIR, ...TORCH_LIBRARIES];
var CONSTRAINTS_NAME = "ascend-ci-guard.txt";
var PINS_NAME = "ascend-ci-pins.txt";
function guardedVersions(packages) {
  return versionsOf(new Map([...packages].filter(([name]) => GUARDED.includes(name))));
}
function companionPins(packages) {
  const torch = publicVersion(packages.get("torch")?.version ?? "");
  const row = tablesWith().torch.find(({ version }) => version === torch);
  return TORCH_LIBRARIES.flatMap((name) => {
    const version = row?.[name];
    if (version === void 0 || packages.has(name)) return [];
    return [[name, name === "torchaudio" && version !== torch ? `==${minorVersion(version)}.*` : `==${version}`]];
  });
}
function guardConstraints(packages, exact = false, chosen = []) {
  const pins = [
    ...Object.entries(guardedVersions(packages)).map(
      ([name, version]) => `${name}==${exact && name === "torch" ? version : publicVersion(version)}`
    ),
    ...companionPins(packages).flatMap(([name, specifier]) => chosen.includes(name) ? [] : name + specifier)
  ];
  return packages.has("torch") && !torchNeedsCuda(packages) ? [...pins, ...cudaBans(packages)] : pins;
}
function runnersConstraints(list) {
  return list.filter((file) => ![CONSTRAINTS_NAME, PINS_NAME].includes(basename(file))).map(asListItem);
}
function exportConstraintsFile(job, pip, file) {
  const lists = {
    PIP_CONSTRAINT: job.env.PIP_CONSTRAINT || pip.get("constraint"),
    UV_CONSTRAINT: job.env.UV_CONSTRAINT
  };
  for (const [name, list] of Object.entries(lists)) {
    const others = words(list).filter((other) => basename(other) !== basename(file));
    job.exportVariable(name, [...others, file].map(asListItem).join(" "));
  }
}
function exportGuard(job, python, pip, origins) {
  const packages = installedPackages(python);
  const links = origins.links ?? environmentState(job, python).guard?.links ?? [];
  const servesTorch = links.some((link) => !isUrl(link) || link.endsWith("/torch/"));
  const file = join(job.folder, CONSTRAINTS_NAME);
  const heading = "# Holds the torch stack in place. To lift it, run setup-torch-npu with guard: false.";
  writeAtomically(file, [heading, ...guardConstraints(packages, servesTorch), ""].join("\n"));
  noteEnvironment(job, python, {
    guard: { versions: guardedVersions(packages), links },
    vllm: packages.get("vllm")?.version
  });
  exportConstraintsFile(job, pip, file);
  const merge = (name, theirs, ours, separator = " ") => job.exportVariable(name, [.../* @__PURE__ */ new Set([...theirs, ...ours.map(asListItem)])].join(separator));
  const forPip = links.length > 0 ? links : origins.untried;
  if (forPip.length > 0) merge("PIP_FIND_LINKS", listSetting(pip, "find-links"), forPip);
  if (links.length > 0) merge("UV_FIND_LINKS", words(process.env.UV_FIND_LINKS, ","), links, ",");
  if (forPip.some((link) => link.startsWith("http://"))) merge("PIP_TRUSTED_HOST", trustedHosts(forPip, pip), []);
  return file;
}
function liftGuard(job, python) {
  const file = join(job.folder, CONSTRAINTS_NAME);
  if (isFile(file)) writeAtomically(file, "");
  noteEnvironment(job, python, { guard: void 0 });
}
function watchVllm(job, python) {
  noteEnvironment(job, python, { vllm: installedPackages(python).get("vllm")?.version });
}

// src/pip/guard/drift.ts
import { statSync } from "node:fs";
import { dirname, join as join2 } from "node:path";
function checkDrift(job, python) {
  requireSameTorch(job, python);
  for (const { message, fix } of findOverwrites(job, python)) job.warning(`${message} ${fix}`);
}
function requireSameTorch(job, python) {
  const now = guardedVersions(installedPackages(python));
  const before = environmentState(job, python).guard?.versions ?? {};
  const changes = describeChanges(before, now, TORCH_PAIR);
  if (changes.length > 0) {
    throw new Failure(`The torch stack changed after setup-torch-npu: ${changes.join("; ")}.`, {
      cause: "pip-replaced-torch",
      fix: "Find the step that installs past the guard (uv sync, uv run, poetry, conda, an override). Install with setup-packages instead, and run with uv run --active --no-sync."
    });
  }
  const { torch, "torch-npu": torchNpu } = now;
  if (torch !== void 0 && torchNpu !== void 0 && !mayPair(torch, torchNpu)) {
    throw new Failure(`torch is ${torch}, but torch-npu ${torchNpu} needs torch ${baseVersion(torchNpu)}.`, {
      cause: "torch-npu-mismatch",
      fix: "Run setup-torch-npu, which installs a matched pair and keeps later installs from changing it."
    });
  }
}
function checkLegVersions(job, python) {
  const packages = installedPackages(python);
  const { legPackages } = job.record.read();
  for (const [name, written] of legVersions(job)) {
    const installed = packages.get(name);
    const version = installed?.version;
    const wanted = followsUpstream(written) && !isShellJob(job) && legPackages?.[name] || written;
    const isMet = () => isGitUrl(wanted) ? installed && installedFrom(installed) || legPackages?.[name]?.startsWith("==") : followsUpstream(wanted) || versionFits(version, wanted);
    if (version === void 0)
      job.warning(`The leg pins ${name}, which is not installed. Check the name, and give it to setup-packages.`);
    else if (!isMet())
      throw new Failure(
        `The leg is for ${name}${isGitUrl(wanted) ? " @ " : ""}${wanted}, but this job has ${name} ${version}.`,
        {
          cause: "wrong-version-installed",
          fix: "Run setup-packages with this leg first. If it ran, read what it dropped, and find the step that installs past its pins."
        }
      );
  }
}
function findOverwrites(job, python) {
  const packages = installedPackages(python);
  const [vllm, triton] = [packages.get("vllm")?.version, packages.get("triton-ascend")];
  const meant = environmentState(job, python).vllm;
  const found = [];
  if (meant !== void 0 && meant !== vllm) {
    found.push({
      cause: "vllm-replaced",
      message: `A later install replaced vLLM: it was ${meant} and is now ${vllm ?? "gone"}.`,
      fix: "Run build-vllm-ascend after that install, or make it with setup-packages, which leaves vLLM alone."
    });
  }
  if (triton && !ownsTritonFiles(triton)) {
    found.push({
      cause: "triton-clash",
      message: "A later install has overwritten or removed files of triton-ascend.",
      fix: `Run: pip uninstall -y triton && pip install --force-reinstall --no-deps triton-ascend==${triton.version}. setup-packages leaves triton out by itself.`
    });
  }
  return found;
}
function ownsTritonFiles({ metadataFolder }) {
  return recordedFiles(metadataFolder).filter(({ path, size }) => size !== void 0 && isWithin(path, join2(dirname(metadataFolder), "triton"))).every(({ path, size }) => statSync(path, { throwIfNoEntry: false })?.size === size);
}
function describeChanges(before, now, names = GUARDED) {
  return names.filter((name) => before[name] !== void 0 && before[name] !== now[name]).map((name) => `${name} was ${before[name]} and is now ${now[name] ?? "gone"}`);
}

// src/system/tool-cache.ts
import { basename as basename2 } from "node:path";
async function cachedTools(job, name) {
  if (!process.env.RUNNER_TOOL_CACHE) return [];
  return withToolCache(job, ({ find, findAllVersions }) => findAllVersions(name).map((version) => find(name, version)));
}
async function registerTool(job, name, version, folder) {
  if (!process.env.RUNNER_TOOL_CACHE) return;
  await withToolCache(job, ({ find, cacheDir }) => find(name, version) || cacheDir(folder, name, version)).catch(
    (error) => job.info(`${name} ${version} could not be added to the runner's tool cache: ${messageOf(error)}`)
  );
}
function unpack(job, archive, target) {
  return withToolCache(
    job,
    ({ extractTar }) => extractTar(archive, target, ["-x", "--strip-components=1", "--no-same-owner"]).catch((error) => {
      throw new Failure(`${basename2(archive)} cannot be unpacked: ${messageOf(error)}`, {
        fix: "Check that tar is installed, and that the disk has room."
      });
    })
  );
}
async function withToolCache(job, use) {
  const library = await import("./actions-tool-cache.lazy.mjs");
  if (job.host === "action") return use(library);
  const { write } = process.stdout;
  process.stdout.write = (text) => {
    job[/^(::debug::|\[command\])/.test(String(text)) ? "debug" : "info"](String(text).trimEnd());
    return true;
  };
  try {
    return await use(library);
  } finally {
    process.stdout.write = write;
  }
}

// src/python/interpreter.ts
import { homedir } from "node:os";
import { join as join3 } from "node:path";
var OLDEST_PYTHON = "3.8";
var SHARED_PYTHON_MARKER = ".shared-by-ascend-ci";
async function describeInterpreter(program, oldest = OLDEST_PYTHON) {
  const { stdout } = await probe(program, [payloadPath("python/describe_interpreter.py")]);
  const [executable, version, prefix, basePrefix, stdlib, ...importPaths] = stdout.split("\0").slice(1, -1);
  const isUsable2 = executable && version && prefix && basePrefix && stdlib && compareWheels(version, oldest) >= 0;
  return isUsable2 ? { executable, version, prefix, basePrefix, stdlib, importPaths } : void 0;
}
async function defaultInterpreter() {
  const program = findProgram("python3") ?? findProgram("python");
  return program === void 0 ? void 0 : describeInterpreter(program);
}
async function everyInterpreter(job) {
  const described = await Promise.all(
    candidates(await cachedTools(job, "Python")).map((program) => describeInterpreter(program))
  );
  const working = described.filter((python) => python !== void 0);
  const same = (a, b) => a.prefix === b.prefix && a.version === b.version;
  return working.filter((python, index) => working.findIndex((other) => same(python, other)) === index);
}
function isEnvironment({ prefix, basePrefix }) {
  const isNamed = isFolder(join3(prefix, "conda-meta")) && !isFolder(join3(prefix, "condabin"));
  return prefix !== basePrefix || isNamed && !isSharedPython({ prefix });
}
function isSharedPython({ prefix }) {
  return isFile(join3(prefix, SHARED_PYTHON_MARKER));
}
function sitePackagesOf({ importPaths, prefix }) {
  return importPaths.find((path) => path.startsWith(prefix) && /\/(site|dist)-packages$/.test(path));
}
function candidates(fromToolCache) {
  const { PYENV_ROOT, UV_PYTHON_INSTALL_DIR } = process.env;
  const inside = (folder) => listFolder(folder).map((name) => join3(folder, name));
  const prefixes = [
    ...inside("/usr/local").filter((folder) => folder.startsWith("/usr/local/python3")),
    ...fromToolCache,
    ...inside(join3(PYENV_ROOT || join3(homedir(), ".pyenv"), "versions")),
    ...inside(UV_PYTHON_INSTALL_DIR || join3(homedir(), ".local/share/uv/python"))
  ].sort((a, b) => b.localeCompare(a, "en", { numeric: true }));
  const onPath = splitPathList(process.env.PATH).flatMap(inside).filter((path) => /\/python3(\.\d+)?$/.test(path));
  return [.../* @__PURE__ */ new Set([...onPath, ...prefixes.map((prefix) => join3(prefix, "bin/python3"))])].filter(isFile);
}

// src/python/environment.ts
import { constants, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname as dirname2, join as join4, resolve } from "node:path";
var NEW_VENV = ".ascend-ci-new";
var PREFERRED = [
  [rememberedInterpreter, "an earlier command of this job chose it"],
  [activeInterpreter, "its environment is active"],
  [defaultInterpreter, "it is first on PATH"]
];
async function findPython(job, choice2 = {}) {
  if (choice2.venv !== void 0 && !isVenv(choice2.venv)) {
    throw new BadInput(
      `There is no virtual environment at ${choice2.venv}.`,
      "Run setup-torch-npu with this venv first."
    );
  }
  const { python } = announceEnvironment(job, await planEnvironment(job, choice2));
  await keepStoredPython(job, python);
  return python;
}
async function keepStoredPython(job, python) {
  const entry = entryAt(dirname2(python.basePrefix));
  await entry?.use(job);
  if (python.prefix !== python.basePrefix) entry?.noteDependent(python.executable);
}
function announceEnvironment(job, plan) {
  const { version, executable } = plan.python;
  job.debug(`Using Python ${version} at ${executable}, because ${plan.reasons?.join(", and ")}.`);
  return plan;
}
async function planEnvironment(job, choice2) {
  const { venv, device } = choice2;
  const [python, reason] = await selectInterpreter(job, choice2);
  const because = (...more) => ({ python, reasons: [reason, ...more] });
  if (venv !== void 0) {
    if (isVenv(venv)) return because();
    if (isFile(venv) || listFolder(venv).length > 0 && !isNewVenv(venv)) {
      throw new BadInput(`${venv} exists and is not a virtual environment.`, "Name a venv, or a new or empty folder.");
    }
    return { ...because(), newVenv: { folder: venv, seesBasePackages: false } };
  }
  if (isEnvironment(python)) return because();
  const isMadeFromIt = (other) => other.basePrefix === python.basePrefix && other.version === python.version;
  const earlier = choice2.python === void 0 ? void 0 : await rememberedInterpreter(job);
  if (earlier && isEnvironment(earlier) && isMadeFromIt(earlier) && !earlier.prefix.startsWith(jobVenvsFolder(job)))
    return { python: earlier, reasons: [`an earlier command made it from ${python.executable}`] };
  const isJobsOwn = inContainer() && device !== "cpu" && !isSharedPython(python);
  if (isJobsOwn && mayAccess(sitePackagesOf(python) ?? python.prefix, constants.W_OK))
    return because("packages go into the container's own Python, since no venv is named");
  const why = isJobsOwn ? "this user may not write to that Python" : "that Python is the machine's";
  const plan = because(`packages go into a venv of this job, since ${why}`);
  const folder = join4(jobVenvsFolder(job), minorVersion(python.version));
  const seesBasePackages = isJobsOwn && installedPackages(python).has("torch");
  const existing = isVenv(folder) ? await describeInterpreter(join4(folder, "bin/python")) : void 0;
  if (existing && isMadeFromIt(existing)) return { ...plan, python: existing };
  return { ...plan, newVenv: { folder, seesBasePackages } };
}
function plannedPython({ python, newVenv }) {
  return newVenv?.seesBasePackages === false ? { ...python, importPaths: [] } : python;
}
function rememberEnvironment(job, { executable, prefix }) {
  noteEnvironment(job, { prefix }, {}, { python: { executable, prefix, activePrefix: activePrefix() } });
}
function jobVenvsFolder(job) {
  return join4(job.folder, isDefaultJobFolder(job.folder) ? "venv" : "ascend-ci-venv");
}
async function selectInterpreter(job, choice2) {
  const version = choice2["python-version"];
  const request = version === void 0 ? void 0 : parsePythonRequest(version);
  if (choice2.venv !== void 0 && isVenv(choice2.venv))
    return [await named(join4(choice2.venv, "bin/python"), request), "venv names it"];
  if (choice2.python !== void 0) return [await named(choice2.python, request), "python names it"];
  const fits = (python2) => python2 !== void 0 && (request?.matches(python2.version) ?? true);
  for (const [lookUp, reason] of request?.isLatest ? [] : PREFERRED) {
    const python2 = await lookUp(job);
    if (python2 && fits(python2)) return [python2, reason];
    if (python2) job.debug(`Python ${python2.version} at ${python2.executable} does not fit ${request?.text}.`);
  }
  const present = await everyInterpreter(job);
  const newest = () => present.toSorted((a, b) => b.version.localeCompare(a.version, "en", { numeric: true }))[0];
  const python = request?.isLatest ? newest() : present.find(fits);
  if (python) return [python, `it is the ${request?.isLatest ? "newest" : "first that fits"} on this machine`];
  const list = present.map(({ version: version2, executable }) => `${version2} (${executable})`).join(", ");
  throw new Failure(`No Python ${request?.text ?? `${OLDEST_PYTHON} or newer`} is here. Found: ${list || "none"}.`, {
    cause: "python-not-found",
    fix: "Ask for one that is here, give its path as python, or let setup-torch-npu download one from a python-mirror."
  });
}
async function named(program, request) {
  const python = await describeInterpreter(program.includes("/") ? resolve(program) : program);
  if (!python) {
    throw new BadInput(
      `${program} is not a working Python ${OLDEST_PYTHON} or newer.`,
      "Check python and venv. A venv stops working when the Python that made it is removed."
    );
  }
  if (request && !request.matches(python.version)) {
    throw new BadInput(
      `${program} is Python ${python.version}, but python-version asks for ${request.text}.`,
      "Leave python-version out, or name another interpreter or venv."
    );
  }
  return python;
}
async function rememberedInterpreter(job) {
  const remembered = readState(job).python;
  const active = activePrefix();
  if (!remembered || active !== void 0 && active !== remembered.activePrefix) return void 0;
  return describeInterpreter(remembered.executable);
}
async function activeInterpreter() {
  const prefix = activePrefix();
  return prefix === void 0 ? void 0 : describeInterpreter(join4(prefix, "bin/python"));
}
function activePrefix() {
  return process.env.VIRTUAL_ENV || process.env.CONDA_PREFIX || void 0;
}
function isVenv(folder) {
  return isFile(join4(folder, "pyvenv.cfg")) && (!isNewVenv(folder) || isFile(join4(folder, "bin/activate")));
}
function beginVenv(folder) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join4(folder, NEW_VENV), "");
}
function isOwnVenv(job, folder) {
  return isNewVenv(folder) || isWithin(folder, jobVenvsFolder(job));
}
function isNewVenv(folder) {
  return isFile(join4(folder, NEW_VENV));
}
function finishVenv(folder) {
  rmSync(join4(folder, NEW_VENV), { force: true });
}

// src/pip/indexes/indexes.ts
var TORCH_PROJECTS = ["torch", ...TORCH_LIBRARIES];
var PERMANENT_STATUSES = [401, 403, 404, 410];
var WAIT_SECONDS = { required: 45, preferred: 6 };
function plannedIndexes(choice2, needs) {
  const used = (location, isNeeded) => isNeeded && location !== NONE ? location : void 0;
  const isOffline = choice2["index-url"] !== void 0 && !/^https?:/.test(choice2["index-url"]);
  return {
    default: choice2["index-url"],
    torch: used(choice2["torch-index-url"] ?? (isOffline ? NONE : DEFAULT_TORCH_INDEX), needs.torch !== "unused"),
    ascend: used(choice2["ascend-index-url"] ?? (isOffline ? NONE : DEFAULT_ASCEND_INDEX), needs.ascend)
  };
}
function plainSources(choice2, folders = []) {
  const index = choice2["index-url"];
  const given = [index, choice2["torch-index-url"], choice2["ascend-index-url"]].filter((item) => item !== void 0);
  return {
    index: index === void 0 || isUrl(index) ? index : NONE,
    extraIndexes: [],
    links: [...folders, ...given.filter((location) => location !== NONE && !isUrl(location))]
  };
}
async function reachIndexes(job, pip, choice2, needs, folders = []) {
  const { torch, ascend } = plannedIndexes(choice2, needs);
  const ask = async (title, index, projects, seconds) => {
    if (index === void 0 || !isUrl(index)) return { links: index === void 0 ? [] : [index], answers: false };
    const pages = projects.map((project) => projectPage(index, project));
    const answers = await Promise.all(pages.map((url) => fetchPage(job, pip, url, { seconds, waits: true })));
    const [first = {}] = answers;
    const { status } = first;
    const problem = first.isForeign ? "a web page that lists no packages" : first.problem;
    if (status === 404) {
      const flat = index.replace(/\/*$/, "/");
      const page = await fetchPage(job, pip, flat, { seconds });
      if (page.files?.some((url) => parseWheelName(url)?.name === projects[0]))
        return { links: [flat], answers: false };
    }
    return {
      links: pages.filter((_, position) => answers[position]?.problem === void 0 && !answers[position]?.isForeign),
      answers: problem === void 0 || status === 404,
      problem: problem === void 0 ? void 0 : {
        sentence: `${title} did not serve ${pages[0]} (${problem}).`,
        isTransient: !first.isForeign && !PERMANENT_STATUSES.includes(status ?? 0),
        // A bucket answers 403 for what it does not hold.
        fault: status === 403 || !(status || first.isForeign) ? void 0 : faultOfPage(pages[0] ?? "", first)
      }
    };
  };
  const [cpu, huawei] = await Promise.all([
    ask("The CPU index", torch, TORCH_PROJECTS, WAIT_SECONDS[needs.torch === "required" ? "required" : "preferred"]),
    ask("The Ascend index", ascend, ["torch-npu"], WAIT_SECONDS.preferred)
  ]);
  const problems = { torch: cpu.problem, ascend: huawei.problem };
  for (const problem of Object.values(problems)) if (problem) job.info(problem.sentence);
  const plain = plainSources(choice2, folders);
  const torchLinks = cpu.problem === void 0 ? cpu.links : [];
  const extraIndexes = ascend !== void 0 && huawei.answers ? [ascend] : [];
  const links = [
    .../* @__PURE__ */ new Set([...plain.links, ...torchLinks, ...plain.index === NONE || !huawei.answers ? huawei.links : []])
  ];
  const faults = new Map([
    ...TORCH_PROJECTS.map((name) => [name, cpu.problem?.fault]),
    ...ASCEND_INDEX_PACKAGES.map((name) => [name, huawei.problem?.fault])
  ]);
  return { faults, index: plain.index, extraIndexes, links, torchLinks, ascendLinks: huawei.links, problems };
}

// src/cann/atb-abi.ts
import { delimiter } from "node:path";
function correctAtbAbi(job, usesCxx11Abi) {
  const exported = readState(job).cann?.exported ?? {};
  const current = process.env.ASCEND_HOME_PATH || process.env.ATB_HOME_PATH ? process.env : exported;
  const loaded = current.ATB_HOME_PATH ?? "";
  const [right, wrong] = usesCxx11Abi ? ["cxx_abi_1", "cxx_abi_0"] : ["cxx_abi_0", "cxx_abi_1"];
  const wanted = loaded.replace(ABI_FOLDER, `/${right}`);
  const unwanted = loaded.replace(ABI_FOLDER, `/${wrong}`);
  const isNeeded = loaded === unwanted || exported.ATB_HOME_PATH === unwanted;
  if (wanted === unwanted || !isNeeded || !isFolder(wanted)) return;
  const move = (from, to) => (entry) => isWithin(entry, from) ? to + entry.slice(from.length) : entry;
  const corrected = (paths) => [...new Set(splitPathList(paths).map(move(unwanted, wanted)))];
  const programs = corrected(current.PATH).filter((entry) => isWithin(entry, wanted));
  job.removeFromPath(programs.map(move(wanted, unwanted)));
  job.prependPath(behindVenv(programs));
  job.exportVariable("LD_LIBRARY_PATH", corrected(current.LD_LIBRARY_PATH).join(delimiter));
  job.exportVariable("ATB_HOME_PATH", wanted);
  if (loaded !== wanted) job.info(`ATB now uses its ${right} libraries, to match torch.`);
}

// src/torch/probe.ts
var STAGES = {
  torch: "torch cannot be imported",
  torch_npu: "torch_npu cannot be imported",
  devices: "torch_npu cannot count the NPUs",
  operator: "A matrix product failed",
  done: "Python failed while closing torch"
};
async function verifyTorch(job, python, depth, { deviceCount = 1, timeoutMs = 10 * MINUTE, env } = {}) {
  const { report, ...outcome } = await runPayload(job, python.executable, {
    label: "The check of torch",
    payload: "torch/npu_operator.py",
    args: [depth],
    // With autoload on, `import torch` loads torch_npu, and hides its error in one of its own.
    env: { ...env, TORCH_DEVICE_BACKEND_AUTOLOAD: "0" },
    // CANN leaves kernel_meta and other folders wherever it runs.
    cwd: job.folder,
    timeoutMs,
    quiet: true
  });
  const { logFile, tail } = outcome;
  if (report?.stage !== "done" || !outcome.ok) {
    const what = STAGES[report?.stage ?? "torch"];
    const error = report?.error?.split("\n")[0] ?? `the check ${describeEnding(outcome)}`;
    const [known] = (await import("./diagnose-scan-scanner.lazy.mjs")).rulesMatching(error);
    if (known)
      throw new Failure(`${what}: ${error}
${CAUSES[known.cause].summary}`, { cause: known.cause, fix: known.fix });
    const timeout = outcome.endedBy === "deadline" ? { cause: "timeout" } : {};
    const fix = "Run `ascend-ci doctor`, which checks the driver, CANN and the packages.";
    throw new Failure(`${what}: ${error}`, { fix, tail, logFile, ...timeout });
  }
  if (depth === "operator" && (report.deviceCount ?? 0) < deviceCount)
    throw tooFewDevices(report.deviceCount ?? 0, deviceCount);
  if (depth === "operator" && report.resultDevice !== "npu") {
    throw new Failure(`A matrix product sent to the NPU came back on ${report.resultDevice}.`, {
      cause: "npu-not-used",
      fix: "Remove whatever patches torch at start-up (sitecustomize, a .pth file), and install torch_npu again."
    });
  }
  if (depth !== "import" && !report.resultCorrect) {
    throw new Failure(`A matrix product on the ${depth === "cpu" ? "CPU" : "NPU"} gave a wrong result.`, {
      cause: "wrong-operator-result",
      fix: "Check that CANN's operator package is the one for this chip, and the card's health with `ascend-ci doctor`."
    });
  }
  return report;
}
function tooFewDevices(seen, wanted) {
  const visible = process.env.ASCEND_RT_VISIBLE_DEVICES;
  const sees = seen === 0 ? "no NPU" : `${seen} of the ${wanted} NPUs that device-count asks for`;
  return new Failure(
    `torch_npu sees ${sees}${visible === void 0 ? "" : ` (ASCEND_RT_VISIBLE_DEVICES=${visible})`}.`,
    {
      cause: "npu-busy-or-not-mapped",
      override: { retry: false, because: "The cards are absent, not busy." },
      fix: "Use a runner with enough cards, and map them into the container. On a machine without a card, use verify: import or none."
    }
  );
}

// src/torch/check-on-npu.ts
async function checkStack(job, python, { verify, ...check }) {
  const sentence = verify === "none" ? `torch ${buildVersion(installedPackages(python).get("torch")?.version ?? "")} is in place and was not loaded. No NPU was tested.` : await job.phase("Check the torch stack", () => loadStack(job, python, verify, check));
  job.info(sentence);
  job.summary(escapeMarkdown(sentence));
}
async function loadStack(job, python, verify, check) {
  const { device, deviceCount, cann } = check;
  const timeoutMs = check.minutes * MINUTE;
  if (device === "cpu") {
    const { torch } = await verifyTorch(job, python, "cpu", { timeoutMs });
    await saveByteCode(job, { ranUsersCode: false });
    return `torch ${torch} computes on the CPU. This is a rehearsal: no NPU was tested.`;
  }
  const stubs = verify === "import" && driverLibraryFolders().length === 0 || void 0;
  const onCann = cann ? await withCann(job, cann, { stubs }) : job;
  const probe2 = await verifyTorch(onCann, python, verify, { deviceCount, timeoutMs }).catch((error) => {
    throw error instanceof Failure ? withMissingNeeds(error, python) : error;
  });
  await saveByteCode(job, { ranUsersCode: false });
  if (probe2.cxx11Abi !== void 0) correctAtbAbi(job, probe2.cxx11Abi);
  const pair = `torch ${probe2.torch} and torch_npu ${probe2.torchNpu}`;
  if (verify === "import") return `${pair} load. No NPU was tested.`;
  return `${pair} multiplied two matrices correctly on ${probe2.deviceName} (${probe2.deviceCount} visible).`;
}
function withMissingNeeds(failure, python) {
  const packages = installedPackages(python);
  const missing = CANN_NEEDS.filter((name) => !packages.has(name));
  if (missing.length === 0 || !/EH9999|500001|No module named/.test(failure.details.tail ?? "")) return failure;
  return new Failure(failure.message, {
    ...failure.details,
    cause: "cann-python-deps-missing",
    fix: `CANN needs packages that are not installed: pip install ${missing.join(" ")}`
  });
}

// src/torch/check-plan.ts
function checkPlan(job, plan, cann, asked) {
  const { stack, packages, extras, environment } = plan;
  for (const warning of plan.warnings) job.warning(warning);
  for (const notice of plan.notices) job.notice(notice);
  const torchNpu = packages.get("torch-npu")?.version;
  if (stack.device === "cpu" && torchNpu !== void 0 && !mayPair(stack.torch, torchNpu)) {
    throw new Failure(`torch ${stack.torch} would break the torch_npu ${torchNpu} in ${environment?.python.prefix}.`, {
      cause: "torch-npu-mismatch",
      fix: "Give the rehearsal a new folder as venv, or leave torch-version out."
    });
  }
  if (extras.has("triton-ascend") && !plan.requirements.some((text) => /triton.ascend/.test(text))) {
    job.notice(`triton-ascend is left out: no release is known to run on ${stack.tritonMisfit}.`);
  }
  if (stack.device === "cpu" || environment === void 0) return;
  if (cann === void 0 && asked === void 0) {
    job.notice(
      `No CANN was found, so the stack is the one for CANN ${stack.cann}. Run setup-cann first, or set cann-version.`
    );
  } else if (cann !== void 0 && cann !== stack.cann && asked !== void 0 && !parseCannRequest(asked).matches(cann)) {
    job.warning(
      `The stack is chosen for CANN ${stack.cann}, but this job has CANN ${cann}. Give setup-cann the same cann-version.`
    );
  }
  if (!stack.keepsInstalled) return;
  if (torchNeedsCuda(packages)) {
    job.warning("The installed torch is a CUDA build, which torch_npu may refuse. Uninstall it to get the CPU build.");
  }
  const numpy = packages.get("numpy")?.version;
  if (numpy !== void 0 && !versionFits(numpy, stack.numpy ?? "")) {
    job.warning(`numpy ${numpy} is left as it is, though this stack is known to need numpy${stack.numpy}.`);
  }
}

// src/pip/guard/asked-versions.ts
import { existsSync } from "node:fs";
function noteAskedVersions(job, python, asked) {
  if (asked.length === 0) return;
  const joined = ({ name }) => [...new Set(asked.flatMap((other) => other.name === name && other.specifier || []))].join(",");
  const added = Object.fromEntries(asked.map((limit) => [limit.name, joined(limit)]));
  noteEnvironment(job, python, { asked: { ...environmentState(job, python).asked, ...added } });
}
async function askedInPlaceOf(job, installer, pin) {
  const held = (await installer.pins()).find(({ name }) => name === pin.name);
  if (held && (held.outranks || replaces(held.specifier, pin.specifier))) return held.specifier;
  const installed = installer.packages().get(pin.name);
  if (installed === void 0) return void 0;
  const noted = environmentState(job, installer.python).asked?.[pin.name];
  const isNoted = noted && versionFits(installed.version, noted) && replaces(noted, pin.specifier);
  const origin = installedFrom(installed);
  const isOwnBuild = origin !== void 0 && (!origin.startsWith("file:") || existsSync(new URL(origin)));
  return isNoted || isOwnBuild ? `==${installed.version}` : void 0;
}
function exactVersionIn(specifier) {
  return /(?:^|,)===?([^,*]+)(?:,|$)/.exec(specifier)?.[1];
}
function replaces(asked, pinned) {
  const pinnedVersion = exactVersionIn(pinned);
  return exactVersionIn(asked) !== void 0 || pinnedVersion !== void 0 && !versionFits(pinnedVersion, asked);
}

// src/pip/guard/pins.ts
import { join as join5 } from "node:path";
function readConstraints(file, target) {
  return linesOf(file, target).filter(({ specifier }) => specifier !== "");
}
function linesOf(file, target) {
  if (file === void 0) return [];
  const { requirements, constraints } = contentOf(readRequirementsTxt(file), target);
  return [...requirements, ...constraints];
}
function noteUnfollowedConstraints(job, file, python) {
  const packages = installedPackages(python);
  for (const { name, specifier, text } of readConstraints(file, targetOf(python))) {
    const version = packages.get(name)?.version;
    if (STACK_PACKAGES.includes(name) && version && !versionFits(version, publicVersion(specifier)))
      job.warning(`constraints has ${text}, but this job's stack has ${name} ${version}, which stays.`);
  }
}
async function readPins(job, file, python, lookUp) {
  const lines = linesOf(file, targetOf(python));
  const resolved = /* @__PURE__ */ new Map();
  for (const [name, version] of legVersions(job)) {
    const held = heldVersion(
      version,
      lines.filter((line) => line.name === name)
    );
    if (held)
      job.notice(
        `constraints holds ${asLine(name, held)}, so this job does not test a newer one, though its leg says ${version}.`
      );
    resolved.set(name, held ?? (followsUpstream(version) ? await lookUp(name, version) : version));
  }
  if (resolved.size > 0)
    job.record.update((record) => {
      record.legPackages = Object.fromEntries(resolved);
    });
  const pins = [...resolved].map(
    ([name, version]) => isGitUrl(version) ? { name, specifier: "", location: version, outranks: true } : { name, specifier: version, outranks: true }
  );
  for (const { name, specifier, location, hashes } of lines.filter(({ name: name2 }) => !resolved.has(name2))) {
    if (location && !specifier) job.warning(`constraints gives ${name} an address and no version, so it is not held.`);
    if (specifier && !STACK_PACKAGES.includes(name)) pins.push({ name, specifier, hashes, outranks: false });
  }
  return pins;
}
function heldVersion(legVersion, lines) {
  const commit = lines.find(({ location = "" }) => isGitUrl(location) && /@[\da-f]{40}\b/.test(location))?.location;
  const exact = lines.map(({ specifier }) => /^==([^*,]+)$/.exec(specifier)?.[1]).find(Boolean);
  if (followsUpstream(legVersion)) return commit ?? (exact && `==${exact}`);
  return exact && versionFits(exact, legVersion) && legVersion !== `==${exact}` ? `==${exact}` : void 0;
}
function asLine(name, version) {
  return isGitUrl(version) ? `${name} @ ${version}` : name + version;
}
function pinLine({ name, specifier, location }) {
  return asLine(name, location ?? specifier);
}
function settledPins(pins, packages) {
  return pins.map(
    (pin) => pin.location && isSatisfied({ ...pin, text: "", extras: [] }, packages) ? { name: pin.name, specifier: `==${packages.get(pin.name)?.version}`, outranks: true } : pin
  );
}
function outrankingPin(pins, { name, specifier, location }) {
  const pin = pins.find((other) => other.outranks && other.name === name);
  return pin && !location && (pin.location || pin.specifier !== specifier) ? pin : void 0;
}
function withOutrankingPins(job, pins, requirements) {
  return requirements.map((text) => {
    const requirement = parseRequirement(text);
    const pin = requirement && outrankingPin(pins, requirement);
    if (!requirement || !pin) return text;
    if (requirement.specifier)
      job.info(`This job's ${pinLine(pin)} replaces ${requirement.name}${requirement.specifier}.`);
    return withPin(requirement, pin).text;
  });
}
function withPin(requirement, { specifier, location }) {
  const { name, extras, marker } = requirement;
  const line = asLine(extras.length > 0 ? `${name}[${extras}]` : name, location ?? specifier);
  return { name, extras, marker, specifier, location, text: marker ? `${line} ; ${marker}` : line };
}
function unmetPins(pins, packages) {
  return pins.flatMap((pin) => {
    const installed = packages.get(pin.name);
    if (!installed || STACK_PACKAGES.includes(pin.name)) return [];
    const isUnmet = pin.location || !installedFrom(installed) && !versionFits(installed.version, pin.specifier);
    return isUnmet ? pinLine(pin) : [];
  });
}
function exportPins(job, pip, pins) {
  const file = join5(job.folder, PINS_NAME);
  if (pins.length === 0 && !isFile(file)) return;
  const lines = pins.map(pinLine);
  writeAtomically(file, ["# The leg's packages, and the constraints input.", ...lines, ""].join("\n"));
  exportConstraintsFile(job, pip, file);
}

// src/pip/installers/builds.ts
import { createHash } from "node:crypto";
import { join as join6 } from "node:path";
var BUILDS_NOTE = ".ascend-ci-builds.json";
var TAIL_BYTES = 8 * MIB;
function digest(value) {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex");
}
function digestOfIndexes(indexes = []) {
  return digest(indexes.map(({ url, role }) => [bareAddress(url), role]));
}
function recordOf({ metadataFolder }) {
  return readTextIfPresent(join6(metadataFolder, "RECORD")) ?? "";
}
function buildOf(installed) {
  return digest(recordOf(installed));
}
function readBuilds({ prefix }) {
  return readJsonIfPresent(join6(prefix, BUILDS_NOTE)) ?? {};
}
function noteBuilds(python, builds) {
  const text = () => JSON.stringify({ ...readBuilds(python), ...builds });
  if (Object.keys(builds).length > 0) ifPossible(() => writeAtomically(join6(python.prefix, BUILDS_NOTE), text()));
}
function watchInstall(python, indexes) {
  const writtenAt = ({ metadataFolder }) => changedAt(join6(metadataFolder, "RECORD"));
  const before = new Map([...installedPackages(python)].map(([name, installed]) => [name, writtenAt(installed)]));
  return () => {
    const install = { at: Date.now(), indexes: digestOfIndexes(indexes) };
    const added = [...installedPackages(python)].filter(([name, now]) => writtenAt(now) !== before.get(name));
    noteBuilds(python, Object.fromEntries(added.map(([name, now]) => [name, { build: buildOf(now), install }])));
  };
}
function isBuildOf(installed, wheelsRecord = "") {
  const hashesIn = (text, without) => new Set(text.replace(without, "").match(/(?<=,)sha\d+=[\w-]+/g));
  const scripts = /^.*\.data\/scripts\/.*$/gm;
  const added = /^(?:\.\.\/|[^/\n]*\.dist-info\/|.*\.pyc,).*$/gm;
  const [offered, record] = [hashesIn(wheelsRecord, scripts), recordOf(installed)];
  if (offered.size === 0) return void 0;
  const hasAll = (holder, wanted) => [...wanted].every((hash) => holder.has(hash));
  return hasAll(hashesIn(record, /^$/), offered) && hasAll(offered, hashesIn(record, added));
}
async function recordInTail(size, tail) {
  const { unzipSync, strFromU8 } = await import("./fflate.lazy.mjs");
  const filter = ({ name }) => /^[^/]+\.dist-info\/RECORD$/.test(name);
  return ifPossible(() => {
    const content = new Uint8Array(size);
    content.set(tail, size - tail.length);
    const [record] = Object.values(unzipSync(content, { filter }));
    const text = record && strFromU8(record);
    return text?.includes(".dist-info/") ? text : void 0;
  });
}

// src/pip/installers/pip-drops.ts
import { basename as basename3 } from "node:path";
var REPORT_REQUIREMENTS = { PIP_RESOLVER_DEBUG: "1" };
var RESOLVER_REPORT = /^\s*Reporter\.\w+\(/;
var REQUIREMENT_MET = /^\s*Reporter\.adding_requirement\((\w+)Requirement\((.*?)\), (\w+Candidate\(.*)\)$/;
function bansOf(drops, packages) {
  return [...drops].map(
    ([name, drop]) => drop.replacement?.location ? `${name} @ ${drop.replacement.location}` : name + allowedBy(drop, name, packages)
  );
}
function allowedBy({ replacement }, name, packages) {
  return replacement?.specifier ?? (packages.has(name) ? `==${packages.get(name)?.version}` : "<0");
}
function droppedNeedIn(line, drops, packages) {
  const [, kind, written = "", candidate = ""] = REQUIREMENT_MET.exec(line) ?? [];
  const release = kind === "Explicit" ? releaseIn(written) : void 0;
  const text = release ? `${release.name}==${release.version}` : /^['"]([^;'"]+)/.exec(written)?.[1];
  const need = parseRequirement(text ?? "");
  const drop = need && drops.get(need.name);
  if (!drop) return void 0;
  const allowed = allowedBy(drop, need.name, packages);
  if (allowed !== "<0" && overlap(allowed, need.specifier)) return void 0;
  const { name = basename3(addressIn(candidate)), version = "" } = releaseIn(candidate) ?? {};
  return { need: need.text, parent: `${name} ${version}`.trim(), reason: drop.reason };
}
function addressIn(candidate) {
  return /\(['"]([^\s'"?#]+)/.exec(candidate)?.[1] ?? "a package";
}
function releaseIn(candidate) {
  const [, name, version] = /AlreadyInstalledCandidate\(([\w.-]+) ([\w.+!]+)/.exec(candidate) ?? [];
  return name ? { name, version } : releaseOfFile(addressIn(candidate));
}
function overlap(first, second) {
  const bounds = `0,${first},${second}`.replaceAll(".*", "").match(/\d[\w.+!]*/g) ?? [];
  return bounds.flatMap((bound) => /^[\d.]+$/.test(bound) ? [bound, `${bound}.0.0.1`] : bound).some((version) => versionFits(version, first) && versionFits(version, second));
}
function pipCannotDrop({ need, parent, reason }, { tail, logFile }) {
  return new Failure(`pip cannot leave out ${need}, which ${parent} asks for (${reason}).`, {
    cause: "pip-resolution-conflict",
    fix: "Use installer: uv, which can. Without uv, ask for a release that does without it, or give that package --no-deps and list what it needs.",
    tail,
    logFile
  });
}

// src/pip/installers/rollback.ts
import { appendFileSync, constants as constants2, existsSync as existsSync2, rmdirSync, rmSync as rmSync2, writeFileSync as writeFileSync2 } from "node:fs";
import { dirname as dirname3, join as join7 } from "node:path";
var LOCK_NAME = ".ascend-ci.lock";
function withJournal(job, python, work) {
  const site = writableSite(python);
  if (site === void 0) return work([]);
  return withSiteLock(job, site, async (locks) => {
    const lostEarlier = removeUnfinished(job, python, site);
    const file = writeJournal(site, { ...lostEarlier, ...versionsOf(installedPackages(python)) });
    const touch = () => ifPossible(() => appendFileSync(file, " "));
    const heartbeat = setInterval(touch, SECOND);
    try {
      const failed = await work(locks);
      if (failed) return failed;
      requireWhole(site);
      rmSync2(file, { force: true });
    } finally {
      clearInterval(heartbeat);
      if (isFile(file)) {
        touch();
        if (!job.signal.aborted) keepOnlyLosses(site, removeUnfinished(job, python, site));
      }
    }
  });
}
async function rollBack(job, python) {
  const site = writableSite(python);
  if (site === void 0 || !(isFile(join7(site, JOURNAL_NAME)) || unfinishedEntries(site).length > 0)) return {};
  return withSiteLock(job, site, async () => keepOnlyLosses(site, removeUnfinished(job, python, site)));
}
function forgetLosses(python) {
  const site = writableSite(python);
  if (site !== void 0) rmSync2(join7(site, JOURNAL_NAME), { force: true });
}
function writableSite(python) {
  const site = sitePackagesOf(python);
  return site !== void 0 && mayAccess(site, constants2.W_OK) ? site : void 0;
}
async function withSiteLock(job, site, work) {
  const waiting = { subject: `the packages in ${site}`, timeoutMs: 120 * MINUTE };
  const lock = await acquireLock(job, join7(site, LOCK_NAME), waiting).catch((error) => {
    if (!(error instanceof Failure) || error.details.cause !== "lock-unavailable") throw error;
  });
  try {
    return await work(lock ? [lock] : []);
  } finally {
    rmSync2(join7(site, LOCK_NAME), { force: true });
    lock?.release();
  }
}
function writeJournal(site, versions) {
  const entries = Object.fromEntries(listFolder(site).map((entry) => [entry, changedAt(join7(site, entry))]));
  const journal = { format: 1, startedAt: Date.now(), entries, versions };
  writeFileSync2(join7(site, JOURNAL_NAME), JSON.stringify(journal));
  return join7(site, JOURNAL_NAME);
}
function keepOnlyLosses(site, lost) {
  rmSync2(join7(site, JOURNAL_NAME), { force: true });
  if (Object.keys(lost).length > 0) ifPossible(() => writeJournal(site, lost));
  return lost;
}
function metadataEntries(site) {
  return listFolder(site).filter((entry) => /^[^~].*\.dist-info$/.test(entry));
}
function unfinishedEntries(site) {
  return metadataEntries(site).filter(unfinishedTest(site, listFolder(site)));
}
function removeUnfinished(job, python, site) {
  const journal = readJournal(site);
  const wentDuringInstall = (path) => {
    const time = changedAt(dirname3(path));
    if (time === void 0) return wentDuringInstall(dirname3(path));
    return journal !== void 0 && time >= journal.startedAt - SECOND && time <= journal.endedAt;
  };
  const halfRemoved = journal ? metadataEntries(site).filter((entry) => missingFiles(join7(site, entry)).some(wentDuringInstall)) : [];
  const unfinished = /* @__PURE__ */ new Set([...unfinishedEntries(site), ...halfRemoved]);
  const isStray = (entry) => journal && !(entry in journal.entries) && ![JOURNAL_NAME, LOCK_NAME].includes(entry) && journal.wrote(entry);
  const setAside = listFolder(site).filter((entry) => journal?.wrote(entry)).flatMap(
    (entry) => listFolder(join7(site, entry)).flatMap((name) => name.startsWith("~") ? join7(entry, name) : [])
  );
  const strays = [...listFolder(site).filter(isStray), ...setAside];
  if (unfinished.size > 0)
    job.info(
      `Removing what an unfinished install left: ${[...unfinished].map((entry) => entry.replace(".dist-info", "")).join(", ")}.`
    );
  for (const entry of unfinished) removeDistribution(join7(site, entry), python.prefix);
  for (const entry of strays) rmSync2(join7(site, entry), { recursive: true, force: true });
  const present = installedPackages(python);
  return Object.fromEntries(Object.entries(journal?.versions ?? {}).filter(([name]) => !present.has(name)));
}
function removeDistribution(metadataFolder, prefix) {
  const site = dirname3(metadataFolder);
  const files = recordedFiles(metadataFolder).filter(
    ({ path }) => isWithin(path, prefix) && !isWithin(path, metadataFolder)
  );
  const folders = /* @__PURE__ */ new Set();
  for (const { path } of files) {
    ifPossible(() => rmSync2(path, { force: true }));
    for (let folder = dirname3(path); folder.startsWith(`${site}/`); folder = dirname3(folder)) folders.add(folder);
  }
  for (const folder of [...folders].sort().reverse()) {
    for (const name of listFolder(folder).filter((entry) => /^(?:__pycache__|\.tmp\w{6})$/.test(entry)))
      rmSync2(join7(folder, name), { recursive: true, force: true });
    ifPossible(() => rmdirSync(folder));
  }
  rmSync2(metadataFolder, { recursive: true, force: true });
}
function requireWhole(site) {
  const journal = readJournal(site);
  for (const entry of metadataEntries(site).filter((name) => journal?.isChanged(name))) {
    const record = join7(site, entry, "RECORD");
    const [missing] = existsSync2(record) ? missingFiles(join7(site, entry)) : [record];
    if (missing === void 0) continue;
    throw new Failure(`The installer reported success, but ${missing} is missing or empty.`, {
      cause: "install-incomplete",
      fix: "Check that the disk has room, and run this step again."
    });
  }
}

// src/pip/installers/run-tool.ts
import { rmSync as rmSync3 } from "node:fs";
import { join as join8 } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
var MOST_WAITS = 3;
var LONGEST_WAIT = 5 * MINUTE;
async function runCalls({ job, python }, label, calls, { timeoutMs = 60 * MINUTE, onLine, stopsAt, quiet, env, launcher } = {}) {
  const lists = join8(job.folder, `requirements-${randomId()}`);
  const listFile = (lines) => {
    const file = join8(lists, `${randomId()}.txt`);
    writeAtomically(file, `${lines.join("\n")}
`, 384);
    return file;
  };
  return withJournal(job, python, async (holding) => {
    for (const call of calls(listFile)) {
      const spec = {
        ...call,
        launcher,
        label,
        timeoutMs,
        quiet,
        holding,
        cwd: job.folder,
        env: { ...call.env, ...env }
      };
      let passedOver2;
      let isStopped = false;
      const child = startChild(job, {
        ...spec,
        // The log file alone gets the resolver's report.
        quiet: quiet || stopsAt !== void 0,
        onLine(line) {
          if (stopsAt && !quiet && !RESOLVER_REPORT.test(line)) job.info(line);
          if (PASSED_OVER_WHEEL.test(line)) passedOver2 ??= line;
          isStopped ||= stopsAt?.(line) ?? false;
          if (isStopped) void child.stop();
          onLine?.(line);
        }
      });
      const ended = await child.finished;
      job.signal.throwIfAborted();
      const tail = ended.tail.split("\n").filter((line) => !RESOLVER_REPORT.test(line));
      const outcome = { ...ended, ok: ended.ok && !isStopped, tail: tail.join("\n") };
      if (passedOver2 && !outcome.endedBy) return { ...outcome, ok: false, tail: passedOver2 };
      if (!outcome.ok) return outcome;
    }
  }).finally(() => rmSync3(lists, { recursive: true, force: true }));
}
async function runInstall(setup, given, asked) {
  const { job } = setup;
  const targets = [...asked.targets, ...asked.editables ?? []];
  const subject = describeTargets(targets);
  const deadline = performance.now() + (asked.timeoutMs ?? 60 * MINUTE);
  const needsUv = asked.dependencies !== false && namedAs(given, "preferred").length > 0;
  const first = await (needsUv ? requireUv(setup) : setup.tool(given));
  let [tool, sources, request] = [first, given, asked];
  const [before, noteInstall] = [setup.packages(), watchInstall(setup.python, given.named)];
  let skipped;
  if (!request.quiet) job.info(`Installing with ${tool.name}: ${targets.length > 200 ? subject : targets.join(" ")}`);
  for (let waits = 0; ; ) {
    const timeoutMs = Math.max(1, deadline - performance.now());
    const calls = (listFile) => tool.install(request, sources, listFile);
    const { drops } = request;
    let dropped;
    const stopsAt = drops && tool.name === "pip" ? (line) => {
      dropped = droppedNeedIn(line, drops, before);
      return dropped !== void 0;
    } : void 0;
    const failed = await runCalls(setup, `The install of ${subject}`, calls, { ...request, timeoutMs, stopsAt });
    if (failed === void 0) return noteInstall();
    const mismatch = wrongHash(failed, request);
    const fault = mismatch ? void 0 : await findSourceFault(setup.context(sources), tool.name, failed);
    const refusal = dropped && pipCannotDrop(dropped, failed);
    const failure = fault ? indexFailure(`${subject} could not be installed.`, fault, failed) : mismatch ?? refusal;
    const waitMs = (fault?.retryAfter ?? Number.POSITIVE_INFINITY) * SECOND;
    const others = fault && withoutSource(sources, fault);
    const mayPassOn = tool === first && !needsUv && !mismatch && (tool.name === "uv" ? isUvTransferFailure(failed) : refusal);
    const next = mayPassOn && await setup.otherTool(tool);
    if (waits++ < MOST_WAITS && waitMs <= Math.min(LONGEST_WAIT, deadline - performance.now())) {
      job.info(`${fault?.sentence} Trying again in ${waitMs / SECOND} s.`);
      await sleep(waitMs, void 0, { signal: job.signal });
    } else if (next) {
      job.notice(`${refusal?.message ?? "uv could not fetch a package."} Trying ${next.name}.`);
      tool = next;
    } else if (others) {
      job.notice(`${fault.sentence} Trying the other sources.`);
      sources = others;
      if (fault.release) request = { ...request, constraints: [...request.constraints ?? [], fault.release] };
      skipped ??= failure;
    } else {
      const { message, details } = failure ?? skipped ?? await installFailure(failed, request);
      throw new Failure(message, { ...details, install: describeInstall(asked, failed) });
    }
  }
}
async function requireUv(setup) {
  const tool = await setup.tool();
  const uv = tool.name === "uv" ? tool : await setup.otherTool(tool);
  if (uv) return uv;
  throw new Failure(
    "The project prefers an index of its own, and pip would take a stranger's newer package of the same name.",
    {
      cause: "installer-missing",
      fix: "Use installer: uv, or mark that index as explicit and name it for each package that comes from it."
    }
  );
}
function withoutSource(sources, { url }) {
  const isSound2 = (source) => url === void 0 || !`${bareAddress(url)}/`.startsWith(`${bareAddress(source)}/`);
  const [extraIndexes, links] = [sources.extraIndexes.filter(isSound2), sources.links.filter(isSound2)];
  const isShorter = extraIndexes.length + links.length < sources.extraIndexes.length + sources.links.length;
  return isShorter ? { ...sources, extraIndexes, links } : void 0;
}
function describeTargets(targets) {
  return listSome([...new Set(targets.map((target) => parseRequirement(target)?.name ?? target))], 3);
}

// src/pip/installers/rebuilt.ts
import { createHash as createHash2 } from "node:crypto";
import { closeSync, openSync, readSync, statSync as statSync2 } from "node:fs";
import { join as join9 } from "node:path";
var NOTE_NAME = ".ascend-ci-revisions.json";
async function replaceFromFolders(setup, folders, timeoutMs, isExempt = (_name) => false) {
  const sources = setup.plainSources(folders);
  const files = localFiles(withoutIndexes(sources), setup.pipSettings);
  const platform = { python: minorVersion(setup.python.version), arch: hostArch() };
  const stale = [];
  let needsBuild = false;
  for (const [name, installed] of setup.packages()) {
    if (isExempt(name) || !isWithin(installed.metadataFolder, setup.python.prefix)) continue;
    const paths = files.flatMap((file) => file.name === name && file.version === installed.version ? file.path : []);
    if (paths.length === 0 || installedFrom(installed)) continue;
    const wheels = paths.filter((path) => {
      const wheel = parseWheelName(path);
      return wheel && wheelFits(wheel, platform);
    });
    const isStale = wheels.length > 0 ? await isOtherBuild(installed, wheels) : paths.some((path) => !path.endsWith(".whl") && isNewerThanInstall(path, installed));
    if (isStale) stale.push(`${name}==${installed.version}`);
    needsBuild ||= isStale && wheels.length === 0;
  }
  if (stale.length === 0) return false;
  setup.job.info(`The wheel folders have another build of ${stale.join(", ")}.`);
  const request = { targets: stale, again: stale, dependencies: false, timeoutMs };
  await runInstall(setup, needsBuild ? sources : withoutIndexes(sources), request);
  return true;
}
async function replaceFromUrls(setup, lines, timeoutMs) {
  const { job, pipSettings, python } = setup;
  const noteFile = join9(python.prefix, NOTE_NAME);
  for (const { name, location = "" } of lines) {
    const wheel = /^https?:/.test(location) && !isPublicIndex(location) ? parseWheelName(location) : void 0;
    if (wheel === void 0) continue;
    const revision = await fetchRevision(job, pipSettings, location);
    const address = bareAddress(location).replace(/[?#].*/, "");
    const stamp = revision && createHash2("sha256").update(`${address} ${revision}`).digest("hex");
    const note = readJsonIfPresent(noteFile) ?? {};
    const installed = setup.packages().get(name);
    if (installed?.version === wheel.version && !(stamp && note[name] === stamp && installedFrom(installed))) {
      job.info(`The installed ${name} ${wheel.version} may be another build than the wheel at its URL.`);
      const targets = [`${name} @ ${location}`];
      await runInstall(setup, setup.plainSources(), { targets, again: targets, dependencies: false, timeoutMs });
    }
    if (note[name] !== stamp) ifPossible(() => writeAtomically(noteFile, JSON.stringify({ ...note, [name]: stamp })));
  }
}
async function isOtherBuild(installed, wheels) {
  const others = [];
  for (const wheel of wheels) {
    const record = await recordIn(wheel, TAIL_BYTES) ?? await recordIn(wheel, Number.POSITIVE_INFINITY);
    if (!(isBuildOf(installed, record) ?? !isNewerThanInstall(wheel, installed))) others.push(wheel);
  }
  return others.length === wheels.length || others.some((wheel) => isNewerThanInstall(wheel, installed));
}
async function recordIn(wheel, bytes) {
  const end = ifPossible(() => {
    const { size } = statSync2(wheel);
    const tail = new Uint8Array(Math.min(size, bytes));
    const descriptor = openSync(wheel, "r");
    try {
      readSync(descriptor, tail, 0, tail.length, size - tail.length);
    } finally {
      closeSync(descriptor);
    }
    return { size, tail };
  });
  return end && recordInTail(end.size, end.tail);
}

// src/pip/indexes/file-indexes.ts
import { fileURLToPath } from "node:url";
function withJobsLogin({ sources, pip }, url) {
  const named2 = [...words(process.env.UV_INDEX), process.env.UV_DEFAULT_INDEX ?? ""].map((entry) => {
    const [, name, address = ""] = /^(?:([\w.-]+)=)?(.*)$/.exec(entry) ?? [];
    return withLogin(address, "UV_INDEX", name);
  });
  const known = [url, ...named2, namedIndex(sources, pip) ?? "", ...allExtraIndexes(sources, pip)];
  return known.find((other) => bareAddress(other) === bareAddress(url) && /\/\/[^/]*@/.test(other)) ?? url;
}
async function askFileIndex({ job, pip }, { url, role }, names) {
  const lacking = [];
  for (const name of names) {
    const address = role === "links" ? url : projectPage(url, name);
    const page = await fetchPage(job, pip, address, { seconds: 45, waits: true });
    const isAbsent = page.status === 403 || url.startsWith("file:") && page.problem;
    const fault = isAbsent ? void 0 : faultOfPage(address, page);
    if (fault) throw indexFailure("The project's files name an index that no other may stand in for.", fault);
    if (page.problem) lacking.push(name);
  }
  return lacking;
}
async function isFlatIndex({ job, pip }, url, names) {
  const files = url.startsWith("file:") ? listFolder(fileURLToPath(url)) : (await fetchPage(job, pip, url, { seconds: 45, waits: true })).files ?? [];
  const held = new Set(files.map((file) => releaseOfFile(file)?.name));
  return names.every((name) => held.has(name));
}

// src/pip/installers/served-builds.ts
import { join as join10 } from "node:path";
var COPY_OF_PYPI = /\/[\da-f]{2}\/[\da-f]{2}\/[\da-f]{60}\/[^/]+$/;
var MOST_AT_ONCE = 8;
var ServedBuilds = class {
  constructor(installer, indexes = []) {
    this.installer = installer;
    this.indexes = indexes;
    this.#sources = { ...installer.plainSources(), named: indexes };
  }
  installer;
  indexes;
  #sources;
  #seen = /* @__PURE__ */ new Set();
  #pages = /* @__PURE__ */ new Map();
  /** Installs anew each of these that is there as another build than its server's. Returns whether any was. */
  async replace(needs, options) {
    const { installer } = this;
    const allLimits = [...needs, ...await installer.pins(), ...parseRequirements(options.constraints ?? [])];
    const present = installer.packages();
    const moving = new Set(
      allLimits.flatMap(({ name, specifier }) => versionFits(present.get(name)?.version, specifier) ? [] : name)
    );
    const due = this.#dueAmong(needs.flatMap(({ name }) => moving.has(name) ? [] : name));
    const offers = /* @__PURE__ */ new Map();
    const targets = [];
    const check = async () => {
      for (let next = due.pop(); next; next = due.pop()) {
        const { name, installed, noted } = next;
        const { verdict, offer } = await this.#compare(name, installed, noted?.offer);
        if (offer !== noted?.offer || verdict !== "same") offers.set(name, offer);
        const limits = needs.flatMap((need) => need.name === name && need.specifier || []);
        if (verdict !== "same") targets.push(name + (verdict === "rebuilt" ? `==${installed.version}` : limits.join()));
      }
    };
    await Promise.all(Array.from({ length: MOST_AT_ONCE }, check));
    if (targets.length > 0) {
      installer.job.info(`What is installed for ${targets.sort().join(", ")} is not known to be its index's build.`);
      await installer.install(targets, { ...options, mayBeReplaced: true, reinstall: true, dependencies: false });
    }
    if (offers.size === 0) return false;
    const [packages, builds] = [installer.packages(), readBuilds(installer.python)];
    const notes = [...offers].flatMap(([name, offer]) => {
      const installed = packages.get(name);
      return installed ? [[name, { ...validNote(builds[name], installed), build: buildOf(installed), offer }]] : [];
    });
    noteBuilds(installer.python, Object.fromEntries(notes));
    return targets.length > 0;
  }
  /** What an earlier job installed, and under a project's own indexes all that this job did not take from them. */
  #dueAmong(names) {
    const { job, python, pipSettings } = this.installer;
    const [packages, builds] = [this.installer.packages(), readBuilds(python)];
    const firstStep = isShellJob(job) ? void 0 : job.record.read().steps[0];
    const jobStart = Math.min(
      Date.parse(firstStep?.startedAt ?? "") || Number.POSITIVE_INFINITY,
      performance.timeOrigin
    );
    const hasOwnIndex = this.indexes.some(({ url }) => url);
    const inFolders = new Set(localFiles(this.#sources, pipSettings).map(({ name, version }) => `${name} ${version}`));
    return names.flatMap((name) => {
      const installed = this.#seen.has(name) ? void 0 : packages.get(name);
      if (!installed) return [];
      this.#seen.add(name);
      if (!(hasOwnIndex || builds[name]) || this.#pagesOf(name).length === 0) return [];
      const isPips = /^(?:pip|uv)\b/.test(readTextIfPresent(join10(installed.metadataFolder, "INSTALLER")) ?? "");
      if (!isPips || installedFrom(installed) || inFolders.has(`${name} ${installed.version}`)) return [];
      const noted = validNote(builds[name], installed);
      const isOld = noted?.install !== void 0 && noted.install.at < jobStart;
      const isFromElsewhere = hasOwnIndex && noted?.install?.indexes !== digestOfIndexes(this.indexes);
      return isOld || isFromElsewhere ? { name, installed, noted } : [];
    });
  }
  async #compare(name, installed, notedOffer) {
    const { job, pipSettings } = this.installer;
    const pages = this.#pagesOf(name);
    const mirrored = { verdict: "same", offer: digest(pages.map(({ url }) => bareAddress(url))) };
    if (notedOffer === mirrored.offer) return mirrored;
    const answers = await Promise.all(pages.map((page) => this.#ask(page, name)));
    const exclusive = answers.filter(({ isExclusive: isExclusive2, files: files2 }) => isExclusive2 && files2.length > 0);
    const isPreferred = exclusive.length > 0 && namedAs(this.#sources, "preferred").length > 0;
    const listed = (isPreferred ? exclusive : answers).flatMap(({ files: files2 }) => files2);
    const version = parseWheelVersion(installed.version);
    const ofRelease = listed.filter((file) => parseWheelVersion(releaseOfFile(file)?.version ?? "") === version);
    const { fault, isExclusive } = answers.find((answer) => answer.fault && (answer.isExclusive || ofRelease.length === 0)) ?? {};
    if (fault?.cause === "index-unauthorized" && !isExclusive) return { verdict: "rebuilt", offer: void 0 };
    if (fault) throw indexFailure(`The installed ${name} could not be compared with its index's build.`, fault);
    const isOwn = (file) => !COPY_OF_PYPI.test(new URL(file).pathname) && !isPublicIndex(file);
    if (listed.length > 0 && !listed.some(isOwn) && !answers.some(({ fault: fault2 }) => fault2)) return mirrored;
    if (ofRelease.length === 0) {
      const isForeign = exclusive.some(({ files: files2 }) => files2.some(isOwn));
      return { verdict: isForeign ? "foreign" : "same", offer: void 0 };
    }
    const files = this.#filesFor(installed, ofRelease).filter(isOwn);
    const revisions = await Promise.all(
      files.map((file) => /#\w+=\w+$/.exec(file)?.[0] ?? fetchRevision(job, pipSettings, file))
    );
    const offer = revisions.every(Boolean) ? digest(revisions) : void 0;
    if (offer && offer === notedOffer) return { verdict: "same", offer };
    for (const file of files)
      if (!isBuildOf(installed, await this.#recordOf(file))) return { verdict: "rebuilt", offer };
    return { verdict: "same", offer };
  }
  /** Public indexes never replace a file, and are not asked. */
  #pagesOf(name) {
    const { pipSettings, choice: choice2 } = this.installer;
    const sources = this.#sources;
    const isOff = indexesAreOff(sources, pipSettings);
    const exclusive = [...namedAs(sources, "preferred"), ...namedAs(sources, "default").slice(-1)];
    const indexes = [namedIndex(sources, pipSettings), ...allExtraIndexes(sources, pipSettings), ...exclusive];
    const isTorchs = ["torch", ...TORCH_LIBRARIES].includes(name);
    const special = isTorchs ? choice2["torch-index-url"] : ASCEND_INDEX_PACKAGES.includes(name) && choice2["ascend-index-url"];
    const pages = [
      ...[...new Set(isOff ? [] : indexes)].flatMap(
        (index) => index ? {
          url: projectPage(withJobsLogin(this.installer.context(sources), index), name),
          isExclusive: exclusive.includes(index)
        } : []
      ),
      ...special ? [{ url: projectPage(special, name), otherwise: special.replace(/\/*$/, "/") }] : [],
      ...allLinks(sources, pipSettings).filter((link) => link.startsWith("http")).map((url) => ({ url, isExclusive: namedAs(sources, "none").length > 0 }))
    ];
    return pages.filter(
      ({ url }) => url.startsWith("file:") || /^https?:/.test(url) && !isPublicIndex(url) && !uvIsOffline()
    );
  }
  async #ask({ url, isExclusive, otherwise }, name) {
    const { job, pipSettings } = this.installer;
    const read = (address) => {
      const page2 = this.#pages.get(address) ?? fetchPage(job, pipSettings, address, { seconds: 45, waits: true });
      this.#pages.set(address, page2);
      return page2;
    };
    const first = await read(url);
    const page = first.status === 404 && otherwise ? await read(otherwise) : first;
    const files = (page.files ?? []).filter((file) => releaseOfFile(file)?.name === name);
    const isAbsent = first.status === 403 || first.status === 404 || url.startsWith("file:");
    return {
      isExclusive,
      files: files.map((file) => withLoginOf(url, file)),
      fault: isAbsent ? void 0 : faultOfPage(url, page)
    };
  }
  /** The wheels for the installed one's platform, or else any that fit this Python, or else the source archives. */
  #filesFor({ metadataFolder }, files) {
    const platform = { python: minorVersion(this.installer.python.version), arch: hostArch() };
    const tags = readTextIfPresent(join10(metadataFolder, "WHEEL"))?.match(/(?<=^Tag: \S+-)\w+(?=\s|\.|$)/gm) ?? [];
    const wheels = files.flatMap((file) => {
      const wheel = parseWheelName(file);
      return wheel && wheelFits(wheel, platform) ? { file, platforms: wheel.platformTag.split(".") } : [];
    });
    const alike = wheels.filter(({ platforms }) => tags.some((tag) => platforms.includes(tag)));
    const chosen = (alike.length > 0 ? alike : wheels).map(({ file }) => file);
    return chosen.length > 0 ? chosen : files.filter((file) => !parseWheelName(file));
  }
  async #recordOf(file) {
    const { job, pipSettings } = this.installer;
    for (const bytes of parseWheelName(file) ? [MIB / 4, TAIL_BYTES] : []) {
      const end = await fetchTail(job, pipSettings, file, bytes);
      const record = end && await recordInTail(end.size, end.tail);
      if (record || !end || end.size === end.tail.length) return record;
    }
    return void 0;
  }
};
function validNote(noted, installed) {
  return noted && noted.build === buildOf(installed) ? noted : void 0;
}

// src/pip/projects/origins.ts
import { createHash as createHash3 } from "node:crypto";
import { join as join11 } from "node:path";
var NOTE_NAME2 = ".ascend-ci-origins.json";
async function installFromOrigins(installer, lines, options) {
  if (!lines.some(({ hashes, index }) => hashes || index)) return [];
  const sources = options.unguardedFrom ?? installer.plainSources();
  const given = new Set(localFiles(sources, installer.pipSettings).map(({ name, version }) => `${name}==${version}`));
  const isOffline = indexesAreOff(sources, installer.pipSettings);
  const ownIndex = ({ index, name, specifier }) => index && !isPublicIndex(index) && !given.has(`${name}${specifier}`) && (!isOffline || index.startsWith("file:")) ? index : "";
  const tied = lines.filter((line) => line.hashes || ownIndex(line));
  const open = tied.find(
    ({ hashes, location, specifier = "" }) => hashes && !location && !/^===?[^*,]+$/.test(specifier)
  );
  if (open) throw new BadInput(`${open.text} has a hash, but no one version.`, "Pin it with ==, as pip demands.");
  const noteFile = join11(installer.python.prefix, NOTE_NAME2);
  const note = readJsonIfPresent(noteFile) ?? {};
  const before = installer.packages();
  const isNoted = (line) => line.name && note[line.name] === stampOf(line, before.get(line.name));
  const due = tied.filter((line) => !isNoted(line));
  const noteGroup = (group) => {
    const packages = installer.packages();
    for (const line of group) if (line.name) note[line.name] = stampOf(line, packages.get(line.name));
    ifPossible(() => writeAtomically(noteFile, JSON.stringify(note)));
  };
  const kept = tied.filter((line) => !line.hashes && isNoted(line));
  for (const index of new Set(kept.map(ownIndex))) {
    const group = kept.filter((line) => ownIndex(line) === index);
    const needs = group.map(({ name = "", specifier = "" }) => ({ name, specifier }));
    const indexes = await sourcesFor(
      installer,
      index,
      needs.slice(0, 1).map(({ name }) => name)
    );
    if (await new ServedBuilds(installer, indexes).replace(needs, { ...options, indexes })) noteGroup(group);
  }
  const kindOf = (line) => `${ownIndex(line)} ${line.hashes !== void 0}`;
  for (const [kind, first] of new Map(due.map((line) => [kindOf(line), line]))) {
    const group = due.filter((line) => kindOf(line) === kind);
    await installGroup(installer, group, ownIndex(first), options);
    const packages = installer.packages();
    for (const line of group) requireSameBuild(line, packages.get(line.name ?? ""));
    noteGroup(group);
  }
  return tied;
}
async function installGroup(installer, lines, index, options) {
  const { job } = installer;
  const texts = lines.map(({ text }) => text);
  const hashes = lines[0]?.hashes && new Map(lines.map((line) => [line.text, line.hashes ?? []]));
  const request = { ...options, hashes, dependencies: false, reinstall: true };
  if (hashes) {
    const failure = await resultOrFailure(job, installer.install(texts, request));
    if (!(failure instanceof Failure)) return;
    if (index === "" || !["wrong-hash", "wheel-not-found"].includes(failure.details.cause ?? "")) throw failure;
    job.info(`${failure.message} Asking ${bareAddress(index)}, which the project names.`);
  }
  const names = lines.flatMap(({ name }) => name ?? []);
  const indexes = await sourcesFor(installer, index, hashes ? names.slice(0, 1) : names);
  await installer.install(texts, { ...request, indexes });
}
async function sourcesFor(installer, index, names) {
  const context = installer.context(installer.plainSources());
  const own = { url: withJobsLogin(context, index), role: "preferred" };
  const lacking = await askFileIndex(context, own, names);
  if (lacking.length > 0 && await isFlatIndex(context, own.url, names)) return [{ ...own, role: "links" }, NO_INDEX];
  if (lacking.length > 0) {
    throw new Failure(`The project takes ${lacking.join(", ")} from ${bareAddress(index)}, which does not serve it.`, {
      cause: "wheel-not-found",
      fix: "Check that index and the job's login for it, or give the wheel in wheels."
    });
  }
  return [own];
}
function requireSameBuild({ text, hashes, specifier }, installed) {
  if (!hashes || !specifier || specifier.includes("+") || !installed?.version.includes("+")) return;
  throw new Failure(`${text} came as the build ${installed.version}, which is not the one that its hashes mean.`, {
    cause: "wrong-hash",
    fix: "Pin that build with its own hash, or leave out the index that has it."
  });
}
function stampOf({ text, hashes, index = "" }, installed) {
  const installedAt = installed && changedAt(join11(installed.metadataFolder, "RECORD"));
  return createHash3("sha256").update(JSON.stringify([text, hashes, bareAddress(index), installedAt])).digest("hex");
}

// src/pip/projects/triton.ts
async function repairTriton(job, installer, options, source) {
  const ascend = installer.packages().get("triton-ascend");
  const buildsOnTriton = declaredRequirements(ascend).some(
    ({ name, marker = "" }) => name === "triton" && !/\bextra\s*==/.test(marker)
  );
  if (!buildsOnTriton && await installer.uninstall(["triton"])) job.info("Removed triton, which is made for GPUs.");
  if (ascend && !ownsTritonFiles(ascend)) {
    const again = source ?? `triton-ascend==${ascend.version}`;
    await installer.install([again], { ...options, dependencies: false, reinstall: true });
  }
}

// src/torch/given-wheels.ts
import { dirname as dirname4, join as join12 } from "node:path";
var DEEPEST_FOLDER = 8;
var MOST_FOLDERS = 500;
async function openWheels(locations) {
  const named2 = [];
  const offered = [];
  for (const location of locations) {
    if (!isGlob(location) && !isFolder(location)) {
      named2.push(location);
      continue;
    }
    const { glob } = await import("./tinyglobby.lazy.mjs");
    const options = { absolute: true, expandDirectories: false };
    const inside = async (cwd2) => (await glob("**/*.whl", { ...options, cwd: cwd2, deep: DEEPEST_FOLDER })).sort();
    if (isFolder(location)) {
      offered.push(...await inside(location));
      continue;
    }
    const cwd = dirname4(`${/^[^*?[{]*/.exec(location)?.[0]}_`);
    const matches = (await glob(location.slice(cwd.length).replace(/^\//, ""), { ...options, cwd, onlyFiles: false })).sort();
    const files = asWheels(matches);
    const below = (await Promise.all(matches.filter(isFolder).map(inside))).flat();
    if (files.length + below.length === 0)
      throw new BadInput(
        `wheels has ${location}, which matches no wheel.`,
        "Check it, and that an earlier step builds the wheel."
      );
    for (const wheel of files) {
      const isOneOfMany = files.some(({ name, version }) => name === wheel.name && version !== wheel.version);
      (isOneOfMany ? offered : named2).push(wheel.location);
    }
    offered.push(...below.filter((file) => !matches.includes(file)));
  }
  const folders = [.../* @__PURE__ */ new Set([...locations.filter(isFolder), ...offered.map((file) => dirname4(file))])];
  if (folders.length > MOST_FOLDERS) {
    throw new BadInput(
      `wheels spreads over ${folders.length} folders, and the limit is ${MOST_FOLDERS}.`,
      "Name the folders that matter, or give a copy of an index as index-url."
    );
  }
  return { named: named2, offered, folders };
}
var NoFittingWheel = class extends BadInput {
  /** Those that would do on this architecture, as major and minor. */
  pythons;
  constructor(wheels, { python, arch }) {
    const tags = [...new Set(wheels.map(({ pythonTag, platformTag }) => `${pythonTag}-${platformTag}`))].join(", ");
    super(
      `wheels has no ${wheels[0]?.name} for Python ${python} on ${arch}, only for ${tags}.`,
      "Give the wheel for this Python and architecture, or choose its Python with python-version."
    );
    const tagged = new Set(wheels.flatMap(({ pythonTag }) => /^cp3(\d+)$/.exec(pythonTag)?.slice(1) ?? []));
    this.pythons = [...tagged].map((minor) => `3.${minor}`).filter((other) => wheels.some((wheel) => wheelFits(wheel, { python: other, arch })));
  }
};
function namedWheels(locations, platform) {
  const all = asWheels(locations);
  return [...new Set(all.map(({ name }) => name))].map((name) => {
    const ofProject = all.filter((wheel) => wheel.name === name);
    const [fitting, second] = ofProject.filter((wheel) => wheelFits(wheel, platform));
    const where = `Python ${platform.python} on ${platform.arch}`;
    if (second) throw new BadInput(`wheels lists several of ${name} for ${where}.`, "Keep one of them.");
    if (fitting) return fitting;
    throw new NoFittingWheel(ofProject, platform);
  });
}
function wheelsInFolders(folders, name, platform) {
  return asWheels(folders.flatMap((folder) => listFolder(folder).map((file) => join12(folder, file)))).filter((wheel) => wheel.name === name && wheelFits(wheel, platform)).sort((a, b) => compareWheels(b.version, a.version));
}
function asWheels(locations) {
  return [...new Set(locations)].flatMap((location) => {
    const wheel = parseWheelName(location);
    return wheel ? [{ ...wheel, location }] : [];
  });
}

// src/torch/install.ts
async function installStack(work) {
  const { job, installer, choice: choice2, plan } = work;
  const { stack, folders } = plan;
  const offline = withoutIndexes(plainSources(choice2, folders));
  if (wheelsInFolders(folders, "torch", stack).length > 0 && choice2["index-url"] === void 0) {
    if (await succeeds(job, () => installFrom(offline, work, true))) return folders;
    job.info("The wheel folders do not hold the whole stack, so the package indexes are asked too.");
  }
  const reached = await reachIndexes(job, installer.pipSettings, choice2, plan.indexNeeds, folders);
  const links = [
    .../* @__PURE__ */ new Set([...folders, ...reached.torchLinks, ...stack.needsAscendIndex ? reached.ascendLinks : []])
  ];
  const lacksCpuIndex = plan.indexNeeds.torch !== "unused" && reached.torchLinks.length === 0;
  if (stack.device === "cpu") return installForRehearsal(reached, links, work);
  if (lacksCpuIndex && plan.indexNeeds.torch === "required" && !mayHoldCpuTorch(reached, work))
    throw noCpuTorch(reached, work);
  try {
    await installFrom(reached, work);
  } catch (error) {
    const isVague = error instanceof Failure && isUnresolved(error);
    throw isVague ? withIndexAdvice(error, reached, lacksCpuIndex, work) : error;
  }
  return links;
}
async function installForRehearsal(reached, links, work) {
  const { job, choice: choice2, plan } = work;
  if (reached.torchLinks.some(isUrl)) {
    if (await succeeds(job, () => installFrom(reached, work))) return links;
    job.info("The install from the CPU index failed.");
  }
  const plain = plainSources(choice2, plan.folders);
  if (plan.indexNeeds.torch !== "unused" && !plan.keepsTorch && plain.links.length === 0) {
    job.notice(
      "Taking torch from the default index. PyPI's is a CUDA build, which runs on the CPU too but is several GB."
    );
  }
  await installFrom(plain, work);
  return plain.links;
}
async function installFrom(sources, { job, installer, plan, timeoutMs }, quiet = false) {
  const before = installer.packages();
  const bansCuda = plan.keepsTorch ? !torchNeedsCuda(before) : plan.stack.device === "npu";
  const pins = plan.wheels.map(({ name, version }) => `${name}==${version}`);
  const constraints = [...pins, ...bansCuda ? cudaBans(before) : []];
  const options = {
    unguardedFrom: { ...sources, faults: void 0 },
    constraints,
    wheelsOnly: true,
    mayBeReplaced: true,
    timeoutMs,
    quiet
  };
  const own = plan.wheels.flatMap(({ name, location }) => STACK_PACKAGES.includes(name) ? [] : location);
  const isDevelopment = isDevelopmentBuild(plan.stack.torch);
  const last = plan.requirements.filter((text) => isDevelopment && parseRequirement(text)?.name === "torch-npu");
  const rest = plan.requirements.filter((text) => !own.includes(text) && !last.includes(text));
  await installFromOrigins(installer, withOrigins(plan), options);
  await installer.install(own, { ...options, dependencies: false });
  await installer.install(rest, options);
  await installer.install(last, { ...options, dependencies: false });
  const after = installer.packages();
  if (bansCuda && torchNeedsCuda(after)) {
    throw new Failure(`The torch ${after.get("torch")?.version} that was installed is a CUDA build.`, {
      cause: "cpu-torch-not-found",
      fix: "Take the CUDA build out of wheels and of the wheel folders, and run this step again."
    });
  }
  const triton = plan.requirements.find((text) => parseRequirement(text)?.name === "triton-ascend");
  if (triton !== void 0) await repairTriton(job, installer, options, triton);
}
function withOrigins({ requirements, fileLines = [] }) {
  return parseRequirements(requirements).flatMap((planned) => {
    const { name, specifier, location } = planned;
    const line = fileLines.find((other) => other.name === name && other.specifier === specifier);
    const isReplaced = !ASCEND_INDEX_PACKAGES.includes(name) && !location && !specifier.includes("+");
    if (line === void 0 || isReplaced || line.location !== location) return [];
    return { ...planned, hashes: line.hashes, index: specifier.endsWith("+cpu") ? void 0 : line.index };
  });
}
async function succeeds(job, attempt) {
  const failure = await resultOrFailure(job, attempt());
  if (failure && !isSourceFailure(failure) && !isUnresolved(failure)) throw failure;
  return !failure;
}
function mayHoldCpuTorch(sources, { installer: { pipSettings }, plan: { stack } }) {
  const links = allLinks(sources, pipSettings);
  const runnersIndexes = allExtraIndexes({ ...sources, extraIndexes: [] }, pipSettings);
  const isInFolder = wheelsInFolders(links, "torch", stack).some(({ version }) => version === `${stack.torch}+cpu`);
  return isInFolder || links.some(isUrl) || runnersIndexes.length > 0 || namedIndex(sources, pipSettings) !== void 0;
}
function noCpuTorch({ problems }, { plan: { stack } }, failure) {
  const why = problems.torch?.fault?.sentence ?? problems.torch?.sentence ?? "The CPU index is turned off.";
  return new Failure(
    `torch_npu on ${stack.arch} needs torch ${stack.torch}+cpu, and PyPI has only the CUDA build. ${why}`,
    {
      ...failure?.details,
      cause: "cpu-torch-not-found",
      override: problems.torch && {
        blame: "runner",
        retry: problems.torch.isTransient,
        because: "The index is out of reach."
      },
      fix: "Set torch-index-url to a mirror of PyTorch's CPU index that this runner reaches, or give the wheel in wheels."
    }
  );
}
function withIndexAdvice(failure, reached, lacksCpuIndex, work) {
  const name = missingPackage(failure.details.tail);
  if (name === "torch" && lacksCpuIndex) return noCpuTorch(reached, work, failure);
  const requirement = work.plan.requirements.find((text) => parseRequirement(text)?.name === name);
  if (name === void 0 || requirement === void 0) return failure;
  const { python, arch } = work.plan.stack;
  const input = ASCEND_INDEX_PACKAGES.includes(name) ? "ascend-index-url" : name.startsWith("torch") && !lacksCpuIndex ? "torch-index-url" : "index-url";
  const problems = Object.values(reached.problems).filter((problem) => problem !== void 0);
  const reasons = problems.map(({ sentence, fault }) => fault?.sentence ?? sentence);
  const isOutage = problems.some(({ isTransient, fault }) => isTransient || fault);
  return new Failure(
    [
      `No index ${isOutage ? "that answered " : ""}has ${requirement} for Python ${python} on ${arch}.`,
      ...reasons
    ].join(" "),
    {
      ...failure.details,
      cause: name === "torch-npu" ? "torch-npu-wheel-not-found" : "wheel-not-found",
      override: {
        blame: isOutage ? "runner" : void 0,
        retry: problems.some(({ isTransient }) => isTransient),
        because: "An index that was out of reach may have it."
      },
      fix: `Set ${input} to an index that has it, give its wheel in wheels, or ask for another version.`
    }
  );
}

// src/torch/set-up.ts
async function setUpStack(job, installer, choice2, plan, minutes) {
  const { guard } = choice2;
  const work = { job, installer, choice: choice2, plan, timeoutMs: minutes * MINUTE };
  await replaceFromFolders(installer, plan.folders, work.timeoutMs);
  await replaceFromUrls(installer, plan.wheels, work.timeoutMs);
  const fromIndexes = parseRequirements(plan.requirements).filter(
    (need) => !need.location && STACK_PACKAGES.includes(need.name)
  );
  await new ServedBuilds(installer).replace(fromIndexes, { timeoutMs: work.timeoutMs });
  const packages = installer.packages();
  const isFound = withOutrankingPins(job, await installer.pins(), plan.requirements).map(parseRequirement).every((need) => need && isSatisfied(need, packages));
  const links = isFound ? void 0 : await job.phase("Install the torch stack", () => installStack(work));
  await replaceFromFolders(installer, plan.folders, work.timeoutMs, (name) => packages.has(name));
  await installer.install([], { timeoutMs: work.timeoutMs });
  await installer.ensurePip();
  recordPackages(job, installer.python);
  const abi = plan.stack.device === "npu" ? abiOfTorchOnPath() : void 0;
  if (abi !== void 0) correctAtbAbi(job, abi === 1);
  if (!guard) liftGuard(job, installer.python);
  const origins = { links, untried: isFound ? namedCpuTorch(work) : [] };
  const constraints = guard ? exportGuard(job, installer.python, installer.pipSettings, origins) : "";
  installer.renew();
  const { framework, frameworkVersion, vllmAscend } = plan.stack;
  noteEnvironment(job, installer.python, { planned: { framework, frameworkVersion, vllmAscend } });
  noteAskedVersions(job, installer.python, choice2.extras);
  noteUnfollowedConstraints(job, choice2.constraints, installer.python);
  return { origin: isFound ? "found" : "installed", constraints };
}
function namedCpuTorch({ choice: choice2, plan }) {
  const index = choice2["torch-index-url"];
  if (index === void 0 || index === NONE || plan.indexNeeds.torch === "unused" || !plan.stack.needsCpuIndex)
    return [];
  return [isUrl(index) ? projectPage(index, "torch") : index];
}

// src/python/activation.ts
import { mkdirSync as mkdirSync2, realpathSync, rmSync as rmSync4 } from "node:fs";
import { delimiter as delimiter2, dirname as dirname5, join as join13 } from "node:path";
async function enterEnvironment(job, plan) {
  await keepStoredPython(job, plan.python);
  const python = await createEnvironment(job, plan);
  await keepStoredPython(job, python);
  rememberEnvironment(job, python);
  if (python.prefix !== python.basePrefix) job.exportVariable("VIRTUAL_ENV", python.prefix);
  if (python.prefix.startsWith(jobVenvsFolder(job))) job.exportVariable("PYTHONNOUSERSITE", "1");
  job.exportVariable("UV_LINK_MODE", uvLinkMode());
  job.prependPath(foldersLeadingTo(job, python));
  return python;
}
function uvLinkMode() {
  return process.env.UV_LINK_MODE || "copy";
}
function withPython(job, python) {
  const folders = foldersLeadingTo(job, python);
  return withEnvironment(job, ({ PATH }) => ({
    PATH: [.../* @__PURE__ */ new Set([...folders, ...splitPathList(PATH)])].join(delimiter2),
    ...python.prefix !== python.basePrefix && { VIRTUAL_ENV: python.prefix }
  }));
}
function foldersLeadingTo(job, python) {
  const bin = dirname5(python.executable);
  if (isEnvironment(python)) return [bin];
  if (isFirstOnPath(job, python)) return [];
  return [writeLaunchers(job, python), ...searchPath(job).includes(bin) ? [] : [bin]];
}
async function createEnvironment(job, { python, newVenv }) {
  if (newVenv === void 0) return python;
  const { folder, seesBasePackages } = newVenv;
  if (isWithin(folder, jobVenvsFolder(job))) rmSync4(folder, { recursive: true, force: true });
  ifPossible(() => beginVenv(folder));
  const args = ["-I", "-m", "venv", "--without-pip", ...seesBasePackages ? ["--system-site-packages"] : [], folder];
  const { stderr } = await probe(python.executable, args, { timeoutMs: 2 * MINUTE });
  const created = await describeInterpreter(join13(folder, "bin/python"));
  if (created === void 0) {
    throw new Failure(`${python.executable} could not create a venv at ${folder}.`, {
      cause: "venv-not-created",
      fix: "Check that this user can write there, and that this Python has its venv module.",
      tail: stderr
    });
  }
  job.info(`Created a venv of Python ${created.version} at ${folder}.`);
  return created;
}
function isFirstOnPath(job, { executable }) {
  const first = findProgram("python3", searchPath(job));
  return first !== void 0 && dirname5(first) === dirname5(executable) && realpathSync(first) === realpathSync(executable);
}
function writeLaunchers(job, { executable }) {
  const folder = join13(job.folder, "python-launchers");
  mkdirSync2(folder, { recursive: true });
  for (const name of ["python", "python3"]) writeLauncher(join13(folder, name), [executable]);
  for (const name of ["pip", "pip3"]) writeLauncher(join13(folder, name), [executable, "-m", "pip"]);
  return folder;
}

// src/python/reuse/own-files.ts
import { constants as constants3, lstatSync } from "node:fs";
import { join as join14 } from "node:path";
function copyLinkedFiles({ executable }, age) {
  return { program: executable, args: ["-I", payloadPath("python/reuse/own_files.py"), age] };
}
function sharesFiles({ prefix, basePrefix }, packages) {
  const isLinked = (folder) => isWithin(folder, prefix) && (lstatSync(join14(folder, "WHEEL"), { throwIfNoEntry: false })?.nlink ?? 1) > 1 && readTextIfPresent(join14(folder, "INSTALLER"))?.trim() === "uv" && mayAccess(folder, constants3.W_OK);
  return prefix !== basePrefix && [...packages.values()].some(({ metadataFolder }) => isLinked(metadataFolder));
}

// src/pip/installers/uv.ts
import { createHash as createHash4 } from "node:crypto";
import { join as join15 } from "node:path";
import { pathToFileURL } from "node:url";
var USABLE = ">=0.5.0";
var TESTED_SERIES = "0.13";
var WANTED = `${USABLE},<=${TESTED_SERIES}.999`;
var DOWNLOAD_TIMEOUT = 5 * MINUTE;
async function findOrDownloadUv(search) {
  const onPath = findProgram("uv");
  if (onPath !== void 0 && await usableVersion(onPath)) return onPath;
  search.job.debug(onPath ? `${onPath} is not a working uv ${USABLE}.` : "uv is not on PATH.");
  const entry = new StoreEntry(search.store, "tools", `uv-${TESTED_SERIES}-${hostArch()}`);
  const waiting = { subject: "the download of uv", timeoutMs: 2 * DOWNLOAD_TIMEOUT };
  const { folder } = await entry.ensure(search.job, waiting, async (target, locks) => {
    const problem = await download(search, target, locks);
    const version = await usableVersion(join15(target, "bin/uv"));
    if (version !== void 0) return { version };
    throw new Failure(`uv is not on PATH and could not be fetched: ${problem ?? "it does not run on this machine"}.`, {
      cause: "installer-missing",
      fix: "Put uv on PATH, check index-url, or use installer: pip."
    });
  });
  return join15(folder, "bin/uv");
}
async function usableVersion(program) {
  const version = /^uv (\d+\.\d+\.\d+)/.exec((await probe(program, ["--version"])).stdout)?.[1];
  return version !== void 0 && meets(version, USABLE) ? version : void 0;
}
async function download(search, target, locks) {
  const { job, pip, sources } = search;
  const others = pipArguments(search.python) ? [] : await everyInterpreter(job);
  const python = [search.python, ...others].find(pipArguments);
  if (python === void 0) return downloadWithoutPip(search, target);
  job.info("Fetching uv, which installs many times faster than pip.");
  const isInFolder = localWheels(search).some((url) => parseWheelName(url)?.name === "uv");
  const { ok, tail } = await runChild(job, {
    label: "The download of uv",
    program: python.executable,
    args: [...pipArguments(python) ?? [], "install", "--only-binary=:all:", "--target", target, `uv${WANTED}`],
    // uv is only a convenience, so a host without a network must not wait long for it.
    env: { ...pipVariables(isInFolder ? withoutIndexes(sources) : sources, pip), PIP_RETRIES: "1", PIP_USER: "0" },
    cwd: job.folder,
    timeoutMs: DOWNLOAD_TIMEOUT,
    quiet: true,
    holding: locks
  });
  const lastLine = tail.trim().split("\n").at(-1) || "pip failed";
  return ok ? void 0 : lastLine.replace(/^ERROR: /, "");
}
async function downloadWithoutPip(search, target) {
  const { job, pip, sources } = search;
  const index = namedIndex(sources, pip);
  const page = index ? await fetchPage(job, pip, projectPage(index, "uv"), { seconds: 60 }) : void 0;
  const [newest] = [...localWheels(search), ...page?.files ?? []].flatMap((url) => {
    const wheel = parseWheelName(url);
    const runsHere = new RegExp(`manylinux[^.]*_${hostArch()}`).test(wheel?.platformTag ?? "");
    return wheel?.name === "uv" && runsHere && meets(wheel.version, WANTED) ? [{ url, ...wheel }] : [];
  }).sort((a, b) => compareWheels(b.version, a.version));
  if (newest === void 0) return page?.problem ?? "there is no pip to fetch it with, and no named index that has it";
  const { body, problem } = await fetchFromIndex(job, pip, newest.url, { seconds: DOWNLOAD_TIMEOUT / 1e3 });
  if (body === void 0) return problem;
  const promised = /#sha256=(\w+)/.exec(newest.url)?.[1];
  if (promised !== void 0 && createHash4("sha256").update(body).digest("hex") !== promised) {
    return "the file does not have the SHA-256 that the index gives";
  }
  const { unzipSync } = await import("./fflate.lazy.mjs");
  const path = `uv-${newest.version}.data/scripts/uv`;
  const program = ifPossible(() => unzipSync(body, { filter: ({ name }) => name === path })[path]);
  if (program === void 0) return "the file is not a wheel";
  writeAtomically(join15(target, "bin/uv"), program, 493);
  return void 0;
}
function localWheels({ sources, pip }) {
  return localFiles(sources, pip).map(({ path }) => pathToFileURL(path).href);
}

// src/pip/installers/tools.ts
import { statSync as statSync3 } from "node:fs";
import { join as join16 } from "node:path";
import { pathToFileURL as pathToFileURL2 } from "node:url";
var INSTALLERS = ["auto", "uv", "pip"];
async function chooseTool(wanted, search) {
  const { job, python, pip, store } = search;
  const seesBase = /^include-system-site-packages\s*=\s*true/m.test(
    readTextIfPresent(join16(python.prefix, "pyvenv.cfg")) ?? ""
  );
  const fallBack = pipTool(python, pip);
  if (fallBack && (wanted === "pip" || wanted === "auto" && seesBase)) {
    const reason = wanted === "pip" ? "installer asks for it" : "uv would overlook the packages that this venv inherits";
    job.debug(`Using pip, because ${reason}.`);
    return fallBack;
  }
  if (wanted === "pip") throw noPip(python, "");
  const program = await resultOrFailure(job, findOrDownloadUv(search));
  if (typeof program === "string") {
    job.debug(
      `Using uv at ${program}, because ${wanted === "uv" ? "installer asks for it" : "it is faster than pip"}.`
    );
    return uvTool(program, python, pip, await uvCache(job, store));
  }
  if (wanted === "uv") throw program;
  if (!fallBack) throw noPip(python, ` ${program.message}`);
  job.notice(`${program.message} Installing with pip.`);
  return fallBack;
}
function pipTool(python, pip) {
  const start = pipArguments(python);
  if (start === void 0) return void 0;
  const program = python.executable;
  const target = { PIP_USER: "0", PIP_REQUIRE_VIRTUALENV: "0", PIP_BREAK_SYSTEM_PACKAGES: "1" };
  const install = [...start, "install", "--progress-bar=off", "--no-warn-script-location"];
  return {
    name: "pip",
    install({ drops, constraints = [], ...rest }, sources, listFile) {
      const bans = drops ? bansOf(drops, installedPackages(python)) : [];
      const request = { ...rest, constraints: [...constraints, ...bans] };
      const { again = [], targets, editables = [], dependencies } = request;
      const env = { ...unguardedPipVariables(sources, pip), ...target };
      if (drops) Object.assign(env, REPORT_REQUIREMENTS);
      const urls = targets.map((text) => parseRequirement(text)?.location ?? text).filter((url) => /^http/.test(url));
      const hasArchives = localFiles(sources, pip).some(({ path }) => !path.endsWith(".whl"));
      if (hasArchives || usesOwnServer(request, sources, pip, urls)) env.PIP_NO_CACHE_DIR = "1";
      const whole = { program, args: [...install, ...sharedArguments(request, listFile)], env };
      if (again.length === 0) return [whole];
      const alone = { ...request, targets: again, editables: [], dependencies: false };
      const forced = { program, args: [...install, "--force-reinstall", ...sharedArguments(alone, listFile)], env };
      return dependencies === false && again.length === targets.length + editables.length ? [forced] : [forced, whole];
    },
    uninstall: (names) => ({ program, args: [...start, "uninstall", "--yes", ...names], env: target })
  };
}
function unguardedPipVariables(sources, pip) {
  const constraints = runnersConstraints(listSetting(pip, "constraint"));
  return { ...pipVariables(sources, pip), PIP_CONSTRAINT: constraints.join(" ") };
}
function uvTool(program, python, pip, cache) {
  const target = ["--python", python.executable, ...isEnvironment(python) ? [] : ["--break-system-packages"]];
  const always = { UV_CACHE_DIR: cache, UV_LINK_MODE: uvLinkMode(), UV_PYTHON_DOWNLOADS: "never", NO_COLOR: "1" };
  const constraints = runnersConstraints([...listSetting(pip, "constraint"), ...words(process.env.UV_CONSTRAINT)]);
  const variables = (sources) => ({
    ...uvVariables(sources, pip),
    ...always,
    UV_CONSTRAINT: void 0
  });
  const offline = (sources) => indexesAreOff(sources, pip) ? ["--no-index"] : [];
  const isSameDisk = ifPossible(() => statSync3(cache).dev === statSync3(python.prefix).dev);
  const linksFirst = uvLinkMode() === "copy" && isSameDisk && python.prefix !== python.basePrefix;
  return {
    name: "uv",
    install: (request, sources, listFile) => [
      {
        program,
        args: [
          ...["pip", "install", ...target],
          // A checkout's [tool.uv.sources] may name a CUDA index.
          "--no-sources",
          // Not --require-hashes, under which uv refuses a constraint that is a range.
          ...request.hashes ? ["--verify-hashes"] : [],
          ...linksFirst ? ["--link-mode=hardlink"] : [],
          ...offline(sources),
          ...constraints.map((file) => `--constraint=${file}`),
          ...request.drops ? [`--override=${asListItem(listFile([...request.drops].map(asOverride)))}`] : [],
          ...(request.again ?? []).flatMap((text) => parseRequirement(text)?.name ?? []).map((name) => `--reinstall-package=${name}`),
          ...refreshFlags(request, sources, pip, python),
          ...sharedArguments(request, listFile)
        ],
        // Only its log says that it passes over a damaged wheel.
        env: { ...variables(sources), RUST_LOG: "uv_resolver=warn" }
      },
      ...linksFirst ? [copyLinkedFiles(python, "fresh")] : []
    ],
    choose: (file, sources, flags) => ({
      program,
      args: ["pip", "compile", "--python", python.executable, "--no-deps", ...offline(sources), ...flags, file],
      env: variables(sources)
    }),
    uninstall: (names) => ({ program, args: ["pip", "uninstall", ...target, ...names], env: always })
  };
}
function usesOwnServer(request, sources, pip, urls) {
  const main = request.mayBeReplaced ? namedIndex(sources, pip) : sources.index;
  const indexes = indexesAreOff(sources, pip) ? [] : [main, ...allExtraIndexes(sources, pip), ...namedAs(sources, "preferred")];
  const servers = [...indexes, ...allLinks(sources, pip).filter((link) => /^https?:/.test(link))];
  return [...servers, ...urls].some((url) => url && isUrl(url) && !isPublicIndex(url));
}
function refreshFlags(request, sources, pip, python) {
  const located = parseRequirements(request.targets).filter(({ location }) => location);
  const names = [...new Set([...located, ...localFiles(sources, pip)].map(({ name }) => name))];
  if (uvIsOffline()) {
    const packages = installedPackages(python);
    return names.flatMap((name) => packages.has(name) ? [] : `--reinstall-package=${name}`);
  }
  const unnamed = request.targets.filter((text) => !parseRequirement(text));
  return usesOwnServer(request, sources, pip, unnamed) ? ["--refresh"] : names.map((name) => `--refresh-package=${name}`);
}
function asOverride([name, { replacement }]) {
  return replacement?.text ?? `${name} ; sys_platform == "none"`;
}
function sharedArguments(request, listFile) {
  const { targets, editables = [], constraints = [], dependencies, buildIsolation, wheelsOnly, hashes } = request;
  const isListed = (target) => hashes !== void 0 || /:\/\/(?:[^/]*@|.*\?)/.test(target);
  const listed = targets.filter(isListed).map(
    (target) => [target.startsWith("/") ? pathToFileURL2(target).href : target, ...hashes?.get(target) ?? []].join(" --hash=")
  );
  return [
    ...wheelsOnly ? ["--only-binary=:all:"] : [],
    // uv warns of an empty file.
    ...constraints.length > 0 ? [`--constraint=${asListItem(listFile(constraints))}`] : [],
    ...listed.length > 0 ? [`--requirement=${listFile(listed)}`] : [],
    ...dependencies === false ? ["--no-deps"] : [],
    ...buildIsolation === false ? ["--no-build-isolation"] : [],
    ...editables.flatMap((folder) => ["--editable", folder]),
    "--",
    ...targets.filter((target) => !isListed(target))
  ];
}
async function uvCache(job, store) {
  if (process.env.UV_CACHE_DIR) return process.env.UV_CACHE_DIR;
  const name = uvLinkMode() === "copy" ? "uv-copied" : "uv-linked";
  const folder = await resultOrFailure(job, cacheFolder(job, store, name));
  if (typeof folder === "string") return folder;
  job.info(`${folder.message} Wheels are cached for this job only.`);
  return join16(job.folder, "uv-cache");
}
function noPip({ executable }, aboutUv) {
  return new Failure(`${executable} has neither pip nor ensurepip.${aboutUv}`, {
    cause: "installer-missing",
    fix: `Install pip (${installLine([needOf("pip3")])}), put uv on PATH, or name a package index as index-url.`
  });
}

// src/commands/inputs/packages.ts
var INSTALLER_INPUTS = {
  ...shared("python", "venv", "store", "store-limit"),
  installer: withDefault(
    choice("What installs packages. `auto` is uv, with pip as the fall-back.", INSTALLERS),
    "auto"
  ),
  ...shared("index-url", "torch-index-url", "ascend-index-url", "constraints", "git-mirror")
};

// src/pip/indexes/exclude-newer.ts
import { homedir as homedir2 } from "node:os";
import { join as join17 } from "node:path";
async function excludeNewerFlags() {
  const { UV_EXCLUDE_NEWER, UV_CONFIG_FILE, XDG_CONFIG_HOME } = process.env;
  const files = [join17(XDG_CONFIG_HOME || join17(homedir2(), ".config"), "uv/uv.toml"), "/etc/uv/uv.toml"];
  const read = (file) => readToml(file).catch(() => ({}));
  const [pyproject, ...others] = await Promise.all(["pyproject.toml", UV_CONFIG_FILE || "uv.toml", ...files].map(read));
  const tables = others.toSpliced(1, 0, Object(valueAt(pyproject, "tool", "uv")));
  const setting = (key) => tables.map((table) => valueAt(table, "pip", key) ?? valueAt(table, key)).find((value) => value !== void 0);
  const asText = (value) => value instanceof Date ? value.toISOString() : String(value);
  const limit = UV_EXCLUDE_NEWER || setting("exclude-newer");
  const byPackage = Object.entries(setting("exclude-newer-package") ?? {});
  return [
    ...limit ? [`--exclude-newer=${asText(limit)}`] : [],
    ...byPackage.map(([name, value]) => `--exclude-newer-package=${name}=${asText(value)}`)
  ];
}

// src/pip/installers/install-setup.ts
var InstallSetup = class {
  constructor(job, python, choice2) {
    this.job = job;
    this.python = python;
    this.choice = choice2;
    this.pipSettings = readPipSettings(python.prefix, process.env);
  }
  job;
  python;
  choice;
  pipSettings;
  #tool;
  #usualSources;
  /** Chooses the tool and the sources anew: after the guard has exported settings, or for other folders of wheels. */
  renew(wheelFolders) {
    this.choice = { ...this.choice, wheelFolders };
    this.pipSettings = readPipSettings(this.python.prefix, process.env);
    this.#tool = this.#usualSources = void 0;
  }
  packages() {
    return installedPackages(this.python);
  }
  /** What can be had without asking an index whether it answers. */
  plainSources(folders = this.choice.wheelFolders) {
    return plainSources(this.choice, folders);
  }
  reach(needs) {
    return reachIndexes(this.job, this.pipSettings, this.choice, needs, this.choice.wheelFolders);
  }
  context(sources) {
    return { job: this.job, python: this.python, pip: this.pipSettings, sources };
  }
  /** The indexes that the installed stack came from. */
  usualSources() {
    const packages = this.packages();
    const torch = packages.get("torch")?.version.includes("+cpu") ? "preferred" : "unused";
    this.#usualSources ??= this.reach({ torch, ascend: packages.has("torch-npu") });
    return this.#usualSources;
  }
  /** uv itself may have to come from `sources`. */
  tool(sources = this.plainSources()) {
    this.#tool ??= this.#choose(this.choice.installer ?? "auto", sources);
    return this.#tool;
  }
  /** The tool that may take over from this one. There is none if `installer` names a tool. */
  async otherTool({ name }) {
    if ((this.choice.installer ?? "auto") !== "auto") return void 0;
    const other = await resultOrFailure(this.job, this.#choose(name === "uv" ? "pip" : "uv", this.plainSources()));
    return other instanceof Failure ? void 0 : other;
  }
  #choose(name, sources) {
    return chooseTool(name, { ...this.context(sources), store: storeFolder(this.choice.store) });
  }
};

// src/pip/installers/installer.ts
import { pathToFileURL as pathToFileURL3 } from "node:url";
async function openInstaller(job, choice2, plan) {
  const planned = plan ?? await planEnvironment(job, choice2);
  if (!choice2.ignoresPins) legVersions(job);
  readConstraints(choice2.constraints, targetOf(planned.python));
  const python = await enterEnvironment(job, planned);
  const installer = new Installer(job, python, choice2);
  await installer.repair();
  if (uvLinkMode() === "copy" && sharesFiles(python, installer.packages())) {
    job.info(`${python.prefix} shares files with uv's cache, and gets copies of its own.`);
    const spec = { ...copyLinkedFiles(python, "kept"), label: "The copying of shared files", timeoutMs: 30 * MINUTE };
    await runOrFail(job, spec, { fix: "Free some space, or set UV_LINK_MODE=hardlink to go on sharing them." });
  }
  if (!choice2.ignoresPins) exportPins(job, installer.pipSettings, await installer.pins());
  return installer;
}
var Installer = class extends InstallSetup {
  #pins;
  /** The undeclared limits that the packages do not allow, which are not tried again. */
  #refusedLimits = /* @__PURE__ */ new Set();
  /** The venv is of our making, and later steps expect pip in it. */
  #needsPip = !this.choice["dry-run"] && isOwnVenv(this.job, this.python.prefix);
  /** The package's releases on the job's indexes, oldest first. */
  async releases(name, indexes) {
    return listReleases(this.context({ ...await this.#sourcesOf(name), named: indexes }), name);
  }
  /** What `latest`, `nightly` or a git URL means today. A workflow's job asks once, so that all its steps agree. */
  async lookUp(name, version) {
    const { job, python } = this;
    const key = `${name} ${version}`;
    const { resolved } = environmentState(job, python);
    if (resolved?.[key] && !isShellJob(job)) return resolved[key];
    const found = isGitUrl(version) ? await newestCommit(job, name, version, this.choice["git-mirror"] ?? []) : newestRelease(job, name, version, await this.#releasesOldEnough(name, version === "nightly"));
    noteEnvironment(job, python, { resolved: { ...resolved, [key]: found } });
    return found;
  }
  /** Up to the newest that uv's `exclude-newer` admits. Only uv knows when a release was published. */
  async #releasesOldEnough(name, takesPrereleases) {
    const [releases, flags] = [await this.releases(name), await excludeNewerFlags()];
    const choose = flags.length > 0 ? (await this.tool()).choose : void 0;
    if (choose === void 0 || releases.length === 0) return releases;
    const sources = await this.#sourcesOf(name);
    const all = takesPrereleases ? [...flags, "--prerelease=allow"] : flags;
    let newest = "";
    const onLine = (line) => {
      if (line.startsWith(`${name}==`)) newest = line.slice(`${name}==`.length).trim();
    };
    const calls = (listFile) => [choose(listFile([name]), sources, all)];
    const failed = await runCalls(this, `The search for ${name}`, calls, { quiet: true, onLine });
    if (failed) {
      const fix = "Check that date. An index that gives no dates of upload has no release that is old enough.";
      throw childFailure(
        { ...failed, label: `The search for ${name} with ${flags.join(" ")}` },
        { cause: "wheel-not-found", fix }
      );
    }
    const admitted = releases.filter((release) => compareWheels(release, newest) <= 0);
    if (admitted.length < releases.length)
      this.job.info(`uv's ${flags.join(" ")} leaves out the ${name} after ${newest}.`);
    return admitted;
  }
  async #sourcesOf(name) {
    await this.ensurePip();
    const torch = /^torch(?:vision|audio)?$/.test(name) ? "preferred" : "unused";
    return this.reach({ torch, ascend: this.choice.device !== "cpu" });
  }
  async pins() {
    const { job, python, choice: choice2 } = this;
    this.#pins ??= choice2.ignoresPins ? Promise.resolve([]) : readPins(job, choice2.constraints, python, (name, version) => this.lookUp(name, version));
    const pins = await this.#pins;
    return pins.some(({ location }) => location) ? settledPins(pins, this.packages()) : pins;
  }
  /** Makes this command's later installs keep a package to the specifier, whatever their requirements name. */
  async hold(name, specifier) {
    const pins = await this.pins();
    if (pins.some((pin) => pin.name === name && pin.outranks)) return;
    const others = pins.filter((pin) => pin.name !== name);
    this.#pins = Promise.resolve([...others, { name, specifier, outranks: true }]);
  }
  /**
   * Installs requirements (`name==1.0`, `name[extra]`, a wheel's absolute path or URL) under the guard and the job's
   * pins, and asserts their versions. Returns false, having started nothing, if all were satisfied.
   */
  async install(requirements, options = {}) {
    const before = this.packages();
    const pins = await this.pins();
    const isPlain = options.dependencies !== false && !options.unguardedFrom;
    const asked = [...withOutrankingPins(this.job, pins, requirements), ...isPlain ? unmetPins(pins, before) : []];
    const wanted = asked.map((text) => ({ text, parsed: parseRequirement(text) }));
    const due = wanted.filter(({ parsed }) => options.reinstall || !parsed || !isSatisfied(parsed, before));
    if (due.length === 0 && !options.editables?.length && !(options.always && wanted.length > 0)) return false;
    const held = options.dependencies === false ? [] : wanted.filter(({ parsed }) => parsed && (!parsed.location || options.always));
    const again = due.filter(
      ({ parsed }) => parsed && before.has(parsed.name) && (options.reinstall || parsed.location)
    );
    const texts = (items) => [...new Set(items.map(({ text }) => text))];
    await this.#installAndCheck(texts([...due, ...held]), texts(again), options);
    const after = this.packages();
    for (const { parsed } of wanted) {
      if (parsed && !parsed.marker) assertVersion(parsed.name, parsed.specifier, after);
    }
    const isOpen = (name) => ![...wanted.map(({ parsed }) => parsed), ...pins].some(
      (item) => item?.name === name && (item.specifier || item.location)
    );
    const limits = undeclaredLimits(after).filter(
      (limit) => after.has(limit.name) && !isSatisfied(limit, after) && isOpen(limit.name) && !this.#refusedLimits.has(limit.text)
    );
    for (const limit of isPlain ? limits : []) await this.#applyLimit(limit, texts(held), options);
    return true;
  }
  /** Only the limited package may move for it. Otherwise the resolver would go back to older releases of what was asked for. */
  async #applyLimit(limit, held, options) {
    const packages = this.packages();
    const stay = [...parseRequirements(held).map(({ name }) => name), "transformers"].filter(
      (name) => name !== limit.name && packages.has(name)
    );
    const constraints = [
      ...options.constraints ?? [],
      ...stay.map((name) => `${name}==${packages.get(name)?.version}`)
    ];
    const install = this.#installAndCheck([limit.text, ...held], [], { ...options, editables: [], constraints });
    const failure = await resultOrFailure(this.job, install);
    if (!failure) return;
    if (!isUnresolved(failure)) throw failure;
    this.#refusedLimits.add(limit.text);
    this.job.warning(
      `${limit.name} ${packages.get(limit.name)?.version} stays, since these packages need it. Others here are known to need ${limit.text}.`
    );
  }
  /** Installs the project in a folder, every time, without what it depends on. */
  async installCheckout(name, folder, options) {
    const targets = options.editable ? [] : [`${name} @ ${pathToFileURL3(folder).href}`];
    const editables = options.editable ? [folder] : [];
    await this.#installAndCheck(targets, targets, { ...options, editables, dependencies: false }, [name]);
    assertVersion(name, "", this.packages());
  }
  /** Removes those of the packages that are there, and returns whether any was. */
  async uninstall(names, options) {
    const present = names.map(projectName).filter((name) => this.packages().has(name));
    if (present.length === 0) return false;
    const call = (await this.tool()).uninstall(present);
    const failed = await runCalls(this, `The removal of ${present.join(", ")}`, () => [call], options);
    if (failed) throw childFailure(failed, { fix: `Check that this user can write to ${this.python.prefix}.` });
    await this.#refresh();
    return true;
  }
  /** Undoes an interrupted install, and brings back what that had removed. The stack's packages are their commands' to choose. */
  async repair() {
    const lost = Object.entries(await rollBack(this.job, this.python));
    if (lost.length === 0) return;
    const targets = lost.filter(([name]) => !STACK_PACKAGES.includes(name)).map((pin) => pin.join("=="));
    if (targets.length > 0)
      await resultOrFailure(this.job, runInstall(this, await this.usualSources(), { targets, dependencies: false }));
    const gone = lost.filter(([name]) => !this.packages().has(name)).map((pin) => pin.join(" "));
    if (gone.length > 0)
      this.job.warning(
        `An interrupted install removed ${gone.join(", ")}. Unless this step brings them, install them again.`
      );
    forgetLosses(this.python);
  }
  /** For a build script that runs pip itself: the job's indexes and the runner's constraints, without the guard. */
  async pipEnvironment() {
    return unguardedPipVariables(await this.usualSources(), this.pipSettings);
  }
  /** Puts pip into a venv of our making. The index's comes first: a recent one keeps the guard out of isolated builds. */
  async ensurePip(sources = this.plainSources()) {
    if (!this.#needsPip) return;
    this.#needsPip = false;
    const { job, python } = this;
    for (const target of ["pip", bundledPipWheel(python)]) {
      if (target === void 0 || this.packages().has("pip")) break;
      const tool = await this.tool(sources);
      const request = { targets: [target], again: tool.name === "pip" ? [target] : [], dependencies: false };
      const calls = (listFile) => tool.install(request, sources, listFile);
      const failed = await runCalls(this, "The install of pip", calls, { quiet: true, timeoutMs: 2 * MINUTE });
      if (failed && DISK_FULL.test(failed.tail))
        throw childFailure(failed, { cause: "disk-full", fix: "Free some space." });
    }
    if (!this.packages().has("pip"))
      job.warning(`pip could not be installed into ${python.prefix}. Later steps can use uv pip.`);
    finishVenv(python.prefix);
  }
  /** `unpinned` names checkouts, whose version is not the job's to pin. */
  async #installAndCheck(targets, again, options, unpinned = []) {
    const before = this.packages();
    const nameOf = (text) => parseRequirement(text)?.name;
    const given = [...unpinned, ...targets.filter((text) => parseRequirement(text)?.location).map(nameOf)];
    const pins = (await this.pins()).filter(({ name }) => !given.includes(name));
    const limits = options.constraints?.filter((text) => !pins.some(({ name, outranks }) => outranks && name === nameOf(text))) ?? [];
    const guard = options.unguardedFrom ? [] : guardConstraints(before, true, [...given, ...pins.map(({ name }) => name)]);
    const constraints = [...guard, ...limits, ...pins.map(pinLine)];
    const sources = options.unguardedFrom ?? await this.usualSources();
    const usesGit = [...targets, ...constraints].some((text) => /(?:^|@ ?)git\+/.test(text));
    const env = { ...usesGit && await gitEnvironment(this.job, this.choice["git-mirror"] ?? []), ...options.env };
    await runInstall(this, { ...sources, named: options.indexes }, { ...options, targets, again, constraints, env });
    if (usesGit && !this.choice.ignoresPins) exportPins(this.job, this.pipSettings, await this.pins());
    await Promise.all([
      restoreByteCode(this.job, this.python, storeFolder(this.choice.store), before),
      this.ensurePip(sources).then(() => this.#refresh())
    ]);
    const after = this.packages();
    if (after.get("vllm")?.version !== before.get("vllm")?.version) watchVllm(this.job, this.python);
    const changes = options.unguardedFrom ? [] : describeChanges(guardedVersions(before), guardedVersions(after));
    if (changes.length === 0) return;
    const subject = describeTargets([...targets, ...options.editables ?? []]);
    throw new Failure(`Installing ${subject} changed the torch stack: ${changes.join("; ")}.`, {
      cause: "pip-replaced-torch",
      fix: "Remove what overrides the guard, such as UV_OVERRIDE or a build script that runs pip, then run setup-torch-npu again."
    });
  }
  async #refresh() {
    this.python = await describeInterpreter(this.python.executable) ?? this.python;
    recordPackages(this.job, this.python);
  }
};

// src/pip/interpreters/get-python.ts
import { mkdirSync as mkdirSync3, rmSync as rmSync5, symlinkSync, writeFileSync as writeFileSync3 } from "node:fs";
import { dirname as dirname6, join as join18 } from "node:path";
import { pathToFileURL as pathToFileURL4 } from "node:url";
var TIMEOUT = 20 * MINUTE;
var NOT_ON_MIRROR = /\b40[34]\b|No such file/;
function mayGetPython({ "python-mirror": mirror }) {
  return mirror === void 0 ? !inContainer() : mirror !== NONE;
}
async function getPython(job, choice2, minor) {
  const wanted = /^\d+\.\d+\.\d+$/.exec(parsePythonRequest(choice2["python-version"] ?? minor).exact ?? "")?.[0] ?? minor;
  const entry = new StoreEntry(
    storeFolder(choice2.store),
    PYTHON_KIND,
    `${wanted}-${hostArch()}-glibc${glibcVersion()}`
  );
  const waiting = { subject: `Python ${wanted}`, timeoutMs: 3 * TIMEOUT };
  const { folder, details } = await entry.ensure(
    job,
    waiting,
    (target, holding) => job.phase(`Get Python ${wanted}`, () => download2({ job, choice: choice2, wanted, folder: target, holding }))
  );
  const python = await describeInterpreter(join18(folder, details.prefix, "bin/python3"));
  if (python === void 0) {
    throw new Failure(`The store's Python ${wanted} in ${folder} no longer works.`, {
      cause: "python-not-found",
      fix: "Delete that folder, and run this step again."
    });
  }
  job.info(`Using Python ${python.version} from the store.`);
  if (job.host === "action") {
    await register(job, python, folder);
    for (const tool of await cachedTools(job, "Python")) entry.noteDependent(join18(tool, "bin/python3"));
  }
  if (!findProgram("python3") || !findProgram("pip3")) job.prependPath([dirname6(python.executable)]);
  return python;
}
async function download2(work) {
  const { job, choice: choice2, wanted, folder } = work;
  const conda = [
    job.env.CONDA_EXE,
    job.env.MAMBA_EXE,
    ...["conda", "mamba", "micromamba"].map((name) => findProgram(name))
  ].find((path) => path && isFile(path));
  const viaConda = conda ? [{ name: "conda", get: () => throughConda(work, conda) }] : [];
  const viaUv = { name: "uv", get: () => throughUv(work) };
  const ways = choice2["python-mirror"] || job.env.UV_PYTHON_INSTALL_MIRROR ? [viaUv, ...viaConda] : [...viaConda, viaUv];
  const markIfWorking = async (prefix) => {
    const python = await describeInterpreter(join18(folder, prefix, "bin/python3"));
    if (!`${python?.version}.`.startsWith(`${wanted}.`))
      throw new Failure(`What it installed is no working Python ${wanted}.`, { fix: "" });
    writeFileSync3(join18(folder, prefix, SHARED_PYTHON_MARKER), "");
    return { prefix };
  };
  const failures = [];
  for (const { name, get } of ways) {
    const result = await resultOrFailure(job, get().then(markIfWorking));
    if (!(result instanceof Failure)) return result;
    failures.push(new Failure(`Through ${name}: ${result.message}`, result.details));
    job.info(`Python ${wanted} could not be had through ${name}: ${result.message}`);
  }
  const { tail, logFile } = failures[0]?.details ?? {};
  throw new Failure(
    [`Python ${wanted} is not here, and could not be downloaded.`, ...failures.map(messageOf)].join("\n"),
    {
      cause: "python-not-found",
      override: {
        blame: "runner",
        retry: /error sending request|\b(429|5\d\d) |timed out/.test(tail ?? ""),
        because: "The download failed."
      },
      fix: "Set python-mirror to a mirror of python-build-standalone's releases that this runner reaches, put conda on PATH, or install that Python.",
      tail,
      logFile
    }
  );
}
async function throughConda({ job, wanted, folder, holding }, program) {
  const args = [
    "create",
    "--yes",
    "--quiet",
    "--copy",
    "--prefix",
    join18(folder, "conda"),
    "--override-channels",
    "--channel",
    "conda-forge",
    `python=${wanted}`,
    "pip"
  ];
  const env = { CONDA_REGISTER_ENVS: "false", MAMBA_REGISTER_ENVS: "false" };
  await runOrFail(
    job,
    { label: "conda's install of Python", program, args, env, holding, cwd: job.folder, timeoutMs: TIMEOUT },
    { fix: "" }
  );
  return "conda";
}
async function throughUv({ job, choice: choice2, wanted, folder, holding }) {
  const python = await describeInterpreter("python3", "3") ?? (await everyInterpreter(job))[0];
  const pip = readPipSettings(python?.prefix ?? folder, job.env);
  const sources = plainSources(choice2);
  const fetching = withEnvironment(job, () => ({ PIP_IGNORE_REQUIRES_PYTHON: "1" }));
  const program = python ? await findOrDownloadUv({ job: fetching, python, pip, sources, store: storeFolder(choice2.store) }) : findProgram("uv");
  if (program === void 0)
    throw new Failure("uv is not on PATH, and there is no Python 3 to fetch it with.", { fix: "" });
  const mirror = choice2["python-mirror"];
  const env = {
    ...uvVariables(sources, pip),
    ...mirror && {
      UV_PYTHON_INSTALL_MIRROR: isUrl(mirror) ? mirror : pathToFileURL4(mirror).href,
      UV_PYTHON_DOWNLOADS: "manual"
    },
    UV_PYTHON_INSTALL_DIR: folder,
    UV_PYTHON_INSTALL_BIN: "0",
    UV_NO_CACHE: "1",
    NO_COLOR: "1"
  };
  const listing = await probe(program, ["python", "list", "--only-downloads", "--all-versions"], {
    env,
    cwd: job.folder
  });
  const request = parsePythonRequest(choice2["python-version"] ?? wanted);
  const builds = [...listing.stdout.matchAll(/^cpython-(\d+\.\d+\.\d+)-linux-\S+/gm)].map(([key, version = ""]) => ({ key, version })).filter(({ version }) => [version, minorVersion(version)].includes(wanted) && request.matches(version)).sort((a, b) => compareWheels(b.version, a.version));
  if (builds.length === 0)
    throw new Failure(`uv knows no build of Python ${wanted} for this machine.`, {
      fix: "",
      tail: listing.stderr || void 0
    });
  for (const { key } of builds) {
    const spec = { label: "uv's download of Python", program, args: ["python", "install", key], env, holding };
    const outcome = await runChild(job, { ...spec, cwd: job.folder, timeoutMs: TIMEOUT, quiet: true });
    if (outcome.ok) return key;
    if (!NOT_ON_MIRROR.test(outcome.tail)) throw childFailure(outcome, { fix: "" });
  }
  throw new Failure(
    `${mirror ?? "Its server"} has none of the ${builds.length} builds that uv knows, such as ${builds[0]?.key}.`,
    { fix: "" }
  );
}
async function register(job, { prefix, version }, folder) {
  const isCondas = prefix === join18(folder, "conda");
  const source = isCondas ? join18(job.folder, "python-links") : prefix;
  if (isCondas) {
    rmSync5(source, { recursive: true, force: true });
    mkdirSync3(join18(source, "bin"), { recursive: true });
    for (const name of ["python", "python3"]) symlinkSync(join18(prefix, "bin", name), join18(source, "bin", name));
  }
  await registerTool(job, "Python", version, source);
}

// src/stack/framework-pins.ts
function pinsBesidePlugin(tables, vllmAscend, name) {
  return FRAMEWORKS.flatMap((framework) => frameworkRows(tables, framework)).filter((row) => row.vllmAscend && minorVersion(row.vllmAscend) === minorVersion(vllmAscend)).flatMap((row) => row.pins[name] ?? []);
}
function frameworkPins(tables, stack, version = stack.frameworkVersion ?? "") {
  const { framework, vllmAscend } = stack;
  const row = nearestRow(frameworkRows(tables, framework), version);
  const fitPlugin = !vllmAscend || !row?.vllmAscend || minorVersion(vllmAscend) === minorVersion(row.vllmAscend);
  return { pins: row?.pins ?? {}, areBinding: fitPlugin && row?.version === version, fitPlugin };
}

// src/torch/given-builds.ts
import { basename as basename4, resolve as resolve2 } from "node:path";
var inputOf = (name) => `${name}-version`;
var versionOf = ({ version }) => buildVersion(parseWheelVersion(version) ?? version);
var versionsOf2 = (wheels) => [...new Set(wheels.map(versionOf))];
var pairOf = ({ device }) => device === "cpu" ? ["torch"] : ["torch-npu", "torch"];
function isAllowed(request, name, version) {
  const written = request[inputOf(name)];
  return !written || parseWheelRequest(inputOf(name), written).matches(version);
}
function isRunners({ location }) {
  const folders = (process.env[variableName("wheels")] ?? "").split("\n").filter((line) => line.trim() !== "");
  return folders.some((folder) => location.startsWith(`${resolve2(folder.trim())}/`));
}
function isUsable(wheel, { device, arch }) {
  const { name, version } = wheel;
  const isCuda = /\+cu\d/.test(version) || arch === "x86_64" && !version.includes("+") && !isDevelopmentBuild(version);
  return name !== "torch" || device === "cpu" || !isCuda;
}
function wheelForThisJob(name, request, { offered, setByStep, usual }) {
  const all = offered.filter((wheel) => wheel.name === name && isUsable(wheel, usual));
  const locals = all.filter(({ version }) => isLocalBuild(version));
  const isAlone = versionsOf2(all).length === 1 && !isNightly(request[inputOf(name)]);
  const candidates2 = locals.length > 0 ? locals : all.filter((wheel) => isAlone && !isRunners(wheel));
  const fitting = candidates2.filter((wheel) => wheelFits(wheel, usual));
  if (fitting.length === 0) {
    if (candidates2.every(isRunners)) return void 0;
    throw new NoFittingWheel(candidates2, usual);
  }
  const isAsked = (wheel) => isAllowed(request, name, versionOf(wheel));
  const isElsewhere = all.some((wheel) => wheelFits(wheel, usual) && isAsked(wheel)) || fitting.every(isRunners);
  if (setByStep.includes(inputOf(name)) && !fitting.some(isAsked) && isElsewhere) return void 0;
  const isForTorch2 = ({ version }) => baseVersion(version) === baseVersion(usual.torch);
  const left = narrowed(fitting, [isAsked, isForTorch2]);
  if (versionsOf2(left).length === 1) return left[0];
  throw new BadInput(
    `wheels has several local builds of ${name}: ${versionsOf2(left).slice(0, 6).join(", ")}.`,
    `Keep one of them, or give its whole version as ${inputOf(name)}.`
  );
}
function followWheels(asked, offer) {
  const request = { ...asked };
  const wheels = [...offer.named];
  const settled = new Set(offer.setByStep);
  const notes = [];
  for (const name of pairOf(offer.usual)) {
    const named2 = offer.named.find((wheel2) => wheel2.name === name);
    const wheel = named2 ?? wheelForThisJob(name, request, { ...offer, setByStep: [...settled] });
    if (wheel === void 0) continue;
    const [input, other] = [inputOf(name), inputOf(name === "torch" ? "torch-npu" : "torch")];
    const version = versionOf(wheel);
    const isOwn = isDevelopmentBuild(version);
    if (!isAllowed(request, name, version) && (!isOwn || settled.has(input))) {
      throw new BadInput(
        `wheels has ${name} ${version}, but ${request[input]} is asked for.`,
        `Leave ${input} out: the wheel settles it. Or take the wheel out of wheels.`
      );
    }
    if (isOwn && request[input] && !settled.has(input))
      notes.push(`${name} ${version} from wheels takes the place of ${request[input]}.`);
    const partner = name === "torch" ? offer.usual.torchNpu : offer.usual.torch;
    const yields = name === "torch-npu" || baseVersion(partner) !== baseVersion(version);
    if (isOwn && yields && !settled.has(other) && !isNightly(request[other])) request[other] = void 0;
    request[input] = version;
    settled.add(input);
    if (!named2 && (isOwn || name === "torch-npu")) wheels.push(wheel);
  }
  return { request, wheels, notes };
}
function offeredVersions(request, offered, stack) {
  return pairOf(stack).map((name) => {
    const usable = offered.filter((wheel) => wheel.name === name && wheelFits(wheel, stack) && isUsable(wheel, stack));
    const versions = versionsOf2(usable).filter((version) => isAllowed(request, name, version));
    return { input: inputOf(name), versions: versions.sort((a, b) => compareWheels(b, a)) };
  });
}
function passedOver(offered, stack) {
  return pairOf(stack).flatMap((name) => {
    const chosen = name === "torch" ? stack.torch : stack.torchNpu;
    const all = offered.filter((wheel) => wheel.name === name);
    const isChosen = (wheel) => versionOf(wheel) === chosen && wheelFits(wheel, stack) && isUsable(wheel, stack);
    const unused = all.some(isChosen) ? all.filter(({ version }) => isLocalBuild(version) && !isLocalBuild(chosen)) : all;
    const files = unused.map(({ location }) => basename4(location));
    const job = `${stack.keepsInstalled ? "keeps" : "takes"} ${name} ${chosen}${name === "torch" && stack.device === "npu" ? " without CUDA" : ""}`;
    return files.length === 0 ? [] : [`This job ${job} on Python ${stack.python}, so it does not use ${listSome(files, 3)} from wheels.`];
  });
}

// src/torch/installed-stack.ts
function machineWith(job, cann) {
  const earlier = stateOfCann(job, cann);
  const chip = CHIPS.find((name) => name === earlier?.chip);
  return { cann: cann?.version, chip: chip ?? chipOfCann(cann), foundCann: cann };
}
function installedStack(python, machine, distribution = "") {
  const packages = installedPackages(python);
  const [torch, torchNpu, vllmAscend, frameworkVersion] = ["torch", "torch-npu", "vllm-ascend", distribution].map(
    (name) => packages.get(name)?.version
  );
  return {
    ...machine,
    pythons: [python.version],
    glibc: glibcVersion(),
    torch,
    torchNpu,
    vllmAscend,
    frameworkVersion,
    companions: Object.fromEntries(COMPANIONS.map((name) => [name, packages.get(name)?.version]))
  };
}

// src/torch/look-up.ts
var NAMED_RELEASES = 16;
var WHERE_NIGHTLIES_ARE = {
  torch: "Set torch-index-url to PyTorch's nightly CPU index, https://download.pytorch.org/whl/nightly/cpu, or to a mirror of it.",
  "torch-npu": "Set ascend-index-url to an index that has its daily builds, or give a build in wheels."
};
var ofSameTorch = (versions, other) => versions.filter((version) => baseVersion(version) === baseVersion(other));
async function openIndexes(job, python, choice2, needs) {
  const setup = new InstallSetup(job, python, choice2);
  const sources = await setup.reach(needs);
  return async (name) => {
    const all = await listReleases(setup.context(sources), name);
    const usable = all.filter((version) => !needs.ascend || !/\+(?:cu\d|rocm|xpu)/.test(version));
    return [...new Set(usable.map(buildVersion))];
  };
}
async function lookUpUnlisted(job, python, choice2, request) {
  const isNpu = request.device !== "cpu";
  const name = isNpu ? "torch-npu" : "torch";
  const releasesOf = await openIndexes(job, python, choice2, { torch: isNpu ? "unused" : "preferred", ascend: isNpu });
  const releases = await resultOrFailure(job, releasesOf(name));
  if (releases instanceof Failure || releases.length === 0) return void 0;
  const [torch, torchNpu] = PAIR_INPUTS.map(
    (input) => request[input] ? parseWheelRequest(input, request[input]) : void 0
  );
  const fitting = releases.filter((version) => isForTorch(torch, version) && (torchNpu?.matches(version) ?? true));
  const newest = fitting.findLast((version) => !isPrerelease(version)) ?? fitting.at(-1);
  if (newest === void 0) {
    const asked = PAIR_INPUTS.flatMap((input) => request[input] ? `${input} ${request[input]}` : []).join(" and ");
    const offered = [...new Set(releases.map(baseVersion))].slice(-NAMED_RELEASES).join(", ");
    throw new Failure(`No index of this job has a ${name} for ${asked} on Python ${minorVersion(python.version)}.`, {
      cause: isNpu ? "torch-npu-wheel-not-found" : "wheel-not-found",
      fix: `They have one for torch ${offered}. Ask for one of those, or give a build in wheels.`
    });
  }
  job.info(`The tables lack this ${name}. The newest that fits on the job's indexes is ${newest}.`);
  return { ...request, [`${name}-version`]: newest, ...!isNpu && { "torch-npu-version": void 0 } };
}
async function lookUpNightly(job, python, choice2, request) {
  const { "torch-version": torch, "torch-npu-version": torchNpu, device } = request;
  if (!isNightly(torch) && !isNightly(torchNpu)) return { request, notes: [] };
  if (device === "cpu" && !isNightly(torch))
    return { request: { ...request, "torch-npu-version": void 0 }, notes: [] };
  const releasesOf = await openIndexes(job, python, choice2, { torch: "required", ascend: device !== "cpu" });
  const notes = [];
  function newestPrerelease(name, releases, what = name) {
    const cause = name === "torch" ? "wheel-not-found" : "torch-npu-wheel-not-found";
    const competes = (release, newest2) => baseVersion(release) === baseVersion(newest2);
    const { version, warning } = findNightly(releases, {
      what,
      details: { cause, fix: WHERE_NIGHTLIES_ARE[name] },
      competes
    });
    if (warning) notes.push(warning);
    return version;
  }
  const settled = (torchVersion, torchNpuVersion) => ({
    request: { ...request, "torch-version": torchVersion, "torch-npu-version": torchNpuVersion },
    notes
  });
  if (isNightly(torch)) {
    const newest2 = newestPrerelease("torch", await releasesOf("torch"));
    if (device === "cpu") return settled(newest2);
    if (torchNpu && !isNightly(torchNpu)) return settled(newest2, torchNpu);
    const builds2 = await releasesOf("torch-npu");
    const own = ofSameTorch(builds2, newest2);
    if (torchNpu) return settled(newest2, newestPrerelease("torch-npu", own.some(isPrerelease) ? own : builds2));
    return settled(newest2, own.at(-1) ?? builds2.at(-1));
  }
  const wanted = torch ? parseWheelRequest("torch-version", torch) : void 0;
  const builds = (await releasesOf("torch-npu")).filter((version) => isForTorch(wanted, version));
  const newest = newestPrerelease("torch-npu", builds, torch ? `torch-npu for torch ${torch}` : void 0);
  if (wanted?.exact) return settled(torch, newest);
  const latestTorch = ofSameTorch(await releasesOf("torch"), newest).at(-1);
  return settled(latestTorch && isPrerelease(latestTorch) ? latestTorch : void 0, newest);
}

// src/torch/overruled-lines.ts
import { relative } from "node:path";
function overruledLines({ file, python }, pins, outcome) {
  const name = relative(".", file.path).replace(/^\.\..*/, file.path);
  const notices = pins.lines.flatMap((line) => {
    const why = whyNotFollowed(line, outcome);
    return why ? `${line.text} in ${name} is not followed: ${why}.` : [];
  });
  const { pythonVersion = outcome.stack.python } = outcome;
  const isMet = (specifier) => versionFits(pythonVersion, specifier) || !outcome.pythonVersion && specifier.includes(`=${pythonVersion}.`);
  for (const [place, specifier] of Object.entries({ [name]: python.allowed, ".python-version": python.preferred }))
    if (specifier && outcome["python-version"] && !isMet(specifier))
      notices.push(
        `Python ${specifier} in ${place} is not followed: ${shownInput("python-version", outcome)} outranks it.`
      );
  if (pins.indexLines.length > 0)
    notices.push(
      `Not applied from ${name}: ${pins.indexLines.join(", ")}. The stack comes from wheels and the inputs for indexes.`
    );
  return [...new Set(notices)];
}
function whyNotFollowed({ name, specifier, location }, outcome) {
  const { stack, wheels, legPins } = outcome;
  if (name === "torch-npu" && stack.device === "cpu") return "a rehearsal has no torch_npu";
  const wheel = wheels.find((given) => given.name === name);
  const wanted = specifier.replace("+cpu", "");
  const holds = (version) => !location && versionFits(version, wanted);
  const insteadOf = (winner, chosen2) => !location && (wanted === "" || chosen2 === specifier || holds(chosen2.replace(/^=+/, ""))) ? void 0 : `${winner} outranks it`;
  if (wheel)
    return wheel.location === location || holds(wheel.version) ? void 0 : `wheels has ${name} ${wheel.version}`;
  const [legPin, extra] = [legPins.get(name), outcome.extras.find((given) => given.name === name)];
  if (legPin) return insteadOf(`the leg's ${name} ${legPin.replace(/^==/, "")}`, legPin);
  const chosen = name === "torch" ? stack.torch : name === "torch-npu" ? stack.torchNpu : stack.companions[name];
  if (extra) return insteadOf(`${extra.text} in extras`, extra.specifier || (chosen ?? ""));
  const inputs = PAIR_INPUTS.filter((input) => outcome[input]).map((input) => shownInput(input, outcome));
  if (inputs.length > 0 && name !== "triton-ascend") {
    const why = insteadOf(inputs.join(" with "), chosen ?? "");
    return why && (chosen ? `${why}, and the job takes ${name} ${chosen}` : why);
  }
  return name === "torch" && buildVersion(wanted) !== wanted ? "the job takes the CPU build, not one for a GPU" : void 0;
}
function shownInput(name, outcome) {
  const place = outcome.inherited?.get(name);
  return place ? `${name} ${outcome[name]} in ${place}` : `the input ${name} ${outcome[name]}`;
}

// src/python/project-files/index.ts
import { basename as basename5, extname } from "node:path";
var OTHER_FORMATS = /^(?:Pipfile|Dockerfile|Makefile)|\.(?:py|cfg|ini|json|md|rst|sh|whl|zip|gz)$/i;
async function openProjectFile(written, skipsBadLine) {
  const { name: path, extras: asked } = isFile(written) ? { name: written, extras: void 0 } : splitExtras(written);
  const [format, document] = await readDocument(path, skipsBadLine);
  const unknown = asked?.find((name) => !document.lists.includes(name));
  if (unknown !== void 0) {
    const known = document.lists.length > 0 ? `It has: ${document.lists.join(", ")}.` : "It has none: leave the brackets out.";
    throw new BadInput(`${path} has no extra or group "${unknown}".`, `${didYouMean(unknown, document.lists)}${known}`);
  }
  const read = (target, wanted = ["torch-npu"]) => {
    const contentWith = (lists) => ({
      ...contentOf(document.entries(lists, target), target, lists),
      lists
    });
    try {
      return asked ? contentWith(asked) : chooseList(path, listsFor(target.arch, document.lists), contentWith, wanted);
    } catch (error) {
      throw error instanceof SyntaxError ? new BadInput(`${path} cannot be read: ${error.message}.`, "Correct it there.") : error;
    }
  };
  return { path, format, python: checkedPython(path, document.python), lists: document.lists, read };
}
async function readDocument(path, skipsBadLine) {
  const name = basename5(path);
  const extension = extname(name).toLowerCase();
  if (!isFile(path)) readProjectText(path);
  if (name.endsWith(".python-version"))
    return ["python-version", { python: pinnedPython(path), lists: [], entries: () => [] }];
  if (extension === ".yml" || extension === ".yaml") {
    const document = (await import("./python-project-files-conda.lazy.mjs")).readCondaEnvironment(path);
    if (document) return ["conda", document];
  } else if (extension === ".toml" || extension === ".lock" && !/requirements/.test(name)) {
    const document = OTHER_FORMATS.test(name) ? {} : await readToml(path);
    const has = (key) => key in document;
    if (has("lock-version") && has("packages"))
      return ["pylock", (await import("./python-project-files-lock-files.lazy.mjs")).readPylock(path, document)];
    if (has("version") && has("package"))
      return ["uv-lock", (await import("./python-project-files-lock-files.lazy.mjs")).readUvLock(path, document)];
    if (name === "pyproject.toml" || ["project", "tool", "dependency-groups", "build-system"].some(has))
      return ["pyproject", await (await import("./python-project-files-pyproject.lazy.mjs")).readPyproject(path, document)];
  } else if (!OTHER_FORMATS.test(name)) {
    const entries = readRequirementsTxt(path, { skipsBadLine });
    return ["requirements", { lists: [], entries: () => entries }];
  }
  throw new BadInput(
    `${path} is in an unknown format.`,
    "Give a requirements file, pyproject.toml, uv.lock, pylock.toml or conda's environment.yml."
  );
}
function pinnedPython(path) {
  const [first = ""] = readProjectText(path).match(/^[^\S\r\n]*[^\s#]+/m) ?? [];
  const series = /^(?:c?python[-@]?)?(3\.\d+)/i.exec(first.trim())?.[1];
  return series ? `==${series}.*` : "";
}
function checkedPython(path, written) {
  if (!written?.trim()) return void 0;
  const specifier = written.length <= LONGEST_VERSION ? parseSpecifier(written) : void 0;
  if (specifier) return specifier;
  throw new BadInput(
    `${path} asks for Python "${written.slice(0, 80)}", which is no range.`,
    "Write one such as >=3.10."
  );
}
function listsFor(arch, lists) {
  const SUFFIXES = { aarch64: /-(?:aarch64|arm64|arm)$/, x86_64: /-(?:x86-64|x86|x64|amd64)$/ };
  const own = lists.filter((list) => SUFFIXES[arch].test(list));
  const isGeneral = (list) => !Object.values(SUFFIXES).some((suffix) => suffix.test(list)) && !own.some((other) => other.replace(SUFFIXES[arch], "") === list);
  return [...own, ...lists.filter(isGeneral)];
}
function chooseList(path, lists, contentWith, wanted) {
  const main = contentWith([]);
  const linesOf2 = (content, names) => content.requirements.filter(({ name }) => names.includes(name)).map(({ name, specifier }) => name + publicVersion(specifier));
  const pinsOf = (content) => [...new Set(linesOf2(content, ["torch", ...wanted]))].sort().join(" ");
  const options = lists.map((list) => ({ list, content: contentWith([list]) }));
  for (const name of wanted) {
    const inMain = linesOf2(main, [name]);
    if (inMain.some((line) => line.includes("=="))) return main;
    const naming = options.filter(({ content }) => linesOf2(content, [name]).some((line) => !inMain.includes(line)));
    const [shortest] = naming.toSorted((a, b) => a.content.requirements.length - b.content.requirements.length);
    if (shortest && naming.every(({ content }) => pinsOf(content) === pinsOf(shortest.content)))
      return shortest.content;
    if (inMain.length > 0 && (!shortest || name !== "torch-npu")) return main;
    if (shortest) {
      const choices = naming.map(({ list, content }) => `${list} (${pinsOf(content)})`).join(", ");
      throw new BadInput(
        `${path} is ambiguous, since several of its extras or groups name ${name}: ${choices}.`,
        `Choose one, as in ${basename5(path)}[${shortest.list}].`
      );
    }
  }
  return main;
}

// src/torch/version-file.ts
import { dirname as dirname7, join as join19 } from "node:path";
var PAIR = TORCH_PAIR.toReversed();
var MOST_UNREAD = 10;
async function openVersionFile(written) {
  const unread = [];
  const file = await openProjectFile(written, (line, { message }) => {
    const isConstraints = /^\s*(-c|--constraint)/.test(line);
    const isAbsent = message.endsWith("is not a file here.");
    const mayMatter = isConstraints ? !isAbsent : /^\s*(-r|--requirement)|torch|triton/i.test(line);
    if (mayMatter || unread.length >= MOST_UNREAD) return false;
    unread.push(message);
    return true;
  });
  const beside = join19(dirname7(file.path), ".python-version");
  const preferred = isFile(beside) ? (await openProjectFile(beside)).python : void 0;
  return { file, unread, python: { allowed: file.python, preferred } };
}
function readStackPins({ file }, target, isOutranked) {
  const { requirements, constraints, unused, indexes, wheelFolders } = readContent(file, target, isOutranked);
  const named2 = requirements.filter(({ name }) => TORCH_FAMILY.includes(name));
  const limits = constraints.filter(({ name }) => PAIR.includes(name) || named2.some((other) => other.name === name));
  if (named2.length + limits.length === 0 && file.format !== "python-version" && !isOutranked) {
    throw new BadInput(
      `${file.path} names none of ${TORCH_FAMILY.join(", ")} for Python ${target.python} on ${target.arch}.`,
      "Give the file that pins torch."
    );
  }
  const followed = [...named2, ...limits].filter(({ name }) => !isOutranked || name === "triton-ascend");
  const source = followed.find(({ location }) => location !== void 0 && !parseWheelName(location));
  if (source) {
    throw new BadInput(
      `${file.path} takes ${source.name} from ${source.location}, and setup-torch-npu installs only wheels.`,
      "Build it in an earlier step and give it in wheels, or set torch-version and torch-npu-version."
    );
  }
  const specifier = (name) => joinSpecifiers(
    file.path,
    followed.filter((item) => item.name === name)
  );
  const wanted = COMPANIONS.filter((name) => named2.some((item) => item.name === name));
  return {
    versions: isOutranked ? {} : { "torch-version": specifier("torch"), "torch-npu-version": specifier("torch-npu") },
    wheels: followed.flatMap(({ location }) => location ?? []),
    extras: new Map(wanted.map((name) => [name, specifier(name) ?? ""])),
    lines: [...named2, ...limits],
    indexLines: [
      ...unused.filter((line) => /^(-[if]|--[\w-]*(index|find-links))/.test(line)),
      ...indexes.map(({ url }) => bareAddress(url) || "--no-index"),
      ...wheelFolders.map((folder) => `-f ${folder}`)
    ]
  };
}
function readContent(file, target, isOutranked) {
  try {
    return file.read(target, PAIR);
  } catch (error) {
    if (isOutranked) return file.read(target, []);
    throw error;
  }
}
function joinSpecifiers(file, lines) {
  const written = lines.flatMap(({ specifier }) => specifier.split(",")).filter((clause) => clause !== "");
  const clauses = [...new Set(written.map((clause) => clause.replace("+cpu", "").replace(/^(==\d+\.\d+)$/, "$1.0")))];
  const pins = clauses.filter((clause) => /^==[^*]+$/.test(clause));
  const pin = pins.find((clause) => clauses.every((other) => versionFits(clause.replace(/^=+/, ""), other)));
  const joined = pin ?? clauses.join(",");
  if (pins.length > 0 && pin === void 0 || joined.length > LONGEST_VERSION) {
    throw new BadInput(
      `${file} pins ${lines[0]?.name} in more than one way: ${clauses.slice(0, 5).join(" and ")}.`,
      "Give a file with the NPU's pins alone, or set torch-version and torch-npu-version instead."
    );
  }
  return joined || void 0;
}
function withConstraints(request, constraints) {
  const pinned = TORCH_PAIR.flatMap((name) => {
    const version = exactVersionIn(constraints.find((line) => line.name === name)?.specifier ?? "");
    return version ? [[`${name}-version`, publicVersion(version)]] : [];
  });
  const allFit = pinned.every(([input, version]) => {
    const written = request[input];
    return !written || /\d/.test(written) && parseWheelRequest(input, written).matches(version);
  });
  return allFit ? { ...request, ...Object.fromEntries(pinned) } : request;
}

// src/torch/choose-versions.ts
async function chooseVersions(job, environment, choice2, { machine, tables, file, given = { named: [], offered: [], folders: [] } }) {
  const python = environment && plannedPython(environment);
  const arch = choice2.arch ?? hostArch();
  const packages = python ? installedPackages(python) : /* @__PURE__ */ new Map();
  const installed = python ? installedStack(python, machine, choice2.framework === "torch" ? "" : choice2.framework) : machine;
  const pinned = readConstraints(choice2.constraints, { python: python?.version ?? "3.11", arch });
  const hasProjectWheel = asWheels(given.named).some(({ name }) => !STACK_PACKAGES.includes(name));
  const resolve3 = (request2) => {
    const stack2 = resolveStack(request2, installed, tables);
    if (!choice2.frameworkYields || stack2.framework === "torch") return stack2;
    const isInTheWay = hasProjectWheel || clashesWithJob(stack2, tables, packages, pinned);
    if (isSound(stack2) && !isInTheWay) return stack2;
    const plain = resolve3({ ...request2, framework: "torch" });
    return isInTheWay || isSound(plain) || plain.reasons.length < stack2.reasons.length ? plain : stack2;
  };
  const written = PAIR_INPUTS.filter((input) => choice2[input]);
  const pinsFor = (version) => file && readStackPins(file, { python: version, arch }, written.length > 0);
  const pins = file && pinsFor(python?.version ?? resolve3({ ...choice2, ...pinsFor(resolve3(choice2).python)?.versions }).python);
  const extras = new Map([
    ...pins?.extras ?? [],
    ...choice2.extras.map(({ name, specifier }) => [name, specifier])
  ]);
  const asked = { ...choice2, ...pins?.versions, companions: Object.fromEntries(extras) };
  const usual = resolve3(asked);
  const named2 = namedWheels([...given.named, ...pins?.wheels ?? []], usual).filter(
    ({ name }) => choice2.device !== "cpu" || name !== "torch-npu"
  );
  const offered = asWheels(given.offered);
  const setByStep = written.filter((input) => !choice2.inherited?.has(input));
  const { wheels, ...followed } = followWheels(asked, { named: named2, offered, setByStep, usual });
  const indexes = { ...choice2, wheelFolders: given.folders };
  const nightly = python ? await lookUpNightly(job, python, indexes, followed.request) : { request: followed.request, notes: [] };
  const constraints = wheels.some(({ name }) => name === "torch" || name === "torch-npu") ? [] : pinned;
  const open = withConstraints({ ...nightly.request, companions: companionsOf(extras, wheels) }, constraints);
  const { toLookUp, grade } = usual.toLookUp ? resolve3(open) : usual;
  const request = python && toLookUp && grade !== "impossible" && await lookUpUnlisted(job, python, indexes, open) || open;
  const onPython = { ...request, "python-version": request["python-version"] ?? usual.python };
  const best = resolve3(wheels.length + offered.length > 0 ? onPython : request);
  const folders = plainSources(choice2, given.folders).links;
  const inIndexes = TORCH_PAIR.flatMap((name) => wheelsInFolders(plainSources(choice2).links, name, best));
  const stack = preferOffered(
    best,
    { ...onPython, "python-version": best.python },
    [...offered, ...inIndexes],
    resolve3
  );
  const standIn = asksForNightly(request) ? [`${NIGHTLY} is looked up only for this machine's own Python, so this plan shows a release in its place.`] : [];
  const warnings = [...followed.notes, ...nightly.notes, ...standIn, ...passedOver(offered, stack)];
  const outcome = { ...choice2, stack, wheels, legPins: legVersions(job), pythonVersion: python?.version };
  const notices = file && pins ? overruledLines(file, pins, outcome) : [];
  return { stack, environment, packages, wheels, folders, extras, fileLines: pins?.lines, warnings, notices };
}
function clashesWithJob(stack, tables, packages, constraints) {
  if (packages.has(`${stack.framework}`)) return false;
  return Object.entries(frameworkPins(tables, stack).pins).some(([name, pin]) => {
    const limit = constraints.find((line) => line.name === name)?.specifier ?? "";
    const [own, frameworks] = [exactVersionIn(limit) ?? packages.get(name)?.version, exactVersionIn(pin)];
    return own && !versionFits(own, pin) || frameworks && !versionFits(frameworks, limit);
  });
}
function companionsOf(extras, wheels) {
  const given = wheels.filter(({ name }) => COMPANIONS.some((companion) => companion === name));
  return Object.fromEntries([...extras, ...given.map(({ name, version }) => [name, `==${version}`])]);
}
function preferOffered(best, request, offered, resolve3) {
  const { input, versions = [] } = offeredVersions(request, offered, best).find((one) => one.versions.length > 0) ?? {};
  if (!input || best.keepsInstalled || versions.includes(input === "torch-version" ? best.torch : best.torchNpu))
    return best;
  const possible = versions.map((version) => resolve3({ ...request, [input]: version })).filter(({ grade }) => grade !== "impossible");
  return possible.sort((a, b) => GRADES.indexOf(a.grade) - GRADES.indexOf(b.grade))[0] ?? best;
}

// src/torch/choose.ts
async function chooseStack(job, choice2, sources) {
  const file = choice2["version-file"] === void 0 ? void 0 : await openVersionFile(choice2["version-file"]);
  for (const why of file?.unread ?? []) job.warning(`${why} version-file goes on without that line.`);
  const chosen = await chooseFrom(job, choice2, { ...sources, file, given: await openWheels(choice2.wheels) });
  if (chosen.environment) announceEnvironment(job, chosen.environment);
  return chosen;
}
async function chooseFrom(job, choice2, sources) {
  const chooseIn = (plan, asked) => chooseVersions(job, plan, asked, sources);
  const withNewPython = async (asked) => {
    const { stack: stack2 } = await chooseIn(void 0, asked);
    if (stack2.grade === "impossible") return void 0;
    return planEnvironment(job, { ...asked, python: (await getPython(job, asked, stack2.python)).executable });
  };
  const findEnvironment = (asked) => environmentFor(job, asked, withNewPython);
  const narrowed2 = await withProjectPython(job, choice2, sources.file, findEnvironment);
  const environment = await findEnvironment(narrowed2);
  const isPythonOpen = [choice2.python, choice2["python-version"]].every((given) => given === void 0);
  const mayChangePython = isPythonOpen && !(environment && isEnvironment(environment.python));
  let chosen;
  try {
    chosen = await chooseIn(environment, narrowed2);
  } catch (error) {
    const hasStack = environment && installedPackages(plannedPython(environment)).has("torch");
    if (!(error instanceof NoFittingWheel) || !mayChangePython || hasStack) throw error;
    for (const python of error.pythons.filter((one) => versionFits(one, narrowed2["python-version"] ?? ""))) {
      const other = await chooseFrom(job, { ...choice2, "python-version": python }, sources).catch(ignoreMisfit);
      if (other === void 0) continue;
      job.notice(`Using Python ${python}, which the given wheels are built for.`);
      return other;
    }
    throw error;
  }
  const { stack, wheels } = chosen;
  if (isSound(stack) || !mayChangePython || !environment || stack.keepsInstalled) return chosen;
  if (stack.grade === "unverified" && !rowOf(sources.tables.torchNpu, stack.torchNpu)) return chosen;
  if (wheels.length > 0 || [stack.torch, stack.torchNpu].some(isDevelopmentBuild)) return chosen;
  for (const { executable, version } of await everyInterpreter(job)) {
    if (!versionFits(version, narrowed2["python-version"] ?? "")) continue;
    const request = { ...choice2, python: executable };
    const other = await chooseIn(await planEnvironment(job, request), request).catch(ignoreMisfit);
    if (other === void 0 || !isSound(other.stack) || other.warnings.length > chosen.warnings.length) continue;
    job.notice(
      `Using Python ${version} (${executable}), since no known stack fits Python ${environment.python.version}.`
    );
    return other;
  }
  const mayGetOne = stack.grade === "impossible" && !choice2["dry-run"] && mayGetPython(choice2);
  const fetched = mayGetOne ? await withNewPython(narrowed2) : void 0;
  return fetched ? chooseIn(fetched, narrowed2) : chosen;
}
function ignoreMisfit(error) {
  if (error instanceof NoFittingWheel || error instanceof Failure && error.details.cause === "python-not-found")
    return void 0;
  throw error;
}
async function withProjectPython(job, choice2, file, findEnvironment) {
  const { allowed, preferred } = file?.python ?? {};
  if (choice2["python-version"] !== void 0 || !(allowed || preferred)) return choice2;
  const both = [.../* @__PURE__ */ new Set([allowed, preferred])].filter(Boolean).join(",");
  const usual = await planEnvironment(job, choice2).catch(() => void 0);
  const isSettled = usual && (choice2.arch ?? hostArch()) === hostArch() && (choice2.python !== void 0 || isEnvironment(usual.python) || installedPackages(plannedPython(usual)).has("torch-npu"));
  if (isSettled) {
    if (!versionFits(usual.python.version, both))
      job.warning(
        `${file?.file.path} asks for Python ${both}, but this job uses ${usual.python.version} (${usual.python.executable}).`
      );
    return choice2;
  }
  const wished = { ...choice2, "python-version": both };
  if (!preferred || choice2["dry-run"] || await findEnvironment(wished).catch(() => void 0)) return wished;
  job.warning(`.python-version asks for Python ${preferred}, which cannot be had here. Another one is used.`);
  return { ...choice2, "python-version": allowed };
}
async function environmentFor(job, choice2, withNewPython) {
  const { arch = hostArch(), "dry-run": isDryRun } = choice2;
  if (arch !== hostArch()) {
    if (isDryRun) return void 0;
    throw new BadInput(
      `arch is ${arch}, but this machine is ${hostArch()}.`,
      "Use a runner of that architecture, or dry-run."
    );
  }
  try {
    return await preferImagePython(job, choice2, await planEnvironment(job, choice2));
  } catch (error) {
    if (!(error instanceof Failure) || error.details.cause !== "python-not-found") throw error;
    if (!isDryRun && !mayGetPython(choice2)) throw error;
    if (!isDryRun) return withNewPython(choice2);
    job.notice(`${error.message}${mayGetPython(choice2) ? " One would be downloaded." : ""}`);
    return void 0;
  }
}
async function preferImagePython(job, choice2, plan) {
  const { prefix } = plan.python;
  const isLeftOver = prefix.startsWith(jobVenvsFolder(job)) && prefix !== process.env.VIRTUAL_ENV;
  if (choice2.device === "cpu" || !isLeftOver || !inContainer() || installedPackages(plan.python).has("torch-npu"))
    return plan;
  const image = await defaultInterpreter();
  if (image?.version !== plan.python.version || !installedPackages(image).has("torch-npu")) return plan;
  return planEnvironment(job, { ...choice2, python: image.executable });
}

// src/torch/plan.ts
var FIRST_WITHOUT_PKG_RESOURCES = "2.10.0";
var VISION_THAT_PINS_TORCH = ">=0.15";
function planInstall(chosen) {
  const { stack, packages, wheels } = chosen;
  const isNpu = stack.device === "npu";
  const installedTorch = packages.get("torch")?.version;
  const needsCpuBuild = isNpu && stack.needsCpuIndex && !isLocalBuild(stack.torch);
  const isRightTorch = installedTorch !== void 0 && buildVersion(installedTorch) === stack.torch;
  const keepsTorch = isRightTorch && (stack.keepsInstalled || !needsCpuBuild || installedTorch.endsWith("+cpu"));
  const torch = keepsTorch ? installedTorch : `${stack.torch}${needsCpuBuild ? "+cpu" : ""}`;
  const isSettled = !stack.toLookUp || asksForNightly(stack.toLookUp);
  const specifiers = new Map([
    ["torch", `==${torch}`],
    ...isNpu ? [["torch-npu", `==${stack.torchNpu}${isSettled ? "" : ".*"}`]] : [],
    ...companions(chosen, torch, keepsTorch),
    ...isNpu ? undeclaredNeeds(chosen) : []
  ]);
  const requirements = new Map([...specifiers].map(([name, specifier]) => [name, name + specifier]));
  for (const { name, location } of wheels) requirements.set(name, location);
  const hasTorch = keepsTorch || wheels.some(({ name }) => name === "torch");
  const usesCpuIndex = hasTorch ? torch.endsWith("+cpu") : stack.needsCpuIndex;
  const torchIndex = !usesCpuIndex ? "unused" : isNpu && !hasTorch ? "required" : "preferred";
  return {
    ...chosen,
    requirements: [...requirements.values()],
    indexNeeds: { torch: torchIndex, ascend: isNpu },
    keepsTorch
  };
}
function companions({ stack, packages, extras }, torch, keepsTorch) {
  const chosen = [];
  for (const name of TORCH_LIBRARIES) {
    if (!extras.has(name) && (keepsTorch || !packages.has(name))) continue;
    if (!extras.has(name) && isLocalBuild(torch) && isPrerelease(torch)) continue;
    const open = isPrerelease(torch) ? `${VISION_THAT_PINS_TORCH}.dev0` : VISION_THAT_PINS_TORCH;
    const specifier = extras.get(name) || (stack.companions[name] ? `==${stack.companions[name]}` : open);
    const isKept = keepsTorch && packages.has(name);
    const needsLabel = !isKept && torch.endsWith("+cpu") && stack.arch === "x86_64" && /^==[\d.]+$/.test(specifier);
    chosen.push([name, needsLabel ? `${specifier}+cpu` : specifier]);
  }
  const fitting = stack.companions["triton-ascend"];
  const isExact = stack.vllmAscend !== void 0 || fitting !== baseVersion(fitting ?? "");
  const triton = extras.get("triton-ascend") || fitting && (isExact ? `==${fitting}` : `>=${fitting},==${fitting}.*`);
  const runsTriton = stack.device === "npu" && !chipLacks(stack.chip, "triton");
  if (extras.has("triton-ascend") && runsTriton && triton) chosen.push(["triton-ascend", triton]);
  return chosen;
}
function undeclaredNeeds({ stack, packages }) {
  const numpy = stack.keepsInstalled && packages.has("numpy") ? "" : stack.numpy ?? "";
  const toImport = Object.entries({ numpy, pyyaml: "" });
  if (stack.keepsInstalled) return toImport;
  const setuptools = compareWheels(baseVersion(stack.torchNpu), FIRST_WITHOUT_PKG_RESOURCES) < 0 ? "<81" : "";
  return [...toImport, ["setuptools", setuptools], ...CANN_NEEDS.map((name) => [name, ""])];
}

// src/commands/job-plan.ts
var JobPlan = class {
  tables;
  #job;
  #inputs;
  #machine;
  #environment;
  /** `machine` is for a command that chooses the CANN itself. */
  constructor({ job, inputs, stackFile }, machine) {
    this.tables = tablesWith(stackFile);
    this.#job = job;
    this.#inputs = inputs;
    this.#machine = machine;
  }
  /** The job's CANN and chip. A rehearsal has no CANN. */
  get machine() {
    const { device, chip, "cann-root": root } = this.#inputs;
    this.#machine ??= device === "cpu" ? {} : machineWith(this.#job, jobCann(this.#job, root));
    return { ...this.#machine, chip: chip ?? this.#machine.chip };
  }
  /** The job's interpreter, as it will be once its environment is made. */
  async python() {
    return plannedPython(await this.#chooseEnvironment());
  }
  /** Chooses the torch stack, and with it the Python unless that is decided. */
  async chooseTorch(choice2) {
    const sources = { machine: this.machine, tables: this.tables };
    const chosen = await (this.#environment ? chooseVersions(this.#job, this.#environment, choice2, sources) : chooseStack(this.#job, choice2, sources));
    this.#environment = chosen.environment;
    return planInstall(chosen);
  }
  /** What the job's Python has now. `distribution` is the framework's own. */
  async installed(distribution) {
    return installedStack(await this.python(), this.machine, distribution);
  }
  /** The stack that `request` makes of what is installed, for a command that leaves torch as it is. */
  resolve(request, installed) {
    return resolveStack(request, installed, this.tables);
  }
  /** Warns of a doubtful stack, or refuses it. */
  accept(stack) {
    enforceGrade(stack, this.#inputs.strict, this.#job);
  }
  /** Makes the environment, unless this is a dry run. */
  async openInstaller(wheelFolders) {
    const choice2 = { ...this.#inputs, wheelFolders };
    if (choice2["dry-run"]) return new Installer(this.#job, await this.python(), choice2);
    const installer = await openInstaller(this.#job, choice2, await this.#chooseEnvironment());
    this.#environment = {
      // An install may add to the import path.
      get python() {
        return installer.python;
      }
    };
    return installer;
  }
  async #chooseEnvironment() {
    this.#environment ??= announceEnvironment(this.#job, await planEnvironment(this.#job, this.#inputs));
    return this.#environment;
  }
};

export {
  CUDA_PACKAGES,
  guardedVersions,
  companionPins,
  checkDrift,
  requireSameTorch,
  checkLegVersions,
  findOverwrites,
  unpack,
  describeInterpreter,
  defaultInterpreter,
  isEnvironment,
  sitePackagesOf,
  findPython,
  planEnvironment,
  plannedIndexes,
  reachIndexes,
  verifyTorch,
  checkStack,
  checkPlan,
  noteAskedVersions,
  askedInPlaceOf,
  exactVersionIn,
  pinLine,
  outrankingPin,
  withPin,
  unmetPins,
  BUILDS_NOTE,
  replaceFromFolders,
  replaceFromUrls,
  withJobsLogin,
  askFileIndex,
  ServedBuilds,
  installFromOrigins,
  repairTriton,
  openWheels,
  namedWheels,
  asWheels,
  setUpStack,
  withPython,
  INSTALLER_INPUTS,
  openInstaller,
  pinsBesidePlugin,
  frameworkPins,
  machineWith,
  installedStack,
  openProjectFile,
  JobPlan
};
