import { rmSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { firstVisibleIds, VISIBLE_DEVICES } from '../../npu/visible-devices.ts';
import { frameworkTable } from '../../stack/stack.ts';
import { BadInput, Failure } from '../../system/failure.ts';
import { locateModel, type Model } from '../../train/model.ts';
import { visibleFromZero } from '../../train/ray/node.ts';
import { dataFolders, nodeLimit, type RayInputs, type RayJob, trainOnRay } from '../../train/ray/run-driver.ts';
import type { StepPlan, StepRequest, StepSession } from '../../train/recipe.ts';
import { requirePackage } from '../../train/required.ts';
import { type Config, type ConfigSource, composeConfig } from '../hydra/compose.ts';
import { type LaunchScript, readLaunchScript } from '../hydra/launch-script.ts';
import { formatOverride, mergeOverrides, type Override, overridesOf } from '../hydra/overrides.ts';
import { withExports } from '../shell/exports.ts';
import { findCheckout, findConfig, TRAINER_SCRIPT } from './checkout.ts';
import {
  absolute,
  actorKey,
  dataFilesOf,
  npusOf,
  refuseSwappedOptimizer,
  requireData,
  requireTokenizer,
  requireWeights,
  weightKeys,
} from './config.ts';
import { ITERATION_MARKER, requireIteration } from './metrics.ts';
import { preprocess } from './preprocess.ts';

export interface MindSpeedInputs extends RayInputs {
  readonly config?: string;
  readonly preprocess?: string;
  readonly model?: Model;
  readonly 'train-files': readonly string[];
}

type Request = StepRequest<MindSpeedInputs>;

/** The user's config, found and composed. */
interface Training {
  readonly checkout: string;
  readonly source: ConfigSource;
  readonly config: Config;
  readonly users: readonly Override[];
}

const PREPROCESSED = 'prompts';

function checkInputs({ inputs, device, chip }: Request, { configName, configPath = '' }: LaunchScript): string {
  if (device === 'npu' && chip && frameworkTable('mindspeed-rl').chips?.[chip] === 'impossible') {
    const fix = 'Send the job to a runner with 910b or a3 cards, the only ones that MindSpeed-RL supports.';
    const message = `MindSpeed-RL cannot train on the ${chip}: it is an inference chip without bfloat16.`;
    throw new Failure(message, { cause: 'wrong-runner', fix });
  }
  if (inputs['train-files'].length > (inputs.preprocess === undefined ? 0 : 1)) {
    throw new BadInput(
      'For MindSpeed-RL, train-files is the one raw file or folder that preprocess reads.',
      'Give one, and preprocess. Data that is preprocessed already is named by data_path in the config.',
    );
  }
  if (
    configName !== undefined &&
    inputs.config !== undefined &&
    basename(configName, '.yaml') !== basename(inputs.config, '.yaml')
  ) {
    throw new BadInput(
      `config is ${inputs.config}, but overrides names the config ${configName}.`,
      'Keep one of them.',
    );
  }
  // Hydra starts a relative --config-path at the trainer's folder, which lies beside configs/.
  const folder =
    isAbsolute(configPath) || configPath === '' ? configPath : join('..', dirname(TRAINER_SCRIPT), configPath);
  const named = inputs.config ?? (configName && join(folder, `${configName.replace(/\.yaml$/, '')}.yaml`));
  if (named) return named;
  throw new BadInput(
    'MindSpeed-RL needs config.',
    'Give your YAML file, or a name in its configs folder, such as grpo_qwen25_7b_A3.',
  );
}

function requireStack({ python, device }: Request): void {
  if (device === 'cpu') return;
  requirePackage(python, 'apex', 'Run build-apex first.');
  for (const name of ['vllm', 'vllm_ascend']) requirePackage(python, name, 'Run build-vllm-ascend first.');
  if (visibleFromZero(process.env)) return;
  throw new Failure(
    `MindSpeed-RL cannot use the cards ${process.env[VISIBLE_DEVICES]}: it takes those ids for torch's, which count from 0.`,
    {
      cause: 'invalid-device-id',
      override: { blame: 'runner', because: 'The runner chose these cards.' },
      fix: 'Give the job cards that start at 0, or a container that has only its own.',
    },
  );
}

/** What makes a training config a smoke test, followed by the user's overrides. */
function oneIteration(request: Request, config: Config, users: readonly Override[]): Override[] {
  const ours = {
    [actorKey(config, 'train_iters')]: request.steps,
    [actorKey(config, 'save_interval')]: request.steps + 1,
    // Converted weights call themselves iteration 1, and a warm-up's first step has rate 0.
    'actor_config.finetune': true,
    'actor_config.lr_warmup_fraction': 0,
    // From 2.1.0 the last iteration is always saved, and upstream's configs save over the weights that they load.
    'actor_config.save': join(dataFolders(request).everywhere, 'checkpoint'),
    'actor_config.no_save_optim': true,
    'rl_config.use_wandb': false,
    'rl_config.use_tensorboard': false,
    'rl_config.use_swanlab': config['rl_config.use_swanlab'] ? false : undefined,
  };
  return mergeOverrides(overridesOf(ours, '++'), users);
}

/** Ray's workers may start in any folder, so every path is made absolute. */
function pathsOf(request: Request, { checkout, config }: Training, model?: string) {
  const tokenizerKey = actorKey(config, 'tokenizer_name_or_path');
  const dataKey = actorKey(config, 'data_path');
  const tokenizer = model ?? absolute(config[tokenizerKey], checkout);
  const data =
    request.inputs.preprocess === undefined
      ? absolute(config[dataKey], checkout, (prefix) => dataFilesOf(prefix).length > 0)
      : join(dataFolders(request).everywhere, PREPROCESSED);
  const weights = Object.fromEntries(weightKeys(config).map((key) => [key, absolute(config[key], checkout)]));
  const overrides = overridesOf({ ...weights, [tokenizerKey]: tokenizer, [dataKey]: data }, '++');
  return { tokenizerKey, tokenizer, data, weights, overrides };
}

function allOverrides(request: Request, training: Training, model?: string): Override[] {
  const { config, users } = training;
  return mergeOverrides(oneIteration(request, config, users), pathsOf(request, training, model).overrides);
}

async function prepare(request: Request, session: StepSession, training: Training, model?: string): Promise<RayJob> {
  const { job, python, folder, inputs } = request;
  const { checkout, source, config } = training;
  const { tokenizerKey, tokenizer, data, weights } = pathsOf(request, training, model);
  for (const key of new Set([actorKey(config, 'load'), ...Object.keys(weights)])) requireWeights(key, weights[key]);
  requireTokenizer(tokenizerKey, tokenizer);
  if (inputs.preprocess === undefined) {
    requireData(data, 'Correct data_path in the config, or give preprocess to have the data made.');
  } else {
    const outputPrefix = join(dataFolders(request).local, PREPROCESSED);
    const wanted = { checkout, config: inputs.preprocess, rawFile: inputs['train-files'][0], tokenizer, outputPrefix };
    await job.phase('Preprocess the data', () => preprocess(request, session, wanted));
  }
  const overrides = [
    ...overridesOf({ 'hydra.run.dir': join(folder, 'hydra') }),
    ...allOverrides(request, training, model),
  ];
  // With --config-dir alone, upstream's file of the same name would win over the user's.
  const where = [
    '--config-path',
    source.folder,
    '--config-name',
    source.name,
    '--config-dir',
    join(checkout, 'configs'),
  ];
  return {
    driver: {
      label: 'MindSpeed-RL',
      program: python.executable,
      args: [join(checkout, TRAINER_SCRIPT), ...where, ...overrides.map(formatOverride)],
    },
    variables: { VLLM_NO_USAGE_STATS: '1' },
    sourceTree: checkout,
    needed: [...Object.values(weights), tokenizer, ...(inputs.preprocess === undefined ? dataFilesOf(data) : [])],
    marker: ITERATION_MARKER,
  };
}

/** The config decides how many cards train; `device-count`, when given, only limits that. */
function readLayout(request: Request, config: Config) {
  const { actor, total } = npusOf(config);
  const nodes = nodeLimit(request) ?? 1;
  const devicesPerNode = Math.ceil(total / nodes);
  const limit = request.inputs['device-count'];
  if (limit !== undefined && devicesPerNode > limit) {
    throw new BadInput(
      `The config asks for ${total} NPUs, but the job has ${nodes * limit}.`,
      'Raise device-count or nodes, or lower rl_config.actor_resource.num_npus in overrides.',
    );
  }
  return { nodes, devicesPerNode, expects: { devices: actor, nodes: Math.ceil(actor / devicesPerNode) } };
}

function notAssembled(): Failure {
  return new Failure('MindSpeed-RL is not set up for this Python.', {
    cause: 'package-missing',
    fix: 'Run setup-framework with framework: mindspeed-rl first, or run this step in an assembled checkout.',
  });
}

export async function planMindSpeed(plainRequest: Request): Promise<StepPlan> {
  const script = readLaunchScript(plainRequest.inputs.overrides ?? '', plainRequest.job.env);
  const request = withExports(plainRequest, script.exports);
  const { python, inputs } = request;
  const named = checkInputs(request, script);
  const users = script.overrides;
  for (const warning of script.warnings) request.job.warning(warning);
  const checkout = findCheckout(python);
  if (checkout === undefined) {
    if (!inputs['dry-run']) throw notAssembled();
    const overrides = oneIteration(request, {}, users).map(formatOverride);
    return { outputs: { overrides }, run: () => Promise.reject(notAssembled()) };
  }
  if (!inputs['dry-run']) requireStack(request);

  const source = findConfig('config', named, join(checkout, 'configs'));
  // The user's file may name upstream's model descriptions in its defaults.
  const searchPath = overridesOf({ 'hydra.searchpath': [`file://${join(checkout, 'configs')}`] });
  const training = { checkout, source, users, config: await composeConfig(request, source, [...searchPath, ...users]) };
  refuseSwappedOptimizer(training.config);
  const { nodes, devicesPerNode, expects } = readLayout(request, training.config);
  const { model } = inputs;
  const overrides = allOverrides(request, training, model && ('folder' in model ? model.folder : model.name));
  return {
    job: request.job,
    outputs: { overrides: overrides.map(formatOverride) },
    expects,
    async run(session) {
      const modelFolder = model && (await locateModel(model, request, session));
      try {
        return await trainOnRay(request, session, {
          nodes,
          devicesPerNode,
          // It packs as many ranks on a node as it sees cards there, and waits for ever if Ray offers fewer.
          nodeVariables: { [VISIBLE_DEVICES]: firstVisibleIds(devicesPerNode).join(',') },
          prepare: () => prepare(request, session, training, modelFolder),
          judge: requireIteration,
        });
      } finally {
        rmSync(join(dataFolders(request).local, 'checkpoint'), { recursive: true, force: true });
      }
    },
  };
}
