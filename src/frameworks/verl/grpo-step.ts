import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { askSmi, findSmi } from '../../npu/smi.ts';
import type { Python } from '../../python/interpreter.ts';
import { installedPackages } from '../../python/packages.ts';
import type { Tables } from '../../stack/tables/rows.ts';
import { parseSourceRequest } from '../../stack/versions/wheel-version.ts';
import { payloadPath } from '../../system/bundle.ts';
import { BadInput } from '../../system/failure.ts';
import { readJsonIfPresent } from '../../system/files.ts';
import { locateModel, type Model, parseModel } from '../../train/model.ts';
import { readModelConfig } from '../../train/model-config.ts';
import { dataFolders, nodeLimit, type RayInputs, type RayJob, trainOnRay } from '../../train/ray/run-driver.ts';
import type { StepPlan, StepRequest, StepSession } from '../../train/recipe.ts';
import { requirePackage } from '../../train/required.ts';
import { proveRollout } from '../../train/rollout/prove.ts';
import { type Config, composeConfig } from '../hydra/compose.ts';
import { readLaunchScript } from '../hydra/launch-script.ts';
import { formatOverride, overridesOf, settingOf } from '../hydra/overrides.ts';
import { withExports } from '../shell/exports.ts';
import { requireLearning, STEP_MARKER, stepMetrics, summarise } from './metrics.ts';
import { PATCH_MARKER, requirePatches } from './npu-patches.ts';
import { type Grpo, MODEL_KEY, NODES_KEY, planGrpo, ROLLOUT_KEY, requireRollout } from './overrides.ts';
import { rolloutEvidence } from './rollout.ts';
import { requireSharedMemory } from './shared-memory.ts';
import { countOf } from './sizes.ts';
import { TRAINER, trainerConfig } from './trainer-config.ts';
import { isAtLeast, traitsOf, verlVariables, versionIn } from './traits.ts';

export interface VerlInputs extends RayInputs {
  readonly tables: Tables;
  readonly model?: Model;
  readonly 'framework-version'?: string;
  readonly 'train-files': readonly string[];
  readonly 'val-files': readonly string[];
}

type Request = StepRequest<VerlInputs>;

/** As validate.py writes it. */
interface Validation {
  readonly problem?: string;
  readonly rollouts?: readonly string[] | null;
  readonly rows?: number | null;
}

const DEFAULT_MODEL = 'Qwen/Qwen2.5-0.5B-Instruct';

/** Of the verl that `python -m` would run here. */
function presentVersion(python: Python): string | undefined {
  return versionIn([process.cwd(), ...python.importPaths]) ?? installedPackages(python).get('verl')?.version;
}

/** A dry run may plan for a release that is not installed. */
function plannedVersion({ python, inputs }: Request): string {
  const present = presentVersion(python);
  if (!inputs['dry-run'] && present === undefined)
    requirePackage(python, 'verl', 'Run setup-framework with framework: verl first.');
  const asked = inputs['dry-run'] ? inputs['framework-version'] : undefined;
  const wanted = parseSourceRequest('framework-version', asked ?? 'latest');
  const releases = inputs.tables.verl.map(({ version }) => version);
  const candidates = [...(present === undefined ? [] : [present]), ...releases];
  const planned = candidates.find((version) => wanted.matches(version)) ?? wanted.exact;
  if (planned === undefined) {
    throw new BadInput(
      `No known release of verl matches ${asked}.`,
      `Choose from ${releases.join(', ')}, or name one exactly.`,
    );
  }
  // A git ref says nothing of its version.
  return /^\d+\./.test(planned) ? planned : (candidates[0] as string);
}

