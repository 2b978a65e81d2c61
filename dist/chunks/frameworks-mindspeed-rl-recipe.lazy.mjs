import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  composeConfig,
  dataFolders,
  formatOverride,
  installRequirements,
  listRequirements,
  mergeOverrides,
  nodeLimit,
  overridesOf,
  pythonNumber,
  readLaunchScript,
  trainOnRay,
  visibleFromZero,
  withExports
} from "./unbash.mjs";
import "./train-witness-witness.mjs";
import "./train-nodes.mjs";
import "./npu.mjs";
import {
  checkOut,
  pinSource
} from "./compile-sources-git.mjs";
import "./compile-sources-git-environment.mjs";
import {
  requirePackage
} from "./train-required.mjs";
import {
  locateModel
} from "./train-model.mjs";
import "./system-ports.mjs";
import {
  VISIBLE_DEVICES,
  firstVisibleIds
} from "./npu-visible-devices.mjs";
import {
  sitePackagesOf
} from "./pip+torch.mjs";
import "./system.mjs";
import "./stack-resolver.mjs";
import "./python-reuse.mjs";
import "./python.mjs";
import "./diagnose-rules.mjs";
import {
  readRequirements
} from "./python+python-project-files.mjs";
import "./python-requirement.mjs";
import {
  nearestRow
} from "./stack-tables.mjs";
import "./renovatebot-pep440.mjs";
import "./exodus-bytes.mjs";
import "./stack-versions-cann-request.mjs";
import "./semver.mjs";
import {
  didYouMean,
  frameworkTable
} from "./core.mjs";
import "./cann.mjs";
import {
  BadInput,
  Failure,
  isFile,
  isFolder,
  listFolder,
  readJsonIfPresent,
  readTextIfPresent,
  splitPathList,
  writeAtomically
} from "./cann+system-store.mjs";
import "./bundler-runtime.mjs";

// src/frameworks/mindspeed-rl/assemble.ts
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { basename as basename2, join as join2 } from "node:path";

// src/frameworks/mindspeed-rl/checkout.ts
import { basename, dirname, extname, join, resolve } from "node:path";
var TRAINER_SCRIPT = "cli/train_grpo.py";
function findCheckout(python) {
  return [...python.importPaths, process.cwd()].find(
    (folder) => isFile(join(folder, TRAINER_SCRIPT)) && isFile(join(folder, "mindspeed_rl/__init__.py"))
  );
}
function findConfig(input, written, folder) {
  const file = [resolve(written), join(folder, written), join(folder, `${written}.yaml`)].find(isFile);
  if (file === void 0) {
    const names = listFolder(folder).flatMap((name) => name.endsWith(".yaml") ? [basename(name, ".yaml")] : []);
    throw new BadInput(
      `${input} "${written}" is neither a file nor a config in ${folder}.`,
      `${didYouMean(written, names)}That folder has: ${names.join(", ")}.`
    );
  }
  if (extname(file) === ".yaml") return { folder: dirname(file), name: basename(file, ".yaml") };
  throw new BadInput(`${input} ${file} does not end in .yaml, and Hydra reads nothing else.`, "Rename it.");
}
var ANTLR = "antlr4-python3-runtime";
function pinsOfRelease({ version, commits, pins }) {
  return { version, commits, antlr: pins?.[ANTLR] && ANTLR + pins[ANTLR] };
}
function pinsOfCheckout(checkout, releases, named) {
  const guide = ["docs/zh", "docs"].map((docs) => readTextIfPresent(join(checkout, docs, "install_guide.md"))).join("\n");
  const isFollowed = ({ commits: commits2 }) => [commits2.mindspeed, commits2["mindspeed-llm"], commits2["vllm-ascend"]].every((commit) => guide.includes(commit));
  const release = releases.find(isFollowed) ?? nearestRow(releases, named ?? "");
  if (release === void 0) {
    const known = releases.map(({ version }) => version).join(", ");
    throw new BadInput(
      `MindSpeed-RL ${named} is older than this recipe.`,
      `Give framework-version as one of ${known}.`
    );
  }
  const listed = pinsOfRelease(release);
  const commits = { ...listed.commits };
  for (const name of ["mindspeed", "megatron-lm", "mindspeed-llm"])
    commits[name] = new RegExp(`^cd ${name}\\s+git checkout (\\w[\\w./-]*)`, "im").exec(guide)?.[1] ?? commits[name];
  return { version: listed.version, commits, antlr: new RegExp(`${ANTLR}==[\\d.]+`).exec(guide)?.[0] ?? listed.antlr };
}

