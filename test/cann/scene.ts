import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { writeInstallers } from '../support/cann.ts';
import { type HostOptions, privateHost, readJournal } from '../support/cann-host.ts';
import { type Environment, type Sandbox, sandbox } from '../support/cli.ts';
import { type MirrorOptions, serveFolder } from '../support/mirror.ts';

/** A host with no CANN, and a folder of simulated installers (9.1.0 for 910b unless told otherwise). */
export function installScene(installers: Parameters<typeof writeInstallers>[1] = {}, hostOptions: HostOptions = {}) {
  const box = sandbox();
  const host = privateHost(box, hostOptions);
  const folder = box.folder('mirror');
  const journal = join(box.work, 'journal');
  const publish = (options: typeof installers = {}, into = folder) => writeInstallers(into, { journal, ...options });
  const usual = {
    'cann-version': installers.version ?? '9.1.0',
    chip: installers.chip ?? '910b',
    'cann-mirror': folder,
  };
  const inputs = (changes: Record<string, string | undefined> = {}) =>
    Object.fromEntries(Object.entries({ ...usual, ...changes }).filter(([, value]) => value !== undefined));
  const start = (changes?: Record<string, string | undefined>, env: Environment = {}) => {
    const flags = Object.entries(inputs(changes)).map(([name, value]) => `--${name}=${value}`);
    return box.startCli(['setup-cann', ...flags], { wrapper: host.wrapper, env: { ...host.env, ...env } });
  };
  return {
    box,
    host,
    folder,
    files: publish(installers),
    publish,
    inputs,
    start,
    setUp: (...args: Parameters<typeof start>) => start(...args).finished,
    journal: () => readJournal(journal),
    events: () => readJournal(journal).map(({ event }) => event),
    async serve(options?: MirrorOptions, served = folder) {
      const mirror = await serveFolder(served, options);
      onTestFinished(mirror.close);
      return mirror;
    },
  };
}

/** The environment of a shell that starts with `env` and then sources the files. */
export async function sourced(box: Sandbox, files: string[], env: Environment = {}) {
  const script = `${files.map((file) => `. ${file}`).join('; ')}; env -0`;
  const { stdout } = await box.run('bash', ['-c', script], { env });
  const variables = stdout.split('\0').map((setting) => /^([^=]+)=(.*)$/s.exec(setting)?.slice(1) ?? ['_', '']);
  return Object.fromEntries(variables.filter(([name]) => !['_', 'SHLVL'].includes(name))) as Record<string, string>;
}
