import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { findProgram } from '../../src/system/files.ts';
import { canCompile, expectHalvedAfterKill, expectLimitHolds, withStages } from './stages.ts';
import { useRunners } from './world.ts';

const newRunner = useRunners();

describe.skipIf(!canCompile)('a build', () => {
  it('keeps to the job limit when its script asks make and ninja for more', async () =>
    expectLimitHolds(await newRunner(), ['make-by-path', 'make-under-ninja']));

  it('halves the limit when a compiler under make is killed, and keeps its objects', async () =>
    expectHalvedAfterKill(await newRunner(), 'make'));

  it.skipIf(!findProgram('ccache'))('compiles through ccache, which serves a build in another folder', async () => {
    const runner = withStages(await newRunner(), 'g++ -c $PWD/a.cpp -o build/a.o');
    const env = { CCACHE_STATSLOG: join(runner.box.root, 'ccache.log') };
    await runner.pass(runner.args(2), { env });
    runner.box.write('checkout/csrc/b.cpp', 'int changed();\n');
    await runner.pass(runner.args(2), { env });

    expect(runner.builds()).toBe(2);
    expect(readFileSync(env.CCACHE_STATSLOG, 'utf8')).toMatch(/a\.cpp\n\w+_cache_hit/);
  });
});
