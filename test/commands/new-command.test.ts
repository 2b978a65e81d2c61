import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mustRun, REPOSITORY, sandbox } from '../support/cli.ts';

test("CONTRIBUTING's new command takes one file and one registry line", async () => {
  const box = sandbox();
  const copy = box.folder('copy');
  for (const name of ['src', 'scripts', 'package.json'])
    cpSync(join(REPOSITORY, name), join(copy, name), { recursive: true });
  symlinkSync(join(REPOSITORY, 'node_modules'), join(copy, 'node_modules'));
  const read = (path) => readFileSync(join(copy, path), 'utf8');
  const page = readFileSync(join(REPOSITORY, 'CONTRIBUTING.md'), 'utf8');
  const [file, line] = [...page.matchAll(/```ts\n(.*?)```/gs)].map(([, code]) => code);
  box.write('copy/src/commands/greet.ts', file);
  box.write('copy/src/commands/index.ts', read('src/commands/index.ts').replace(']);', `${line}$&`));
  await mustRun(join(copy, 'node_modules/.bin/tsx'), ['scripts/build.ts'], { cwd: copy });

  for (const generated of ['actions/greet/action.yml', 'docs/reference.md'])
    expect(read(generated)).toContain('Whom to greet.');
  const cli = async (...args) =>
    (await box.run(process.execPath, [join(copy, 'dist/cli.mjs'), 'greet', ...args])).stdout;
  expect(await cli('--who', 'Ascend')).toContain('greeting: Hello, Ascend.');
  expect(await cli('--help')).toContain('ascend-ci greet --who Ascend');
});
