import { expect } from 'vitest';
import { type RunOptions, type Sandbox, sandbox, waitFor } from '../support/cli.ts';
import { isolatedNetwork, type Network } from '../support/isolated-network.ts';
import { realTorchVenv } from '../support/python.ts';
import { assembleByHand } from './stand-in.ts';

export const TWO_NODES = ['--nodes', '2', '--master-address', '127.0.0.1'];
export const TWO_NPUS = 'rl_config.actor_resource.num_npus=2';

/** The newest Ray, under a small trainer that starts in seconds. */
export async function scene() {
  const box = sandbox();
  const venv = await realTorchVenv('ray[default]', 'hydra-core');
  assembleByHand(box);
  const network = await isolatedNetwork(box);
  const smokeTest = (args: string[], on: Sandbox = box, options: RunOptions = {}) =>
    on.startCli(
      [
        'smoke-test',
        '--framework',
        'mindspeed-rl',
        '--config',
        'grpo_tiny',
        '--device',
        'cpu',
        '--venv',
        venv.folder,
        ...args,
      ],
      {
        cwd: box.work,
        wrapper: [...network.wrapper, ...(options.wrapper ?? [])],
        env: { ...network.env, ...options.env },
      },
    );
  return { box, venv, network, smokeTest };
}

/** Somebody else's cluster, on Ray's default ports. */
export async function foreignCluster(box: Sandbox, network: Network, python: string) {
  const options = {
    wrapper: network.wrapper,
    env: {
      ...network.env,
      RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER: '0',
      PYTHONUNBUFFERED: '1',
      RAY_AUTH_TOKEN: 'theirs',
      RAY_raylet_start_wait_time_s: '600',
    },
  };
  const flags = [
    '--head',
    '--block',
    '--disable-usage-stats',
    '--include-dashboard=false',
    '--node-ip-address=127.0.0.1',
  ];
  const own = ['--resources={"NPU":2}', '--num-cpus=3', `--temp-dir=${box.folder('r')}`, '--no-monitor'];
  // Without these a busy machine can outlast Ray's wait for its agents.
  own.push('--dashboard-agent-grpc-port=7001', '--runtime-env-agent-port=7002', '--metrics-export-port=7003');
  const ray = box.start(python, ['-m', 'ray.scripts.scripts', 'start', ...flags, ...own], options);
  const hasStarted = () => ray.output().includes('Ray runtime started');
  await Promise.race([waitFor('the foreign cluster', hasStarted, 600_000).catch(() => {}), ray.finished]);
  expect(hasStarted(), ray.output()).toBe(true);
  const task = 'import ray; ray.init("127.0.0.1:6379"); print("answer", ray.get(ray.remote(lambda: 42).remote()))';
  return {
    env: options.env,
    answers: async () => (await box.run(python, ['-c', task], options)).stdout.includes('answer 42'),
    async stop() {
      ray.child.kill('SIGTERM');
      await ray.finished;
    },
  };
}
