import { describe, expect, it } from 'vitest';
import { canCompile, expectHalvedAfterKill, expectLimitHolds, inStage, STAGES, UNITS, withStages } from './stages.ts';
import { useRunners } from './world.ts';

const newRunner = useRunners();
const MAKE_STAGE = inStage('make', STAGES.make);

describe.skipIf(!canCompile)('the job limit', () => {
  it('is one when the memory is too little for more, so that no compiler is killed', async () => {
    const runner = withStages(await newRunner(), MAKE_STAGE);
    const args = ['build-vllm-ascend', '--source-dir', runner.checkout, '--memory-per-job', '64TiB'];
    await runner.pass(args, { env: { MEMORY_FOR: '1' } });
    expect([runner.peak('make'), runner.finished('make').length]).toEqual([1, UNITS.length]);
  });

  it('holds whatever a script passes to make, ninja or cmake', async () =>
    expectLimitHolds(await newRunner(), Object.keys(STAGES)));

  it('is what keeps the count down: the same script by itself runs more', async () => {
    const runner = withStages(await newRunner(), MAKE_STAGE);
    await runner.box.run('bash', ['csrc/build_aclnn.sh', runner.checkout, 'ascend910b1'], { cwd: runner.checkout });
    expect(runner.peak('make')).toBeGreaterThan(3);
  });

  it('is halved when a compiler under ninja is killed, and objects are kept', async () =>
    expectHalvedAfterKill(await newRunner(), 'cmake-ninja'));

  it('runs the whole build again for a compiler killed outside make and ninja', async () => {
    const runner = withStages(await newRunner(), inStage('plain', 'g++ $WATCH -c $SOURCES/a.cpp'));
    const { outputs } = await runner.pass(runner.args(4), { env: { KILL_ONCE: 'a.cpp' } });
    expect(outputs.jobs).toBe(2);
    expect(runner.builds()).toBe(2);
  });

  it('gives up, naming memory, when even one compiler is killed', async () => {
    const runner = withStages(await newRunner(), MAKE_STAGE);
    const { code, outputs } = await runner.box.cli(runner.args(4), { env: { MEMORY_FOR: '0' } });
    expect(code).toBe(1);
    expect(outputs).toMatchObject({ jobs: 1, error: { cause: 'compile-out-of-memory', blame: 'runner' } });
  });

  it('does not retry a compile error, nor blame it on an earlier kill', async () => {
    const runner = withStages(await newRunner(), MAKE_STAGE + inStage('broken', 'g++ $WATCH -c $SOURCES/broken.cpp'), {
      'csrc/broken.cpp': 'int broken() { return }\n',
    });
    const { code, outputs } = await runner.box.cli(runner.args(4), { env: { KILL_ONCE: 'a.cpp' } });

    expect(code).toBe(1);
    expect(outputs.error.line).toMatch(/csrc\/broken\.cpp:1:\d+: error: /);
    expect(outputs.jobs).toBe(2);
    expect(outputs.error.cause).not.toBe('compile-out-of-memory');
    expect(runner.journal().filter((line) => line.startsWith('failed'))).toHaveLength(1);
  });
});
