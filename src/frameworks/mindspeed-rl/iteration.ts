import { rmSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { missingForExtensions } from '../../compile/compilers.ts';
import { requireNpu } from '../../npu/granted.ts';
import { firstVisibleIds, VISIBLE_DEVICES } from '../../npu/visible-devices.ts';
import { installedPackages } from '../../python/packages.ts';
import { frameworkTable } from '../../stack/stack.ts';
import { tablesWith } from '../../stack/tables/index.ts';
import { payloadPath } from '../../system/bundle.ts';
import { BadInput, Failure } from '../../system/failure.ts';
import { failIfMissing, missingPrograms } from '../../system/programs.ts';
import { locateModel, type Model } from '../../train/model.ts';
import { visibleFromZero } from '../../train/ray/node.ts';
import { dataFolders, nodeLimit, type RayJob, trainOnRay } from '../../train/ray/run-driver.ts';
import type { StepPlan, StepRequest } from '../../train/recipe.ts';
import { requirePackage } from '../../train/required.ts';
import { type Config, composeConfig } from '../hydra/compose.ts';
import { type LaunchScript, readLaunchScript } from '../hydra/launch-script.ts';
import { formatOverride, mergeOverrides, type Override, overridesOf } from '../hydra/overrides.ts';
import { withExports } from '../shell/exports.ts';
import { type CardInputs, needsTwoCards, npusOf, refuseOneCard, statedActorNpus } from './cards.ts';
import { findCheckout, findConfig, TRAINER_SCRIPT } from './checkout.ts';
import { dataFilesOf, refuseSwappedOptimizer } from './config.ts';
import {
  type FileInputs,
  type LocatedModel,
  pathsOf,
  planModel,
  prepareFiles,
  type Training,
  withWeights,
} from './files.ts';
import { ITERATION_MARKER, requireIteration } from './metrics.ts';
import { oneIteration } from './overrides.ts';
import { judgeRollout } from './rollout.ts';
import { loadsOf } from './weights.ts';

export interface MindSpeedInputs extends FileInputs, CardInputs {
  readonly 'framework-version'?: string;
  readonly model?: Model;
}

type Request = StepRequest<MindSpeedInputs>;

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

async function requireStack({ python, device }: Request): Promise<void> {
  if (device === 'cpu') return;
  requirePackage(python, 'apex', 'Run build-apex first.');
  for (const name of ['vllm', 'vllm_ascend']) requirePackage(python, name, 'Run build-vllm-ascend first.');
  // Megatron runs make on a C++ helper of its own, minutes into the start.
  failIfMissing([...missingPrograms(['make']), ...(await missingForExtensions(python))]);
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

function allOverrides(request: Request, training: Training, model?: LocatedModel): Override[] {
  const { config, users } = training;
  const described = overridesOf(model?.replacement?.settings ?? {}, '++');
  const { tokenizer, overrides: paths } = pathsOf(request, training, model);
  return mergeOverrides(oneIteration(request, config, users, tokenizer), [...described, ...paths]);
}

function rayJobOf(request: Request, training: Training, model?: LocatedModel): RayJob {
  const { python, folder, inputs } = request;
  const { checkout, source } = training;
  const { tokenizer, data, weights } = pathsOf(request, training, model);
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
    hookFile: payloadPath('frameworks/mindspeed-rl/worker_hooks.py'),
    needed: [...Object.values(weights), tokenizer, ...(inputs.preprocess === undefined ? dataFilesOf(data) : [])],
    markers: [ITERATION_MARKER],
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

/** What can be said of the cards before MindSpeed-RL is fetched. */
export async function checkStatedCards(
  version: string | undefined,
  inputs: CardInputs & { readonly overrides?: string },
  asksMachine: boolean,
): Promise<void> {
  if (!needsTwoCards(tablesWith()['mindspeed-rl'].find((row) => row.version === version)?.vllmAscend)) return;
  const users = readLaunchScript(inputs.overrides ?? '', process.env).overrides;
  await refuseOneCard(statedActorNpus(inputs, users), inputs, asksMachine);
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
    await checkStatedCards(inputs['framework-version'], inputs, false);
    const overrides = oneIteration(
      request,
      {},
      users,
      inputs.model && 'folder' in inputs.model ? inputs.model.folder : '',
    ).map(formatOverride);
    return { outputs: { overrides }, run: () => Promise.reject(notAssembled()) };
  }
  if (!inputs['dry-run']) await requireStack(request);

  const source = findConfig('config', named, join(checkout, 'configs'));
  // The user's file may name upstream's model descriptions in its defaults.
  const searchPath = overridesOf({ 'hydra.searchpath': [`file://${join(checkout, 'configs')}`] });
  const config = await composeConfig(request, source, [...searchPath, ...users]);
  const training = { checkout, source, users, config, loads: loadsOf(config, checkout) };
  refuseSwappedOptimizer(config);
  if (needsTwoCards(installedPackages(python).get('vllm')?.version))
    await refuseOneCard(npusOf(config).actor, inputs, request.device === 'npu' && !inputs['dry-run']);
  const { nodes, devicesPerNode, expects } = readLayout(request, config);
  const { model } = inputs;
  const planned = model && ('folder' in model ? planModel(training, model.folder) : { folder: model.name });
  const overrides = allOverrides(request, training, planned);
  return {
    job: request.job,
    outputs: { overrides: overrides.map(formatOverride) },
    expects,
    async run(session) {
      // Too few cards are refused before the download and the conversion, which may take minutes.
      if (request.device === 'npu' && inputs['ray-address'] === undefined) await requireNpu(devicesPerNode);
      const found = model && planModel(training, await locateModel(model, request, session));
      if (session.cluster.isHead) await prepareFiles(request, session, training, found);
      const ready = found && (await withWeights(request, session, found));
      try {
        return await trainOnRay(request, session, {
          nodes,
          devicesPerNode,
          // It packs as many ranks on a node as it sees cards there, and waits for ever if Ray offers fewer.
          nodeVariables: { [VISIBLE_DEVICES]: firstVisibleIds(devicesPerNode).join(',') },
          prepare: async () => rayJobOf(request, training, ready),
          judge: (lines) => ({
            ...requireIteration(lines, request),
            ...judgeRollout(request, config, overrides, lines),
          }),
        });
      } finally {
        rmSync(join(dataFolders(request).local, 'checkpoint'), { recursive: true, force: true });
      }
    },
  };
}
