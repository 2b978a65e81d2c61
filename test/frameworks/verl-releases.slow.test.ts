import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { tablesWith } from '../../src/stack/tables/index.ts';
import { minorVersion } from '../../src/stack/versions/wheel-version.ts';
import { readRolloutFigures } from '../../src/train/rollout/figures.ts';
import { mustRun, REPOSITORY, readJson, Sandbox } from '../support/cli.ts';
import { copyOfVenv, pythonVariables, realTorchVenv, TORCH_VERSION, type Venv, versionsIn } from '../support/python.ts';
import { HERE, tinyModel } from './support.ts';

const PAYLOADS = join(REPOSITORY, 'dist/payloads/frameworks/verl');
const DEVICE_COUNTS = [1, 2, 3, 8, 16];
/** The newest release of each minor version, oldest first. */
const RELEASES = tablesWith()
  .verl.map(({ version }) => version)
  .filter((version, index, all) => all.findIndex((other) => minorVersion(other) === minorVersion(version)) === index)
  .reverse();

describe('each minor release of verl, installed over the one before', () => {
  let box: Sandbox;
  let venv: Venv;
  let model: string;
  beforeAll(async () => {
    box = new Sandbox();
    venv = await copyOfVenv(await realTorchVenv(), join(box.root, 'venv'));
  });
  afterAll(() => box.remove());

  it.each(RELEASES)('%s imports, accepts our overrides, our dataset, our reward and our hook', async (version) => {
    const common = ['--framework', 'verl', '--device', 'cpu', '--venv', venv.folder];
    const setUp = await box.cli(['setup-framework', ...common, '--framework-version', version], {
      env: await pythonVariables(),
    });
    expect(setUp.code, setUp.stderr).toBe(0);
    expect(await versionsIn(venv.python)).toMatchObject({ verl: version, torch: TORCH_VERSION });
    model ??= await tinyModel(box, venv);

    const data = box.folder('data');
    await mustRun(venv.python, [join(PAYLOADS, 'dataset.py'), data, '16']);
    copyFileSync(join(PAYLOADS, 'reward.py'), join(data, 'reward.py'));
    const lists: string[][] = [];
    for (const count of DEVICE_COUNTS) {
      const { outputs } = await box.cli([
        'smoke-test',
        '--framework',
        'verl',
        '--framework-version',
        version,
        '--dry-run',
        '--device-count',
        `${count}`,
        '--model',
        model,
      ]);
      lists.push(outputs.overrides.map((override) => override.replace(/=\/.*\/data\//, `=${data}/`)));
    }
    // The last list shows that the validation can fail.
    const overrides = [
      ...lists,
      [...lists[2], 'data.train_batch_size=7', 'actor_rollout_ref.actor.ppo_mini_batch_size=7'],
    ];
    const report = join(box.root, 'report.json');
    const request = {
      validator: join(PAYLOADS, 'validate.py'),
      hook: join(PAYLOADS, 'worker_hooks.py'),
      overrides,
      model,
      report,
    };
    const printed = await mustRun(venv.python, [join(HERE, 'check_release.py'), JSON.stringify(request)], {
      env: {
        ...box.env,
        PYTHONPATH: ['witness', 'ray/hooks'].map((folder) => join(REPOSITORY, 'dist/payloads/train', folder)).join(':'),
      },
      cwd: box.work,
    });

    const { reports, rows, scores } = readJson(report);
    expect(reports.map(({ problem }) => problem)).toEqual([
      ...lists.map(() => undefined),
      expect.stringMatching(/divisible/),
    ]);
    expect(readRolloutFigures(printed.split('\n'))).toMatchObject([{ step: 1, tokens: 5, logProbDiff: 1 }]);
    expect(rows).toEqual([16, 8]);
    expect(scores[0]).toBeGreaterThanOrEqual(1);
    expect(Math.max(scores[1], scores[2])).toBeLessThan(0.5);
    expect(scores[1]).not.toBe(scores[2]);
  });
});