// src/frameworks/mindspeed-rl/assemble.ts
var URLS = {
  "mindspeed-rl": "https://gitcode.com/Ascend/MindSpeed-RL.git",
  mindspeed: "https://gitcode.com/Ascend/MindSpeed.git",
  "megatron-lm": "https://github.com/NVIDIA/Megatron-LM.git",
  "mindspeed-llm": "https://gitcode.com/Ascend/MindSpeed-LLM.git"
};
var PACKAGES = { mindspeed: "mindspeed", "megatron-lm": "megatron", "mindspeed-llm": "mindspeed_llm" };
function assemblyFolder({ prefix }) {
  return join2(prefix, "src/ascend-ci-mindspeed");
}
async function fetchOnce({ job, installer, inputs }, name, ref, isMoving = false) {
  const folder = join2(assemblyFolder(installer.python), name);
  const marker = `${folder}.json`;
  const named = { url: URLS[name], ref, mirrors: inputs["git-mirror"] };
  const pinned = isMoving ? await pinSource(job, named) : void 0;
  const wanted = pinned?.commit ?? ref;
  const noted = readJsonIfPresent(marker);
  if (noted?.format === 1 && noted.ref === wanted && isFile(join2(folder, ".git/HEAD"))) return folder;
  rmSync(marker, { force: true });
  const commit = await job.phase(`Fetch ${name}`, () => checkOut(job, pinned ?? named, folder));
  writeAtomically(marker, JSON.stringify({ format: 1, ref: wanted, commit }));
  return folder;
}
function linkIntoEnvironment(python, checkout, packages) {
  const links = join2(assemblyFolder(python), "packages");
  rmSync(links, { recursive: true, force: true });
  mkdirSync(links, { recursive: true });
  for (const path of packages) symlinkSync(path, join2(links, basename2(path)));
  const site = sitePackagesOf(python);
  if (!site) throw new Failure(`The Python at ${python.prefix} has no site-packages folder.`, { fix: "Give a venv." });
  writeAtomically(join2(site, "ascend-ci-mindspeed-rl.pth"), `${checkout}
${links}
`);
}
async function installPackages({ installer, stack }, checkout, pins) {
  const own = readRequirements(join2(checkout, "requirements.txt"));
  await installRequirements(installer, stack, own);
  const inherited = readRequirements(join2(assemblyFolder(installer.python), "mindspeed/requirements.txt"));
  const packages = installer.packages();
  await installRequirements(installer, stack, [...own, ...inherited.filter(({ name }) => !packages.has(name))]);
  if (pins.antlr !== void 0) await installer.install([pins.antlr], { dependencies: false });
  if (pins.version === "master") await installer.uninstall(["triton-ascend"]);
}
function assemblyRequirements({ job, installer, stack, sourceDir }) {
  const folder = assemblyFolder(installer.python);
  const files = [sourceDir ?? join2(folder, "mindspeed-rl"), join2(folder, "mindspeed")].map(
    (root) => join2(root, "requirements.txt")
  );
  job.info(
    `MindSpeed-RL is assembled from these repositories, which git-mirror can serve: ${Object.values(URLS).join(" ")}`
  );
  if (!files.every(isFile))
    job.notice("The requirements.txt of a repository that is not fetched yet is missing from this list.");
  const [own = [], inherited = []] = files.map(readRequirements);
  const all = [...own, ...inherited.filter(({ name }) => !own.some((other) => other.name === name))];
  return { withDependencies: listRequirements(installer, stack, all), withoutDependencies: [] };
}
async function fetchCheckout(request) {
  const { stack, tables, sourceDir, inputs } = request;
  const version = stack.frameworkVersion ?? "";
  const release = sourceDir ? void 0 : tables["mindspeed-rl"].find((row) => row.version === version);
  if (release !== void 0 && version !== "master") {
    const checkout2 = await fetchOnce(request, "mindspeed-rl", release.commits["mindspeed-rl"]);
    return { checkout: checkout2, version, pins: pinsOfRelease(release) };
  }
  const checkout = sourceDir ?? await fetchOnce(request, "mindspeed-rl", version.replace(/^(?=\d+\.\d)/, "v"), true);
  if (!isFile(join2(checkout, TRAINER_SCRIPT))) {
    throw new BadInput(
      `${checkout} is not a checkout of MindSpeed-RL.`,
      `Name the folder that holds ${TRAINER_SCRIPT}.`
    );
  }
  const followed = pinsOfCheckout(checkout, tables["mindspeed-rl"], inputs["framework-version"]);
  return { checkout, version: sourceDir ? followed.version : version, pins: followed };
}
async function assemble(request) {
  const { job, installer } = request;
  const { checkout, version, pins } = await fetchCheckout(request);
  const packages = [];
  for (const [name, inside] of Object.entries(PACKAGES)) {
    const path = join2(await fetchOnce(request, name, pins.commits[name]), inside);
    if (!isFolder(path)) {
      throw new Failure(`${URLS[name]} has no folder ${inside} at ${pins.commits[name]}.`, {
        fix: "Check that git-mirror leads to that project."
      });
    }
    if (isFolder(join2(checkout, inside)))
      job.warning(`${checkout} has a ${inside} of its own, which hides the pinned one.`);
    packages.push(path);
  }
  await job.phase("Install MindSpeed-RL's requirements", () => installPackages(request, checkout, pins));
  linkIntoEnvironment(installer.python, checkout, packages);
  return { version };
}

