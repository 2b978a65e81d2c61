import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { canRunAct, runWorkflow } from '../support/act.ts';
import { replayingSmi, smiTable } from '../support/npu-smi.ts';
import { runnerWithRelease, useRunners } from './world.ts';

const newRunner = useRunners();

describe.skipIf(!canRunAct)('the cache service', () => {
  it("lets a builder without a card fill it for a card's runner, and replaces an entry that fails its check", async () => {
    // The stand-in's build bakes $FLAW into its operators, and a runner with $INTOLERANT cannot import such a build.
    const { box, newVenv, builds } = await runnerWithRelease(await newRunner(), {
      'csrc/stages.sh': 'if [ "$FLAW" ]; then touch ../vllm_ascend/_cann_ops_custom/flaw; fi\n',
      'vllm_ascend/__init__.py':
        'import os\nassert not (os.getenv("INTOLERANT") and os.path.exists(__path__[0] + "/_cann_ops_custom/flaw"))\n',
    });
    const card = replayingSmi(box.folder('card'), smiTable({ name: '910B4' }));
    const job = async (name: string, needs: string, env: string) => `
  ${name}:
    runs-on: ascend
    needs: [${needs}]
    env: { ${env} }
    steps:
      - run: ${name === 'builder' ? '"true"' : `echo ${card.bin} >> $GITHUB_PATH`}
      - id: build
        uses: ascend/setup-cann/actions/build-vllm-ascend@v1
        with:
          vllm-ascend-version: 0.18.0
          from-source: true
          soc-version: ascend910b1
          remote-cache: true
          store: ${join(box.root, `store-of-${name}`)}
          venv: ${(await newVenv(`venv-of-${name}`)).folder}`;
    const jobs = [
      await job('builder', '', 'FLAW: 1'),
      await job('card', 'builder', ''),
      await job('intolerant', 'card', 'INTOLERANT: 1'),
      await job('later', 'intolerant', 'INTOLERANT: 1'),
    ];
    const { ASCEND_HOME_PATH, STAND_IN_JOURNAL } = box.env;
    const run = await runWorkflow(box, `on: push\njobs:${jobs.join('')}\n`, {
      env: { ASCEND_HOME_PATH, STAND_IN_JOURNAL },
    });

    const names = ['builder', 'card', 'intolerant', 'later'];
    expect(names.flatMap(run.results), run.log).toEqual(names.map(() => 'success'));
    expect(
      names.map((name) => run.outputs(name, 'build')['cache-hit']),
      run.log,
    ).toEqual(['false', 'true', 'false', 'true']);
    expect(builds()).toBe(2);
  });
});
