import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mustRun, REPOSITORY, sandbox } from '../support/cli.ts';

test('the major tag follows only the newest release on the main branch', async () => {
  const box = sandbox();
  const git = (...args) =>
    mustRun('git', ['-c', 'user.name=test', '-c', 'user.email=test@localhost', ...args], { cwd: box.work });
  const release = async (tag, version = tag.slice(1)) => {
    box.write('work/package.json', JSON.stringify({ version }));
    await git('add', '.');
    await git('commit', '--allow-empty', '-m', tag);
    await git('tag', tag);
    return box.run(join(REPOSITORY, 'scripts/major-tag.sh'), [tag, 'main']);
  };
  await git('init', '-b', 'main');

  expect(await release('v1.9.0')).toMatchObject({ code: 0, stdout: 'major=v1\n' });
  expect(await release('v1.10.0')).toMatchObject({ code: 0, stdout: 'major=v1\n' });
  expect(await release('v1.9.1')).toMatchObject({ code: 0, stdout: '' });
  expect(await release('v1.11.0', '1.10.0')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('does not match'),
  });
  await git('checkout', '-b', 'side');
  expect(await release('v1.12.0')).toMatchObject({ code: 1, stderr: expect.stringContaining('not on main') });
});