// src/frameworks/mindspeed-rl/iteration.ts
import { rmSync as rmSync2 } from "node:fs";
import { basename as basename4, dirname as dirname4, isAbsolute, join as join5 } from "node:path";

// src/frameworks/mindspeed-rl/config.ts
import { existsSync } from "node:fs";
import { basename as basename3, dirname as dirname2, join as join3, resolve as resolve2 } from "node:path";
var TRACKER = "latest_checkpointed_iteration.txt";
function actorKey(config, name) {
  return `${`actor_config.${name}` in config ? "actor_config" : "megatron_training"}.${name}`;
}
function absolute(path, checkout, exists = (found) => existsSync(found)) {
  const [own, upstream] = [resolve2(String(path)), resolve2(checkout, String(path))];
  return !exists(own) && exists(upstream) ? upstream : own;
}
function weightKeys(config) {
  const hasRewardModel = typeof config["rl_config.reward_resource.num_npus"] === "number";
  const others = ["ref_config.load", "rl_config.integrated_mode_config.ref_model_load_path"];
  return [actorKey(config, "load"), ...others, ...hasRewardModel ? ["reward_config.load"] : []].filter(
    (key) => typeof config[key] === "string"
  );
}
function npusOf(config) {
  const of = (role) => Number(config[`rl_config.${role}_resource.num_npus`] ?? 0);
  if (!(Number.isInteger(of("actor")) && of("actor") > 0)) {
    throw new BadInput(
      "The config gives the actor no NPUs.",
      "Set rl_config.actor_resource.num_npus to a whole number."
    );
  }
  return { actor: of("actor"), total: of("actor") + (of("reference") || 0) + (of("reward") || 0) };
}
function refuseSwappedOptimizer(config) {
  const key = actorKey(config, "swap_optimizer");
  if (config[key] !== true) return;
  throw new BadInput(
    `With ${key} on, the weights cannot be inspected, so no step could be proven.`,
    `Add ${key}=false to overrides, with fewer layers if memory is then short.`
  );
}
function missing(cause, message, fix) {
  return new Failure(message, { cause, fix });
}
function requireWeights(key, folder) {
  if (folder !== void 0 && isFile(join3(folder, TRACKER))) return;
  const state = folder === void 0 ? "is not set" : `names ${folder}, which ${isFile(join3(folder, "config.json")) ? "holds Hugging Face weights" : isFolder(folder) ? `has no ${TRACKER}` : "does not exist"}`;
  throw missing(
    "weights-missing",
    `MindSpeed-RL needs weights in Megatron's format, but ${key} ${state}.`,
    "Convert them for the config's parallel sizes: with cli/convert_ckpt.py in 2.0.0, else with MindSpeed-LLM's convert_ckpt.py. docs/mindspeed-rl.md has the command."
  );
}
function requireTokenizer(key, folder) {
  if (isFile(join3(folder, "config.json"))) return;
  throw missing(
    "model-missing",
    `${key} names ${folder}, which holds no Hugging Face model. The tokenizer and vLLM's config.json come from there.`,
    "Correct it in the config, or give `model`."
  );
}
function dataFilesOf(prefix) {
  const names = listFolder(dirname2(prefix)).filter((name) => name.startsWith(`${basename3(prefix)}_packed_`));
  return names.map((name) => join3(dirname2(prefix), name));
}
function requireData(prefix, fix) {
  if (dataFilesOf(prefix).some((file) => file.endsWith("_document.idx"))) return;
  throw missing("data-missing", `There is no preprocessed data at ${prefix}_packed_*_document.idx.`, fix);
}

