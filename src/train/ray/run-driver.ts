import { cpSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { requireNpu } from '../../npu/granted.ts';
import { firstVisibleIds } from '../../npu/visible-devices.ts';
import { installedPackages } from '../../python/packages.ts';
import { baseVersion, meets } from '../../stack/versions/wheel-version.ts';
import { payloadPath } from '../../system/bundle.ts';
import { splitPathList } from '../../system/files.ts';
import type { EnvironmentChanges } from '../../system/process/child-environment.ts';
import { staysOnThisMachine } from '../nodes/topology.ts';
import type { Launch, StepRequest, StepResult, StepSession } from '../recipe.ts';
import { ROLLOUT_MARKER } from '../rollout/figures.ts';
import { witnessAt } from '../witness/witness.ts';
import { compileCacheVariables } from './compile-caches.ts';
import { chooseRayHead, clearScratch, clusterVariables, RAY_VARIABLES, startNode } from './node.ts';
import { NodeMonitor } from './node-monitor.ts';
import { nodesOwn, PRIVATE_VARIABLES_FILE, variablesForForeignWorkers } from './worker-variables.ts';

/** Under the input names. */
export interface RayInputs {
  readonly 'ray-address'?: string;
  readonly 'device-count'?: number;
  readonly nodes?: number;
  readonly overrides?: string;
  readonly store?: string;
  readonly 'dry-run'?: boolean;
}

/** What the head has prepared. */
export interface RayJob {
  readonly driver: Omit<Launch, 'env' | 'cwd' | 'onLine'>;
  /** For the driver and every worker. A variable that the user has set keeps its value. */
  readonly variables: Readonly<Record<string, string>>;
  /** Goes on the driver's and the workers' PYTHONPATH. */
  readonly sourceTree?: string;
  /** A Python file whose `AFTER_IMPORT` maps a module's name to a function that patches it, in every process of the job. */
  readonly hookFile?: string;
  /** The paths that every node must have. */
  readonly needed: readonly string[];
  /** Texts of which each line that `judge` needs holds one, such as the trainer's line of metrics. */
  readonly markers: readonly string[];
}

export interface RayStep {
  readonly nodes: number;
  readonly devicesPerNode: number;
  /** For each node of our own cluster, and so for all that runs there. */
  readonly nodeVariables?: EnvironmentChanges;
  /** Runs on the head alone, before Ray starts. */
  prepare(): Promise<RayJob>;
  /** The metrics in the lines that hold one of the job's markers or the rollout's. Throws if they show no step. */
  judge(lines: readonly string[]): StepResult['metrics'];
}

const DATA = 'data';

/** The step's folder on every node. That of the smoke test itself serves only when there is no other node. */
function sharedFolder({ inputs, topology, folder, job }: StepRequest<RayInputs>): string {
  return staysOnThisMachine(topology, inputs) ? folder : `/tmp/ascend-step-${job.stepId}`;
}

/** Files written into `local` before Ray starts are found in `everywhere` on each node. */
export function dataFolders(request: StepRequest<RayInputs>): { local: string; everywhere: string } {
  return { local: join(request.folder, DATA), everywhere: join(sharedFolder(request), DATA) };
}

/** The most nodes that the job may use; undefined where only the cluster itself can tell. */
export function nodeLimit({ inputs, topology }: StepRequest<RayInputs>): number | undefined {
  return inputs['ray-address'] === undefined ? topology.nodes : inputs.nodes;
}

/** vLLM 0.8.5 and later register operators that torch before 2.7 cannot describe. */
function needsInferSchemaPatch({ python }: StepRequest): boolean {
  const torch = installedPackages(python).get('torch')?.version;
  return torch !== undefined && meets(baseVersion(torch), '<2.7');
}

/**
 * The variables travel in the Ray job's runtime environment, which reaches the workers of any cluster, ours or not.
 * The driver trains nothing, so it runs without the witness.
 */
function driverEnvironment(
  request: StepRequest<RayInputs>,
  rayJob: RayJob,
  forWorkers: EnvironmentChanges,
): EnvironmentChanges {
  const folder = sharedFolder(request);
  const witness = witnessAt(folder, request);
  const wanted = {
    ...rayJob.variables,
    HYDRA_FULL_ERROR: '1',
    PYTHONUNBUFFERED: '1',
    // vLLM imports tvm-ffi, which would compile an optional add-on for its grammars for half a minute.
    TVM_FFI_DISABLE_TORCH_C_DLPACK: '1',
    ...(needsInferSchemaPatch(request) && { ASCEND_CI_MEND_INFER_SCHEMA: '1' }),
    ...(request.device === 'cpu' && { TORCH_DEVICE_BACKEND_AUTOLOAD: '0', ASCEND_CI_HIDE_TORCH_NPU: '1' }),
  };
  const variables = Object.fromEntries(
    Object.entries(wanted).map(([name, value]) => [name, request.job.env[name] ?? value]),
  );
  const pathList = (...folders: (string | undefined)[]) => folders.filter(Boolean).join(delimiter);
  const workers = {
    ...variables,
    ...forWorkers,
    ...witness.env,
    PYTHONPATH: pathList(
      witness.codeFolder,
      join(folder, 'hooks'),
      rayJob.sourceTree,
      forWorkers.PYTHONPATH ?? nodesOwn('PYTHONPATH'),
    ),
  };
  return {
    ...variables,
    PYTHONPATH: pathList(
      join(request.folder, 'hooks'),
      rayJob.sourceTree,
      ...splitPathList(request.job.env.PYTHONPATH),
    ),
    RAY_JOB_CONFIG_JSON_ENV_VAR: JSON.stringify({ runtime_env: { env_vars: workers } }),
    // Where the trainer sets one of these too, its value wins, instead of being an error.
    RAY_OVERRIDE_JOB_RUNTIME_ENV: '1',
  };
}

/**
 * From 0.8, verl names sockets in /tmp after its Ray job's id, and every new cluster counts those from 1.
 * Jobs that share a host have different cards, so the first card's id keeps them apart.
 */
function skippedJobIds({ inputs }: StepRequest<RayInputs>): number {
  return inputs['ray-address'] === undefined ? (firstVisibleIds(1)[0] ?? 0) : 0;
}

function withoutWitness(request: StepRequest, session: StepSession): EnvironmentChanges {
  return { ...session.env, PYTHONPATH: request.job.env.PYTHONPATH, ASCEND_CI_WITNESS: undefined };
}

async function runDriver(
  request: StepRequest<RayInputs>,
  session: StepSession,
  step: RayStep,
  rayJob: RayJob,
  address: string,
  clusterEnv: EnvironmentChanges = {},
) {
  const { job, topology } = request;
  const env = { ...withoutWitness(request, session), ...RAY_VARIABLES, ...clusterEnv };
  const hooks = join(request.folder, 'hooks');
  cpSync(payloadPath('train/ray/hooks'), hooks, { recursive: true });
  cpSync(payloadPath('train/witness/ascend_ci_imports.py'), join(hooks, 'ascend_ci_imports.py'));
  if (rayJob.hookFile) cpSync(rayJob.hookFile, join(hooks, 'ascend_ci_trainer_hooks.py'));
  const forWorkers = request.inputs['ray-address'] === undefined ? {} : variablesForForeignWorkers(request, hooks);
  const markers = [...rayJob.markers, ROLLOUT_MARKER];
  const monitor = new NodeMonitor(request, session, env, {
    address,
    nodes: Math.max(step.nodes, topology.nodes),
    devicesPerNode: step.devicesPerNode,
    parts: ['witness', 'hooks', DATA],
    destination: sharedFolder(request),
    needed: rayJob.needed,
    markers,
    skippedJobIds: skippedJobIds(request),
  });
  try {
    const RAY_ADDRESS = await job.phase('Wait for the nodes', () => monitor.copyFiles());
    const printed: string[] = [];
    const launch: Launch = {
      ...rayJob.driver,
      env: { ...env, ...driverEnvironment(request, rayJob, forWorkers), RAY_ADDRESS },
      onLine: (line) => markers.some((marker) => line.includes(marker)) && printed.push(line),
    };
    const logged = await job.phase('Train', () => monitor.follow(session.launch(launch)));
    return { metrics: step.judge([...logged, ...printed]) };
  } finally {
    rmSync(join(hooks, PRIVATE_VARIABLES_FILE), { force: true });
    await monitor.stop();
  }
}

/** Runs a trainer on a private Ray cluster of all nodes, or on the one at `ray-address`, which is left running. */
export async function trainOnRay(
  request: StepRequest<RayInputs>,
  session: StepSession,
  step: RayStep,
): Promise<StepResult> {
  const { cluster } = session;
  const existing = request.inputs['ray-address'];
  if (existing !== undefined) return runDriver(request, session, step, await step.prepare(), existing);

  if (request.device === 'npu' && step.devicesPerNode > request.deviceCount) await requireNpu(step.devicesPerNode);
  const rayJob = cluster.isHead ? await step.prepare() : undefined;
  const head = await cluster.agree('ray', async () => ({
    ...(await chooseRayHead(cluster)),
    stepFolder: sharedFolder(request),
  }));
  // Ray gives up on a head that is slow to answer, so the others start after it.
  if (!cluster.isHead) await cluster.agree('ray-head', () => true);
  const env = { ...withoutWitness(request, session), ...(await compileCacheVariables(request)), ...step.nodeVariables };
  const node = await startNode(request, cluster, head, env, step.devicesPerNode);
  try {
    await request.job.phase('Start Ray', () => node.waitFor('Ray runtime started', session.signal));
    await cluster.agree('ray-head', () => true);
    const trained = cluster.agree('trained', () =>
      runDriver(request, session, step, rayJob as RayJob, head.address, clusterVariables(head, cluster)),
    );
    return await node.whileAlive(trained);
  } finally {
    await node.stop();
    clearScratch(head, request.job);
    // After a failure, the nodes may have gone before the monitor could do this.
    if (cluster.topology.nodes > 1) rmSync(head.stepFolder, { recursive: true, force: true });
  }
}
