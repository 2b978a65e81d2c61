import { chmodSync, chownSync, existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { PACKAGES } from '../support/cann.ts';
import { canInstallCann, canPlayHosts, canPlayUser, ORDINARY_USER } from '../support/cann-host.ts';
import { isAlive, waitFor } from '../support/cli.ts';
import { installScene } from './scene.ts';
import { expectHostRecord, expectWhole, HOST_RECORD, RECORD_FILE } from './shared-host.ts';

describe.skipIf(!canInstallCann)('on a shared host', () => {
  test('4 concurrent installs make one download, and the rest say for whom they wait', async () => {
    const { box, publish, serve, start, events, files } = installScene();
    const gate = join(box.root, 'gate');
    publish({ toolkit: { gate } });
    const mirror = await serve();
    const jobs = Array.from({ length: 4 }, (_, index) =>
      start(
        { 'cann-mirror': mirror.url },
        {
          GITHUB_REPOSITORY: 'acme/train',
          GITHUB_RUN_ID: '7',
          GITHUB_JOB: `leg${index}`,
          RUNNER_TEMP: box.folder(`temp${index}`),
        },
      ),
    );
    const waiting = () =>
      jobs.filter(({ output }) => /Waiting for the install of CANN 9.1.0 for 910b, held by/.test(output()));
    await waitFor('three waiting jobs', () => waiting().length === 3);
    const installing = jobs.findIndex((job) => !waiting().includes(job));
    expect(waiting().some(({ output }) => output().includes(`held by job leg${installing} of acme/train`))).toBe(true);
    writeFileSync(gate, '');

    const outputs = (await Promise.all(jobs.map(({ finished }) => finished))).map((result) => result.outputs);
    expect(outputs.map(({ origin }) => origin).sort()).toEqual(['installed', ...Array(3).fill('store')]);
    expect(mirror.downloads()).toHaveLength(3);
    expect(mirror.bytesSent()).toBe(PACKAGES.reduce((sum, name) => sum + statSync(files[name]).size, 0));
    expect(events().filter((event) => event.startsWith('start'))).toHaveLength(3);
    expectWhole(outputs[0]['cann-home']);
  });

  test('a job that is killed leaves no installer running and no tree to adopt, and the next one installs', async () => {
    const { box, publish, start, setUp, journal } = installScene({ ops: { gate: '/never' } });
    if (canPlayHosts) box.write(RECORD_FILE, HOST_RECORD);
    const victim = start();
    const { pid } = await waitFor('the operators installer', () =>
      journal().find(({ event }) => event === 'start ops'),
    );
    victim.child.kill('SIGKILL');
    await waitFor('the installer to end', () => !isAlive(pid));
    const prefix = join(box.store, 'cann', readdirSync(join(box.store, 'cann'))[0]);
    const { code } = await setUp({ install: 'never', 'cann-root': prefix }, { ASCEND_HOME_PATH: join(prefix, 'cann') });
    expect([existsSync(join(prefix, 'cann/set_env.sh')), code]).toEqual([true, 1]);

    publish();
    const { outputs, stderr } = await setUp();
    expect(outputs.origin, stderr).toBe('installed');
    expectWhole(outputs['cann-home']);
    if (canPlayHosts) expectHostRecord(box.root);
  });

  test.skipIf(!canPlayHosts)(
    "root's store is /opt/ascend-ci whatever the umask and USER, and the host's record is as it was",
    async () => {
      const { box, setUp } = installScene({}, { prepare: ['umask 077'] });
      const toolCache = box.folder('_tool');
      chownSync(toolCache, ORDINARY_USER, ORDINARY_USER);
      const record = box.write(RECORD_FILE, HOST_RECORD);
      chmodSync(record, 0o444);
      const before = statSync(record);
      const { outputs } = await setUp({}, { ASCEND_CI_STORE: undefined, RUNNER_TOOL_CACHE: toolCache, USER: 'runner' });
      expect(outputs['cann-home']).toMatch(/^\/opt\/ascend-ci\/cann\//);
      expectHostRecord(box.root);
      expect(statSync(record)).toMatchObject({ mode: before.mode, mtimeMs: before.mtimeMs });
    },
  );

  test.skipIf(!canPlayUser)(
    'an ordinary user installs below a private folder, with their HOME untouched, and can prune the tree',
    async () => {
      const { box, host, setUp } = installScene({}, { asUser: true });
      chmodSync(box.home, 0o700);
      const env = { ASCEND_CI_STORE: undefined, USER: 'root' };
      const { outputs, stderr } = await setUp({}, env);
      expect(outputs['cann-home'], stderr).toContain(join(box.home, '.cache/ascend-ci/store/cann/'));
      expectWhole(outputs['cann-home']);
      expect(statSync(outputs['cann-home']).uid).toBe(ORDINARY_USER);
      expect([readdirSync(box.home), readdirSync(join(box.root, 'host/etc/Ascend'))]).toEqual([['.cache'], []]);

      expect((await box.cli(['prune'], { ...host, env })).outputs.removed).toEqual([dirname(outputs['cann-home'])]);
      expect(existsSync(outputs['cann-home'])).toBe(false);
      expect((await setUp({ store: '/opt/ascend-ci' })).outputs.error.message).toContain('cannot be written');
    },
  );
});
