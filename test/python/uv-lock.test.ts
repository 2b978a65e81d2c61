import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openProjectFile } from '../../src/python/project-files/index.ts';
import { sandbox } from '../support/cli.ts';
import { basePython, testUv } from '../support/python.ts';
import { buildWheel } from '../support/wheels.ts';

const PROJECT = `[project]
name = "demo"
version = "0"
requires-python = ">=3.10"
dependencies = ["trainer[fast]", "shared<2; platform_machine == 'aarch64'", "shared>=2; platform_machine != 'aarch64'"]
[project.optional-dependencies]
gpu = ["engine==2.0"]
npu = ["engine==1.0"]
[dependency-groups]
dev = ["checker"]
[tool.uv]
conflicts = [[{ extra = "gpu" }, { extra = "npu" }]]
`;

test('a lock that uv wrote gives what uv exports from it, for each list and machine', async () => {
  const box = sandbox();
  const offer = (name: string, version: string, ...requires: string[]) =>
    buildWheel(box.folder('wheels'), { name, version, requires });
  offer(
    'trainer',
    '1.0',
    'engine',
    'helper; extra == "fast"',
    'checker; extra == "slow"',
    'backport; python_version < "3.11"',
  );
  offer('engine', '1.0');
  offer('engine', '2.0', 'kernels; platform_machine == "x86_64"');
  for (const name of ['helper', 'checker', 'backport', 'kernels', 'shared']) offer(name, '1.0');
  offer('shared', '2.0');
  box.write('work/pyproject.toml', PROJECT);
  const [program, python] = [await testUv(), await basePython()];
  const uv = async (...args: string[]) => {
    const { code, stdout, stderr } = await box.run(program, [...args, '--offline', '--python', python]);
    expect(code, stderr).toBe(0);
    return stdout;
  };
  await uv('lock', '--no-index', '--find-links', box.folder('wheels'));
  const pins = async (file: string, target) =>
    (await openProjectFile(file))
      .read(target)
      .requirements.map(({ text }) => text)
      .sort();

  const choices = { '': [], npu: ['--extra=npu'], 'gpu,dev': ['--extra=gpu', '--group=dev'] };
  for (const [lists, flags] of Object.entries(choices)) {
    const exported = box.write('exported.txt', await uv('export', '--frozen', '--no-default-groups', ...flags));
    for (const target of [
      { python: '3.10.4', arch: 'aarch64' },
      { python: '3.12.1', arch: 'x86_64' },
    ]) {
      const ours = await pins(join(box.work, `uv.lock[${lists}]`), target);
      expect(ours).toContain('helper==1.0');
      expect(ours, `[${lists}] on ${target.arch}`).toEqual(await pins(exported, target));
    }
  }
});
