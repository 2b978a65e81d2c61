import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { COMMANDS } from '../../src/commands/index.ts';
import { findProgram } from '../../src/system/files.ts';
import { mustRun, REPOSITORY, sandbox } from '../support/cli.ts';

const read = (path: string) => readFileSync(join(REPOSITORY, path), 'utf8');
const inFolder = (folder: string, ending: string) =>
  readdirSync(join(REPOSITORY, folder))
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));

const PAGES = [...inFolder('.', '.md'), ...inFolder('docs', '.md'), ...inFolder('workflows-examples', '.md')];
const snippets = PAGES.flatMap((page) =>
  [...read(page).matchAll(/^```ya?ml\n([\s\S]*?)^```/gm)].map(([, text], index) => ({
    name: `${page} ${index + 1}`,
    text,
  })),
);
const sources = [...inFolder('workflows-examples', '.yml').map((name) => ({ name, text: read(name) })), ...snippets];
const isWorkflow = ({ text }) => /\b(uses|run|runs-on|container|env):/.test(text);
const workflows = sources.filter(isWorkflow).map(({ name, text }) => ({ name, text: asWholeWorkflow(text) }));
const stackFiles = sources.filter((source) => !isWorkflow(source));

/** A snippet may be a list of steps, a job's body, or jobs. */
function asWholeWorkflow(text: string) {
  const part = parse(text);
  if (part.on) return text;
  const job = { 'runs-on': 'ascend', strategy: { matrix: '${{ fromJSON(vars.MATRIX) }}' }, steps: [{ run: 'true' }] };
  const isJobs = Object.values(part).every((value) => value?.steps);
  const jobs = part.jobs ?? (isJobs ? part : { job: { ...job, ...(Array.isArray(part) ? { steps: part } : part) } });
  return stringify({ on: 'push', permissions: {}, jobs }, { lineWidth: 0 });
}

describe.each(workflows)('$name', ({ text }) => {
  test('uses only actions, inputs, values and outputs that exist', async () => {
    const jobs = Object.values(parse(text).jobs);
    expect(jobs.length).toBeGreaterThan(0);
    for (const job of jobs) {
      for (const step of job.steps.filter(({ uses }) => uses?.startsWith('ascend/'))) {
        const [, folder = '', name = 'setup-cann'] = /^ascend\/setup-cann(\/actions\/([\w-]+))?@v1$/.exec(step.uses);
        const manifest = parse(read(join('.', folder, 'action.yml')));
        const { inputs } = await COMMANDS.get(name)();
        for (const [input, value] of Object.entries(step.with ?? {})) {
          expect(Object.keys(manifest.inputs), step.uses).toContain(input);
          if (input.endsWith('-version')) expect(value, `${input} needs quotes`).toBeTypeOf('string');
          // A path on the reader's runner does not exist here.
          if (input !== 'baseline' && !/^\/|\$\{\{/.test(value)) {
            expect(() => inputs[input]?.parse(String(value), REPOSITORY), `${input}: ${value}`).not.toThrow();
          }
        }
        for (const [, output] of JSON.stringify(job).matchAll(
          new RegExp(`steps\\.${step.id}\\.outputs\\.([\\w-]+)`, 'g'),
        )) {
          expect(Object.keys(manifest.outputs), step.uses).toContain(output);
        }
      }
    }
  });
});

// Docker gives a container no card without options. Kubernetes' hook refuses a volume of the host, or only copies it.
test.each(workflows.filter(({ name }) => /\.yml$|migrating/.test(name)))(
  '$name works under Docker and in a pod',
  ({ text }) => {
    const jobs = Object.values(parse(text).jobs).filter((job) => job.container && !/^ubuntu-/.test(job['runs-on']));
    expect(jobs.filter(({ container }) => !container.options || container.volumes)).toEqual([]);
  },
);

test.each(stackFiles)('$name is a stack file that gives legs', async ({ text }) => {
  const box = sandbox();
  box.write('work/ascend-stack.yml', text);
  const { outputs, stderr } = await box.cli(['matrix']);
  expect(outputs.matrix?.include.length, stderr).toBeGreaterThan(0);
});

test.for([
  ['actionlint', []],
  ['zizmor', ['--offline', '--quiet', '.github/workflows']],
])('every example and snippet passes %s', async ([linter, args], { skip }) => {
  skip(!findProgram(linter));
  const box = sandbox();
  await mustRun('git', ['init', '-q', box.work]);
  for (const { name, text } of workflows) box.write(`work/.github/workflows/${name.replace(/\W+/g, '-')}.yml`, text);
  for (const config of ['.github/actionlint.yaml', '.github/zizmor.yml'])
    cpSync(join(REPOSITORY, config), join(box.work, config));
  const { code, output } = await box.run(linter, args);
  expect(code, output).toBe(0);
});

test('each migration takes the lines that its page and the README say', () => {
  const page = read('docs/migrating.md');
  const stated = [...page.matchAll(/^\| \[.*\| (\d+) \|$/gm)].map(([, count]) => Number(count));
  const counted = snippets
    .filter(({ name }) => name.startsWith('docs/migrating.md'))
    .map(({ text }) => text.trim().split('\n').length);
  expect(counted).toEqual(stated);
  expect(counted).toHaveLength(6);
  expect(read('README.md')).toContain(`[${Math.min(...counted)} to ${Math.max(...counted)}]`);
});

test.each(PAGES)('%s links only to files that exist', (page) => {
  const links = [...read(page).matchAll(/\]\((?!\w+:|#)([^)#]+)/g)].map(([, link]) => link);
  expect(links.filter((link) => !existsSync(join(REPOSITORY, page, '..', link)))).toEqual([]);
});