// src/frameworks/mindspeed-rl/metrics.ts
var ITERATION_MARKER = "] iteration: ";
var SHOWN = /grad_norm|pg_loss|kl_loss|score\/mean|response_length\/mean|timing\/(?:all|rollout|update)$/;
function requireIteration(lines) {
  const items = lines.map((line) => /\] iteration: 1 \/ \d+ \|(.*)/.exec(line)?.[1]).find(Boolean);
  if (items === void 0) {
    throw new Failure("MindSpeed-RL ended without reporting iteration 1.", {
      cause: "no-step",
      fix: "Check that the run did not resume a checkpoint: keep actor_config.finetune true."
    });
  }
  const pairs = items.split("|").map((item) => item.split(" : "));
  const metrics = pairs.map(([name = "", value = ""]) => [name.trim(), pythonNumber(value)]);
  const spoilt = metrics.find(([name, value]) => /^(actor\/)?grad_norm$/.test(name) && !Number.isFinite(value));
  if (spoilt === void 0) return Object.fromEntries(metrics.filter(([name]) => SHOWN.test(name)));
  throw new Failure(`The gradient norm of iteration 1 is ${spoilt[1]}.`, {
    cause: "non-finite-gradients",
    fix: "Check that the weights were converted for this config's model and parallel sizes."
  });
}

// src/frameworks/mindspeed-rl/preprocess.ts
import { existsSync as existsSync2, mkdirSync as mkdirSync2 } from "node:fs";
import { dirname as dirname3, join as join4 } from "node:path";
async function preprocess(request, session, wanted) {
  const { checkout, outputPrefix } = wanted;
  const source = findConfig("preprocess", wanted.config, join4(checkout, "configs/datasets"));
  const input = wanted.rawFile ?? absolute((await composeConfig(request, source, [])).input, checkout);
  if (!existsSync2(input)) {
    throw new BadInput(
      `There is no raw data at ${input}.`,
      `Give it as train-files, or correct input in ${source.name}.yaml.`
    );
  }
  mkdirSync2(dirname3(outputPrefix), { recursive: true });
  const overrides = [
    ...overridesOf({ input, tokenizer_name_or_path: wanted.tokenizer, output_prefix: outputPrefix }, "++"),
    ...overridesOf({ "hydra.run.dir": join4(request.folder, "hydra-preprocess") })
  ];
  const script = join4(checkout, "cli/preprocess_data.py");
  await session.launch({
    label: "MindSpeed-RL's preprocessing",
    program: request.python.executable,
    // The script takes the config's name off its arguments before Hydra sees them.
    args: [script, source.name, "--config-path", source.folder, ...overrides.map(formatOverride)],
    env: { PYTHONPATH: [checkout, ...splitPathList(request.job.env.PYTHONPATH)].join(":"), HYDRA_FULL_ERROR: "1" },
    fix: `Check handler_name and map_keys in ${source.name}.yaml against the columns of ${input}.`
  });
  requireData(outputPrefix, `Preprocessing wrote none. Check handler_name in ${source.name}.yaml.`);
}