/** The user's data files, wherever they were named. Only verl can tell whether a remote one exists. */
function ownDataFiles(config: Config, generated: string): string[] {
  const files = ['data.train_files', 'data.val_files'].flatMap((key) => config[key]).map(String);
  const local = files.filter((file) => !file.startsWith(generated) && !/^\w+:\/\/|^~|\$\{/.test(file));
  const missing = local.find((file) => !existsSync(file));
  if (missing === undefined) return local.map((file) => resolve(file));
  throw new BadInput(
    `There is no data file at ${resolve(missing)}.`,
    'Check the path and its mount, or leave it out to train on generated data.',
  );
}

async function validate({ python, folder }: Request, session: StepSession, grpo: Grpo): Promise<void> {
  const file = join(folder, 'validation.json');
  await session.launch({
    label: "verl's validation",
    program: python.executable,
    args: [payloadPath('frameworks/verl/validate.py'), file, ...grpo.args],
    quiet: true,
    fix: 'If an import failed, run setup-framework with framework: verl.',
  });
  const { problem, rollouts, rows } = readJsonIfPresent<Validation>(file) ?? {};
  if (problem)
    throw new BadInput(`verl refuses this config: ${problem}`, 'Correct that key in overrides, or leave it out.');
  if (rollouts) requireRollout(settingOf(grpo.overrides, ROLLOUT_KEY), rollouts);
  if (typeof rows === 'number' && rows < grpo.batch) {
    throw new BadInput(
      `The training data has ${rows} rows, and one step takes ${grpo.batch}.`,
      'Add rows, or lower data.train_batch_size: verl drops a batch that is not full.',
    );
  }
}

/** From 0.7.1 verl asks npu-smi about card 1, whichever cards the job has. The Ray hook then asks about one that is there. */
async function boardQueryVariables(request: Request): Promise<Record<string, string>> {
  const smi = findSmi();
  if (request.device !== 'npu' || smi === undefined || !isAtLeast(plannedVersion(request), '0.7.1')) return {};
  if (!(await askSmi(['-t', 'board', '-i', '1']))?.succeeded) {
    request.job.notice(
      'verl asks npu-smi about card 1, which this job lacks, so this step makes it ask about another. Elsewhere, give verl card 1 or, from 0.8, set ASCEND_VISIBLE_DEVICES.',
    );
  }
  return { ASCEND_CI_NPU_SMI: smi };
}

async function prepare(
  request: Request,
  session: StepSession,
  grpo: Grpo,
  config: Config,
  model: string,
): Promise<RayJob> {
  const { python, folder, steps } = request;
  const data = dataFolders(request);
  const needed = [model, ...ownDataFiles(config, data.everywhere)];
  // It costs an import of verl, and is there to find the user's mistakes before Ray starts.
  if (request.inputs.overrides || request.inputs['train-files'].length > 0) await validate(request, session, grpo);
  mkdirSync(data.local, { recursive: true });
  copyFileSync(payloadPath('frameworks/verl/reward.py'), join(data.local, 'reward.py'));
  await session.launch({
    label: 'The writing of the dataset',
    program: python.executable,
    args: [payloadPath('frameworks/verl/dataset.py'), data.local, String(grpo.batch * steps)],
  });
  // Hydra would leave an `outputs` folder in the workspace.
  const runFolder = overridesOf({ 'hydra.run.dir': join(folder, 'hydra') }).map(formatOverride);
  return {
    driver: {
      label: 'verl',
      program: python.executable,
      args: ['-m', TRAINER, ...grpo.args, ...runFolder],
    },
    variables: {
      ...verlVariables(plannedVersion(request), installedPackages(python).get('vllm-ascend')?.version, process.env),
      ...(await boardQueryVariables(request)),
    },
    needed,
    markers: [STEP_MARKER, PATCH_MARKER],
    hookFile: payloadPath('frameworks/verl/worker_hooks.py'),
  };
}

function judgeStep(request: Request, config: Config, model: string, lines: readonly string[]) {
  requirePatches(request, lines, readModelConfig(model)?.model_type);
  const first = stepMetrics(lines, 1);
  const vllmAscend = installedPackages(request.python).get('vllm-ascend')?.version;
  // The rollout comes first, since a broken one can be why nothing was learnt.
  const rollout = first && proveRollout(request, rolloutEvidence(lines, config, vllmAscend));
  return { ...rollout, ...summarise(requireLearning(first, request)) };
}

function chooseModel({ job, inputs }: Request, named: string | undefined, mayBeAbsent: boolean): Model {
  if (named === undefined) return inputs.model ?? parseModel(DEFAULT_MODEL);
  if (!mayBeAbsent || !/^[./]/.test(named) || existsSync(named)) return parseModel(named, resolve(named));
  job.warning(`There is no model folder at ${resolve(named)}. A real run needs it.`);
  return { folder: resolve(named) };
}

export async function planVerl(plainRequest: Request): Promise<StepPlan> {
  const script = readLaunchScript(plainRequest.inputs.overrides ?? '', plainRequest.job.env);
  const request = withExports(plainRequest, script.exports);
  const { job, python, inputs, steps } = request;
  const version = plannedVersion(request);
  const source = trainerConfig(script);
  const written = script.overrides;
  // A whole script is often planned away from the cluster that it was written for.
  const isAway = Boolean(inputs['dry-run']) && script.program !== undefined;
  const model = chooseModel(request, settingOf(written, MODEL_KEY), isAway);
  const nodesAsked = countOf(written, NODES_KEY) ?? 0;
  const lacksNodes = isAway && inputs.nodes === undefined && nodesAsked > (nodeLimit(request) ?? nodesAsked);
  if (lacksNodes) job.warning(`The script trains on ${nodesAsked} nodes. A real run needs nodes: ${nodesAsked}.`);
  const traits = traitsOf(version);
  const planWith = (modelPath: string) =>
    planGrpo({
      users: written.filter(({ key }) => key !== MODEL_KEY),
      // External modules register rollouts of their own, which only verl can list.
      traits: job.env.VERL_USE_EXTERNAL_MODULES ? { ...traits, rollouts: undefined } : traits,
      config: source,
      steps,
      available: { nodes: lacksNodes ? nodesAsked : nodeLimit(request), devicesPerNode: inputs['device-count'] },
      defaultDevicesPerNode: request.deviceCount,
      model: modelPath,
      trainFiles: inputs['train-files'],
      valFiles: inputs['val-files'],
      folder: dataFolders(request).everywhere,
    });
  const { overrides, args, nodes, devicesPerNode, warnings } = planWith('folder' in model ? model.folder : model.name);
  for (const warning of [...script.warnings, ...source.warnings, ...warnings]) job.warning(warning);
  if (!inputs['dry-run'] && settingOf(overrides, ROLLOUT_KEY) === 'vllm') {
    const fix =
      request.device === 'npu'
        ? 'Run build-vllm-ascend first.'
        : 'The vLLM rollout cannot be rehearsed: use dry-run, or an NPU.';
    for (const name of ['vllm', 'vllm_ascend']) requirePackage(python, name, fix);
  }
  if (!inputs['dry-run'] && request.device === 'npu' && inputs['ray-address'] === undefined)
    await requireSharedMemory(version, overrides, devicesPerNode);
  const canCompose =
    !inputs['dry-run'] || (version === presentVersion(python) && installedPackages(python).has('hydra-core'));
  const config = canCompose ? await composeConfig(request, source, overrides) : {};
  return {
    job,
    outputs: { overrides: args },
    expects: { nodes, devices: nodes * devicesPerNode },
    async run(session) {
      const modelFolder = await locateModel(model, request, session);
      return trainOnRay(request, session, {
        nodes,
        devicesPerNode,
        prepare: () =>
          job.phase('Check the config', () => prepare(request, session, planWith(modelFolder), config, modelFolder)),
        judge: (lines) => judgeStep(request, config, modelFolder, lines),
      });
    },
  };
}
