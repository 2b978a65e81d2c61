import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { tablesWith } from '../../src/stack/tables/index.ts';
import { findProgram } from '../../src/system/files.ts';
import { mustRun, type Sandbox } from '../support/cli.ts';
import { pythonVariables } from '../support/python.ts';
import { STAND_IN } from './stand-in.ts';

const RELEASE = tablesWith()['mindspeed-rl'].find(({ version }) => version === '2.3.0');
const PARTS = {
  mindspeed: ['gitcode.com/Ascend/MindSpeed.git', 'mindspeed'],
  'megatron-lm': ['github.com/NVIDIA/Megatron-LM.git', 'megatron/core'],
  'mindspeed-llm': ['gitcode.com/Ascend/MindSpeed-LLM.git', 'mindspeed_llm'],
};

/**
 * Stand-ins for the four repositories, each with a later commit after the pinned one. A commit's hash cannot be
 * chosen, so a `git` in front of the real one swaps upstream's hashes for theirs.
 */
export async function mirror(box: Sandbox) {
  const git = (repository: string, ...args: string[]) =>
    mustRun('git', ['-C', join(box.root, 'mirror', repository), '-c', 'user.name=t', '-c', 'user.email=t@t', ...args]);
  const swaps: string[] = [];
  const commit = async (repository: string, name: string, file: string) => {
    await git(repository, 'init', '-q');
    for (const state of ['pinned', 'later']) {
      box.write(`mirror/${repository}/${file}`, `STATE = "${state}"\n`);
      await git(repository, 'add', '.');
      await git(repository, 'commit', '-qm', state);
    }
    await git(repository, 'tag', 'later');
    const ref = RELEASE.commits[name];
    if (/^[\da-f]+$/.test(ref)) swaps.push(`s/${ref}/${(await git(repository, 'rev-parse', 'HEAD~')).trim()}/`);
    else await git(repository, 'tag', ref, 'HEAD~');
  };
  cpSync(STAND_IN, box.folder('mirror/gitcode.com/Ascend/MindSpeed-RL.git'), { recursive: true });
  await commit('gitcode.com/Ascend/MindSpeed-RL.git', 'mindspeed-rl', 'mindspeed_rl/__init__.py');
  // As upstream's, this list clashes with MindSpeed-RL's own.
  box.write(`mirror/${PARTS.mindspeed[0]}/requirements.txt`, 'decorator\nomegaconf<2\n');
  for (const [name, [repository, inside]] of Object.entries(PARTS)) {
    box.write(`mirror/${repository}/tools/__init__.py`, '');
    await commit(repository, name, `${inside}/__init__.py`);
  }
  const swap = `for word; do shift; set -- "$@" "$(printf %s "$word" | sed '${swaps.join(';')}')"; done`;
  box.write('bin/git', `#!/bin/sh\n${swap}\nexec '${findProgram('git')}' "$@"\n`);
  return join(box.root, 'mirror');
}

export async function setUp(box: Sandbox, venv: string, ...args: string[]) {
  const env = await pythonVariables();
  const result = await box.cli(
    [
      'setup-framework',
      '--framework',
      'mindspeed-rl',
      '--device',
      'cpu',
      '--venv',
      venv,
      '--git-mirror',
      join(box.root, 'mirror'),
      ...args,
    ],
    { env: { ...env, PATH: `${box.bin}:${env.PATH}` } },
  );
  expect(result.code, result.stderr).toBe(0);
  return result;
}

export async function statesIn(box: Sandbox, python: string) {
  const modules = 'mindspeed_rl, mindspeed, megatron.core, mindspeed_llm';
  const code = `import ${modules}; print(*(getattr(m, "STATE", "checkout") for m in (${modules})))`;
  return (await box.run(python, ['-B', '-c', code], { cwd: '/' })).output.trim();
}