// src/frameworks/mindspeed-rl/iteration.ts
var PREPROCESSED = "prompts";
function checkInputs({ inputs, device, chip }, { configName, configPath = "" }) {
  if (device === "npu" && chip && frameworkTable("mindspeed-rl").chips?.[chip] === "impossible") {
    const fix = "Send the job to a runner with 910b or a3 cards, the only ones that MindSpeed-RL supports.";
    const message = `MindSpeed-RL cannot train on the ${chip}: it is an inference chip without bfloat16.`;
    throw new Failure(message, { cause: "wrong-runner", fix });
  }
  if (inputs["train-files"].length > (inputs.preprocess === void 0 ? 0 : 1)) {
    throw new BadInput(
      "For MindSpeed-RL, train-files is the one raw file or folder that preprocess reads.",
      "Give one, and preprocess. Data that is preprocessed already is named by data_path in the config."
    );
  }
  if (configName !== void 0 && inputs.config !== void 0 && basename4(configName, ".yaml") !== basename4(inputs.config, ".yaml")) {
    throw new BadInput(
      `config is ${inputs.config}, but overrides names the config ${configName}.`,
      "Keep one of them."
    );
  }
  const folder = isAbsolute(configPath) || configPath === "" ? configPath : join5("..", dirname4(TRAINER_SCRIPT), configPath);
  const named = inputs.config ?? (configName && join5(folder, `${configName.replace(/\.yaml$/, "")}.yaml`));
  if (named) return named;
  throw new BadInput(
    "MindSpeed-RL needs config.",
    "Give your YAML file, or a name in its configs folder, such as grpo_qwen25_7b_A3."
  );
}
function requireStack({ python, device }) {
  if (device === "cpu") return;
  requirePackage(python, "apex", "Run build-apex first.");
  for (const name of ["vllm", "vllm_ascend"]) requirePackage(python, name, "Run build-vllm-ascend first.");
  if (visibleFromZero(process.env)) return;
  throw new Failure(
    `MindSpeed-RL cannot use the cards ${process.env[VISIBLE_DEVICES]}: it takes those ids for torch's, which count from 0.`,
    {
      cause: "invalid-device-id",
      override: { blame: "runner", because: "The runner chose these cards." },
      fix: "Give the job cards that start at 0, or a container that has only its own."
    }
  );
}
function oneIteration(request, config, users) {
  const ours = {
    [actorKey(config, "train_iters")]: request.steps,
    [actorKey(config, "save_interval")]: request.steps + 1,
    // Converted weights call themselves iteration 1, and a warm-up's first step has rate 0.
    "actor_config.finetune": true,
    "actor_config.lr_warmup_fraction": 0,
    // From 2.1.0 the last iteration is always saved, and upstream's configs save over the weights that they load.
    "actor_config.save": join5(dataFolders(request).everywhere, "checkpoint"),
    "actor_config.no_save_optim": true,
    "rl_config.use_wandb": false,
    "rl_config.use_tensorboard": false,
    "rl_config.use_swanlab": config["rl_config.use_swanlab"] ? false : void 0
  };
  return mergeOverrides(overridesOf(ours, "++"), users);
}
function pathsOf(request, { checkout, config }, model) {
  const tokenizerKey = actorKey(config, "tokenizer_name_or_path");
  const dataKey = actorKey(config, "data_path");
  const tokenizer = model ?? absolute(config[tokenizerKey], checkout);
  const data = request.inputs.preprocess === void 0 ? absolute(config[dataKey], checkout, (prefix) => dataFilesOf(prefix).length > 0) : join5(dataFolders(request).everywhere, PREPROCESSED);
  const weights = Object.fromEntries(weightKeys(config).map((key) => [key, absolute(config[key], checkout)]));
  const overrides = overridesOf({ ...weights, [tokenizerKey]: tokenizer, [dataKey]: data }, "++");
  return { tokenizerKey, tokenizer, data, weights, overrides };
}
function allOverrides(request, training, model) {
  const { config, users } = training;
  return mergeOverrides(oneIteration(request, config, users), pathsOf(request, training, model).overrides);
}
async function prepare(request, session, training, model) {
  const { job, python, folder, inputs } = request;
  const { checkout, source, config } = training;
  const { tokenizerKey, tokenizer, data, weights } = pathsOf(request, training, model);
  for (const key of /* @__PURE__ */ new Set([actorKey(config, "load"), ...Object.keys(weights)])) requireWeights(key, weights[key]);
  requireTokenizer(tokenizerKey, tokenizer);
  if (inputs.preprocess === void 0) {
    requireData(data, "Correct data_path in the config, or give preprocess to have the data made.");
  } else {
    const outputPrefix = join5(dataFolders(request).local, PREPROCESSED);
    const wanted = { checkout, config: inputs.preprocess, rawFile: inputs["train-files"][0], tokenizer, outputPrefix };
    await job.phase("Preprocess the data", () => preprocess(request, session, wanted));
  }
  const overrides = [
    ...overridesOf({ "hydra.run.dir": join5(folder, "hydra") }),
    ...allOverrides(request, training, model)
  ];
  const where = [
    "--config-path",
    source.folder,
    "--config-name",
    source.name,
    "--config-dir",
    join5(checkout, "configs")
  ];
  return {
    driver: {
      label: "MindSpeed-RL",
      program: python.executable,
      args: [join5(checkout, TRAINER_SCRIPT), ...where, ...overrides.map(formatOverride)]
    },
    variables: { VLLM_NO_USAGE_STATS: "1" },
    sourceTree: checkout,
    needed: [...Object.values(weights), tokenizer, ...inputs.preprocess === void 0 ? dataFilesOf(data) : []],
    marker: ITERATION_MARKER
  };
}
function readLayout(request, config) {
  const { actor, total } = npusOf(config);
  const nodes = nodeLimit(request) ?? 1;
  const devicesPerNode = Math.ceil(total / nodes);
  const limit = request.inputs["device-count"];
  if (limit !== void 0 && devicesPerNode > limit) {
    throw new BadInput(
      `The config asks for ${total} NPUs, but the job has ${nodes * limit}.`,
      "Raise device-count or nodes, or lower rl_config.actor_resource.num_npus in overrides."
    );
  }
  return { nodes, devicesPerNode, expects: { devices: actor, nodes: Math.ceil(actor / devicesPerNode) } };
}
function notAssembled() {
  return new Failure("MindSpeed-RL is not set up for this Python.", {
    cause: "package-missing",
    fix: "Run setup-framework with framework: mindspeed-rl first, or run this step in an assembled checkout."
  });
}
async function planMindSpeed(plainRequest) {
  const script = readLaunchScript(plainRequest.inputs.overrides ?? "", plainRequest.job.env);
  const request = withExports(plainRequest, script.exports);
  const { python, inputs } = request;
  const named = checkInputs(request, script);
  const users = script.overrides;
  for (const warning of script.warnings) request.job.warning(warning);
  const checkout = findCheckout(python);
  if (checkout === void 0) {
    if (!inputs["dry-run"]) throw notAssembled();
    const overrides2 = oneIteration(request, {}, users).map(formatOverride);
    return { outputs: { overrides: overrides2 }, run: () => Promise.reject(notAssembled()) };
  }
  if (!inputs["dry-run"]) requireStack(request);
  const source = findConfig("config", named, join5(checkout, "configs"));
  const searchPath = overridesOf({ "hydra.searchpath": [`file://${join5(checkout, "configs")}`] });
  const training = { checkout, source, users, config: await composeConfig(request, source, [...searchPath, ...users]) };
  refuseSwappedOptimizer(training.config);
  const { nodes, devicesPerNode, expects } = readLayout(request, training.config);
  const { model } = inputs;
  const overrides = allOverrides(request, training, model && ("folder" in model ? model.folder : model.name));
  return {
    job: request.job,
    outputs: { overrides: overrides.map(formatOverride) },
    expects,
    async run(session) {
      const modelFolder = model && await locateModel(model, request, session);
      try {
        return await trainOnRay(request, session, {
          nodes,
          devicesPerNode,
          // It packs as many ranks on a node as it sees cards there, and waits for ever if Ray offers fewer.
          nodeVariables: { [VISIBLE_DEVICES]: firstVisibleIds(devicesPerNode).join(",") },
          prepare: () => prepare(request, session, training, modelFolder),
          judge: requireIteration
        });
      } finally {
        rmSync2(join5(dataFolders(request).local, "checkpoint"), { recursive: true, force: true });
      }
    }
  };
}

// src/frameworks/mindspeed-rl/recipe.ts
var mindspeedRl = {
  title: "MindSpeed-RL",
  builds: ["build-apex", "build-vllm-ascend"],
  takes: ["config", "preprocess", "model", "overrides", "train-files", "ray-address"],
  defaultTimeoutMinutes: 60,
  requirements: assemblyRequirements,
  install: assemble,
  plan: planMindSpeed
};
export {
  mindspeedRl
};
