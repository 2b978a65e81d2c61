import { chmodSync, chownSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { WorkflowJob } from '../support/action.ts';
import { canInstallCann, canPlayHosts, ORDINARY_USER } from '../support/cann-host.ts';
import { waitFor } from '../support/cli.ts';
import { installScene } from './scene.ts';
import { expectHostRecord, expectWhole, HOST_RECORD, RECORD_FILE } from './shared-host.ts';

describe.skipIf(!canInstallCann)('jobs side by side', () => {
  test('two chips install at once, from one download of the toolkit', async () => {
    const { box, publish, serve, start } = installScene();
    const gate = join(box.root, 'gate');
    publish({ chip: 'a3', toolkit: { gate } });
    if (canPlayHosts) box.write(RECORD_FILE, HOST_RECORD);
    const mirror = await serve();
    const jobs = ['910b', 'a3'].map((chip) =>
      start({ chip, 'cann-mirror': mirror.url }, { RUNNER_TEMP: box.folder(chip) }),
    );
    await waitFor("both chips' downloads", () => mirror.downloads('-ops').length === 2);
    writeFileSync(gate, '');
    for (const { finished } of jobs) expectWhole((await finished).outputs['cann-home']);
    expect(mirror.downloads('toolkit')).toHaveLength(1);
    if (canPlayHosts) expectHostRecord(box.root);
  });
});

describe.skipIf(!canInstallCann)('a job that is killed', () => {
  test('at any of 20 seeded points is followed by a good install', async () => {
    const { box, serve, start, setUp, events } = installScene({ installSeconds: 0.1 });
    const mirror = await serve({ bytesPerSecond: 600_000 });
    if (canPlayHosts) box.write(RECORD_FILE, HOST_RECORD);
    // Counted from things that happen, so that the points cover every phase on a machine of any speed.
    const milestones = [
      'HEAD',
      'GET',
      'start toolkit',
      'end toolkit',
      'start ops',
      'end ops',
      'start nnal',
      'end nnal',
    ];
    const delays = fc.sample(fc.noBias(fc.integer({ min: 0, max: 100 })), { seed: 20, numRuns: 20 });
    let killed = 0;

    for (const [index, delay] of delays.entries()) {
      const inputs = { 'cann-mirror': mirror.url, store: join(box.root, `store${index}`) };
      const milestone = milestones[index % milestones.length];
      const [requestsBefore, eventsBefore] = [mirror.requests.length, events().length];
      const victim = start(inputs);
      const happened = () => [
        ...mirror.requests.slice(requestsBefore).map(({ method }) => method),
        ...events().slice(eventsBefore),
      ];
      while (!happened().includes(milestone) && victim.child.exitCode === null) await sleep(5);
      await sleep(milestone === 'end nnal' ? delay / 10 : delay);
      victim.child.kill('SIGKILL');
      if ((await victim.finished).signal === 'SIGKILL') killed++;

      const { code, outputs, stderr } = await setUp(inputs);
      expect(code, `${delay} ms after ${milestone}:\n${stderr}`).toBe(0);
      expectWhole(outputs['cann-home']);
      if (canPlayHosts) expectHostRecord(box.root);
    }
    expect(killed).toBeGreaterThanOrEqual(17);
  });

  test.each(['SIGKILL', 'SIGINT'])('by %s in a download leaves the rest to the next', async (signal) => {
    const { box, serve, start, setUp, files } = installScene();
    const mirror = await serve({
      mishap: (file, nth) => (file.includes('toolkit') && nth === 1 ? { after: 50_000, ending: 'stall' } : {}),
    });
    const victim = start({ 'cann-mirror': mirror.url });
    const downloads = join(box.store, 'downloads');
    const stored = () => readdirSync(downloads, { recursive: true }).find((path) => path.endsWith('.run'));
    await waitFor(
      'the first bytes',
      () => existsSync(downloads) && stored() && statSync(join(downloads, stored())).size === 50_000,
    );
    victim.child.kill(signal);
    expect((await victim.finished).outputs.error?.cause).toBe(signal === 'SIGINT' ? 'cancelled' : undefined);
    expect((await setUp({ 'cann-mirror': mirror.url })).outputs.origin).toBe('installed');
    expect(mirror.bytesSent('toolkit')).toBe(statSync(files.toolkit).size);
  });
});

describe.skipIf(!canPlayHosts)('as root', () => {
  test('a host that had no record has none afterwards, even if the install fails', async () => {
    const { box, setUp } = installScene({ nnal: { fault: 'fails-midway' } });
    expect((await setUp()).code).toBe(1);
    expect(readdirSync(join(box.root, 'host/etc/Ascend'))).toEqual([]);
  });

  test("the post step restores the record of a killed step, but not over the operator's newer one", async () => {
    const { box, host, inputs, journal } = installScene({ toolkit: { gate: '/never' } });
    for (const [run, newer] of [undefined, HOST_RECORD].entries()) {
      box.write(RECORD_FILE, newer ? 'Install_Path=/older\n' : HOST_RECORD);
      const job = new WorkflowJob(box);
      const step = job.start('setup-cann', inputs(), host);
      await waitFor(
        'the record to be overwritten',
        () =>
          existsSync(join(box.root, RECORD_FILE)) &&
          journal().filter(({ event }) => event === 'start toolkit').length > run &&
          readFileSync(join(box.root, RECORD_FILE), 'utf8').includes(box.store),
      );
      step.child.kill('SIGKILL');
      await step.finished;
      if (newer) box.write(RECORD_FILE, newer);
      await job.end();
      expectHostRecord(box.root);
    }
  });

  test.each([
    ['is private, like /root', (folder: string) => chmodSync(folder, 0o700), 'has mode 700'],
    [
      "is the runner's, like a tool cache",
      (folder: string) => chownSync(folder, ORDINARY_USER, 0),
      `belongs to user ${ORDINARY_USER}`,
    ],
  ])('a store below a folder that %s is refused at once, as the installer would later', async (_, spoil, message) => {
    const { box, host, files, setUp, events } = installScene();
    spoil(box.folder('above'));
    expect((await setUp({ store: join(box.root, 'above/store') })).outputs.error.message).toContain(message);
    expect(events()).toEqual([]);
    const direct = await box.run(
      'bash',
      [files.toolkit, '--full', '--quiet', `--install-path=${box.root}/above/store`],
      { ...host, env: { USER: 'root' } },
    );
    expect(direct.output).toContain('permission is invalid');
    expect(readFileSync(join(box.root, RECORD_FILE), 'utf8')).toContain('above/store');
  });
});
