import { expect } from 'vitest';
import { findProgram } from '../../src/system/files.ts';
import { copyStandIn } from './world.ts';

export const UNITS = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'];
const [MAKE, NINJA, GXX, CMAKE] = ['make', 'ninja', 'g++', 'cmake'].map((name) => findProgram(name));
export const canCompile = Boolean(MAKE && NINJA && GXX && CMAKE);

// GCC runs each of its passes through this, so the count is of real compilers, however they were started.
// With $MEMORY_FOR it acts as the kernel would, and kills the compiler that is one too many.
const WATCH = `#!/bin/bash
[[ $1 == */cc1plus ]] || exec "$@"
unit=$(printf '%s\\n' "$@" | grep -m1 -o '[a-z]*\\.cpp$')
echo "start $STAGE $unit" >>"$STAND_IN_JOURNAL"
alive=$(( $(grep -c "^start $STAGE " "$STAND_IN_JOURNAL") - $(grep -cE "^(done|killed|failed) $STAGE " "$STAND_IN_JOURNAL") ))
sleep 0.2
if [ "$alive" -gt "\${MEMORY_FOR:-999}" ] || [[ $unit == "$KILL_ONCE" && ! $(grep "^killed" "$STAND_IN_JOURNAL") ]]; then
  echo "killed $STAGE $unit" >>"$STAND_IN_JOURNAL"
  kill -9 $$
fi
if "$@"; then echo "done $STAGE $unit"; else echo "failed $STAGE $unit"; false; fi >>"$STAND_IN_JOURNAL"
`;

/** Gives the runner a checkout of the plugin whose operator stage runs these shell lines, and counts its compilers. */
export function withStages(runner, stages: string, files: Record<string, string> = {}) {
  const watch = `-wrapper ${runner.box.write('watch', WATCH)}`;
  const objects = UNITS.map((unit) => `${unit}.o`).join(' ');
  const checkout = copyStandIn('vllm-ascend', runner.box.folder('checkout'), {
    ...Object.fromEntries(UNITS.map((unit) => [`csrc/${unit}.cpp`, `int ${unit}() { return 1; }\n`])),
    'csrc/stages.sh': `WATCH="${watch}"\nstage() { export STAGE=$1; mkdir build/$1; cd build/$1; }\n${stages}`,
    'csrc/Makefile': `all: ${objects}\n%.o: $(SOURCES)/%.cpp\n\t$(CXX) ${watch} -c $< -o $@\n`,
    'csrc/recursive.mk': `all: one two\none two:\n\tmkdir $@; $(MAKE) -C $@ -j192 -f $(SOURCES)/Makefile\n`,
    'csrc/build.ninja': `rule cxx\n  command = g++ ${watch} -c $in -o $out\n${UNITS.map((unit) => `build ${unit}.o: cxx ../../${unit}.cpp\n`).join('')}`,
    'csrc/nested.ninja': `rule sub\n  command = mkdir $out && make -C $out -j192 -f $$SOURCES/Makefile\nbuild one: sub\nbuild two: sub\n`,
    'csrc/CMakeLists.txt': `cmake_minimum_required(VERSION 3.17)
set(CMAKE_CXX_COMPILER_FORCED ON)
project(operators CXX)
add_library(operators OBJECT ${UNITS.map((unit) => `${unit}.cpp`).join(' ')})
target_compile_options(operators PRIVATE ${watch})
`,
    ...files,
  });
  const events = (stage: string) =>
    runner
      .journal()
      .map((line) => line.split(' '))
      .filter(([, name]) => name === stage);
  return {
    ...runner,
    checkout,
    args: (jobs: number) => ['build-vllm-ascend', '--source-dir', checkout, '--max-jobs', String(jobs)],
    finished: (stage: string) => events(stage).flatMap(([event, , unit]) => (event === 'done' ? unit : [])),
    peak(stage: string) {
      let alive = 0;
      return Math.max(0, ...events(stage).map(([event]) => (alive += event === 'start' ? 1 : -1)));
    },
  };
}

export const inStage = (name: string, command: string) => `(export SOURCES=$PWD; stage ${name}; ${command})\n`;

/** The ways in which a script asks for more compilers than the limit. */
export const STAGES = {
  make: 'make -j192 -f $SOURCES/Makefile',
  'make-unbounded': 'make -kj -f $SOURCES/Makefile',
  'make-by-path': `${MAKE} --jobs=192 -f $SOURCES/Makefile`,
  'make-with-compiler-by-path': `MAKEFLAGS=-j192 make -f $SOURCES/Makefile CXX=${GXX}`,
  'make-recursive': `make -j 192 -f $SOURCES/recursive.mk CXX=${GXX}`,
  ninja: 'ninja -j192 -f $SOURCES/build.ninja',
  'make-under-ninja': 'ninja -f $SOURCES/nested.ninja',
  'cmake-make': 'cmake $SOURCES && cmake --build . -j=192',
  'cmake-ninja': 'cmake -G Ninja $SOURCES && cmake --build . --parallel 192',
  'cmake-all-by-path': `${CMAKE} -G Ninja -DCMAKE_MAKE_PROGRAM=${NINJA} -DCMAKE_CXX_COMPILER=${GXX} $SOURCES && ${CMAKE} --build . -j192`,
};

export async function expectLimitHolds(bare, names: string[]) {
  const runner = withStages(bare, names.map((name) => inStage(name, STAGES[name])).join(''));
  const { outputs, stderr } = await runner.pass(runner.args(3));

  expect(outputs.jobs).toBe(3);
  expect(stderr).toContain('Job limit: 3, from max-jobs.');
  for (const stage of names) {
    expect(new Set(runner.finished(stage)).size, stage).toBe(UNITS.length);
    expect([2, 3], stage).toContain(runner.peak(stage));
  }
}

export async function expectHalvedAfterKill(bare, stage: string) {
  const runner = withStages(bare, inStage(stage, STAGES[stage]));
  const { outputs, stderr } = await runner.pass(runner.args(4), { env: { KILL_ONCE: 'f.cpp' } });

  expect(outputs.jobs).toBe(2);
  expect(stderr).toContain('A compiler was killed with 4 jobs, and the build finished with 2.');
  expect(runner.finished(stage).sort()).toEqual(UNITS.map((unit) => `${unit}.cpp`));
  expect(runner.builds()).toBe(1);
}
