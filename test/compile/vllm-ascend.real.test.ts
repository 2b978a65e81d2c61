import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { WorkflowJob } from '../support/action.ts';
import { simulateCann } from '../support/cann.ts';
import { serveFolder } from '../support/mirror.ts';
import { replayingSmi, smiTable } from '../support/npu-smi.ts';
import { emptyVenv, uvInstall, versionsIn } from '../support/python.ts';
import { buildWheel } from '../support/wheels.ts';
import { standInTorch } from '../support/wheels-torch.ts';
import { commitAll, copyStandIn, git, PLUGIN_URL, useRunners, VLLM_URL, writeFiles } from './world.ts';

const newRunner = useRunners();
const RELEASE = ['build-vllm-ascend', '--vllm-ascend-version', '0.18.0'];

/** A wheel as the index or an image has it. A Python module stands for its extension. */
function prebuilt(deviceType: string, extension = '') {
  return {
    name: 'vllm-ascend',
    version: '0.18.0',
    requires: ['torch==2.9.0', 'triton-ascend==3.2.0'],
    entryPoints: '[vllm.platform_plugins]\nascend = vllm_ascend:register\n',
    files: {
      'vllm_ascend/__init__.py': '',
      'vllm_ascend/_build_info.py': `__device_type__ = "${deviceType}"\n`,
      'vllm_ascend/vllm_ascend_C.py': extension,
      'vllm_ascend/_cann_ops_custom/vendors/built-for': 'published',
    },
  };
}

async function runnerWithRelease(options?: { withVllm: boolean }) {
  const runner = await newRunner(options);
  await runner.publishSource(copyStandIn('vllm-ascend', runner.box.folder('plugin')), 'vllm-ascend', '0.18.0');
  return runner;
}

describe('a release', () => {
  it('is compiled for an A3 after vLLM, with triton mended, and a second run does nothing', async () => {
    const { box, venv, index, pass, journal, evaluate, publishSource } = await runnerWithRelease({ withVllm: false });
    const ovis = { 'vllm/transformers_utils/configs/ovis.py': 'AutoConfig.register("aimv2", AIMv2Config)\n' };
    await publishSource(copyStandIn('vllm', box.folder('vllm'), ovis), 'vllm', '0.18.0');
    buildWheel(index, prebuilt('A2'));
    // Mounted without a card. Upstream's setup.py would stop at it.
    box.write('bin/npu-smi', '#!/bin/sh\nexit 1\n');

    const first = await pass([...RELEASE, '--chip', 'a3'], { env: { SOC_VERSION: '910c' } });
    expect(first.outputs).toMatchObject({
      'soc-version': 'ascend910_9391',
      'vllm-version': '0.18.0',
      'cache-hit': false,
    });
    expect(first.stderr).toMatch(/Job limit: \d+\. The job has [\d.]+ CPUs .* of memory/);
    const versions = await versionsIn(venv.python);
    expect(versions).toMatchObject({
      vllm: '0.18.0+empty',
      'vllm-ascend': '0.18.0',
      transformers: '4.53.3',
      torch: '2.9.0+cpu',
    });
    expect(versions).not.toHaveProperty('triton');
    expect(await evaluate('triton', 'triton.BACKEND')).toBe('ascend');

    rmSync(index, { recursive: true });
    const second = await pass([...RELEASE, '--chip', 'a3', '--index-url', 'none']);
    expect(second.outputs).toMatchObject({ 'cache-hit': true, wheel: first.outputs.wheel });
    expect(second.stderr).not.toMatch(/Installing|Removed/);
    expect(journal()).toEqual(['build ascend910_9391']);
    expect(existsSync(join(box.home, '.gitconfig'))).toBe(false);
  });

  it('comes as the published wheel on an A2, with the torch stack if there is none', async () => {
    const { box, index, pass, builds } = await runnerWithRelease();
    buildWheel(index, prebuilt('A2'));
    const venv = await emptyVenv(join(box.root, 'without-torch'), { pip: true });
    await uvInstall(venv, buildWheel(box.folder('wheels'), { name: 'vllm', version: '0.18.0+empty' }));
    await pass([...RELEASE, '--venv', venv.folder]);
    expect(await versionsIn(venv.python)).toMatchObject({ 'vllm-ascend': '0.18.0', 'torch-npu': '2.9.0' });
    expect(builds()).toBe(0);
  });

  it("leaves verl's transformers on a second run, and follows constraints that name it", async () => {
    const { box, venv, newVenv, index, pass } = await runnerWithRelease();
    buildWheel(index, { ...prebuilt('A2'), requires: ['transformers==4.57.6'] });
    buildWheel(index, { name: 'transformers', version: '5.3.0' });
    await pass(RELEASE);
    await uvInstall(venv, '--no-index', '--find-links', index, 'transformers==5.3.0');
    expect((await pass(RELEASE)).stderr).not.toContain('Installing');

    const other = await newVenv('other');
    await pass([...RELEASE, '--venv', other.folder, '--constraints', box.write('pins.txt', 'transformers==5.3.0')]);
    for (const { python } of [venv, other]) expect((await versionsIn(python)).transformers).toBe('5.3.0');
  });

  it("builds arctic-inference against the job's torch, once for all jobs", async () => {
    const { box, venv, newVenv, index, pass, publishSource, evaluate, builds } = await runnerWithRelease();
    buildWheel(index, { ...prebuilt('A2'), requires: ['arctic-inference==0.1.1'] });
    // As upstream's. The index has no such torch, so an isolated build would fail.
    const arctic = writeFiles(box.folder('arctic'), {
      'pyproject.toml':
        '[build-system]\nrequires = ["setuptools", "torch == 2.7.0"]\nbuild-backend = "setuptools.build_meta"\n',
      'setup.py': `import os, setuptools, torch
print("build arctic", file=open(os.environ["STAND_IN_JOURNAL"], "a"))
print(f"TORCH = '{torch.__version__}'", file=open("arctic.py", "w"))
setuptools.setup(name="arctic-inference", version="0.1.1", py_modules=["arctic"], install_requires=["einops"])`,
    });
    await publishSource(arctic, 'arctic-inference', '0.1.1');
    const other = await newVenv('other');
    for (const { folder, python } of [venv, other]) {
      await pass([...RELEASE, '--venv', folder]);
      expect(await evaluate('arctic, einops', 'arctic.TORCH', python)).toBe('2.9.0+cpu');
    }
    expect(builds()).toBe(1);
    expect((await pass(RELEASE)).stderr).not.toMatch(/arctic|Installing/);
  });

  it("keeps vLLM's requirements working when the plugin moves what they depend on", async () => {
    const { box, venv, index, pass } = await runnerWithRelease({ withVllm: false });
    buildWheel(index, { ...prebuilt('A2'), requires: ['fastapi<0.124'] });
    for (const version of ['0.123', '0.140']) buildWheel(index, { name: 'fastapi', version });
    buildWheel(index, { name: 'metrics', version: '7.0', requires: ['fastapi'] });
    buildWheel(index, { name: 'metrics', version: '8.0', requires: ['fastapi>=0.140'] });
    const vllm = buildWheel(box.folder('wheels'), { name: 'vllm', version: '0.18.0+empty', requires: ['metrics'] });
    await uvInstall(venv, '--no-index', '--find-links', index, vllm);
    await pass(RELEASE);
    expect(await versionsIn(venv.python)).toMatchObject({ fastapi: '0.123', metrics: '7.0' });
  });

  it('keeps the stub libraries from later steps when the torch that it installs has the old C++ ABI', async () => {
    const { box, index } = await runnerWithRelease();
    buildWheel(
      index,
      prebuilt(
        'A2',
        'import os\nassert "devlib" in os.environ["LD_LIBRARY_PATH"] and "cxx_abi_0" in os.environ["ATB_HOME_PATH"]',
      ),
    );
    const torch = standInTorch('2.9.0+cpu');
    buildWheel(index, {
      ...torch,
      files: { 'torch/__init__.py': torch.files['torch/__init__.py'].replace('ABI = True', 'ABI = False') },
    });
    const venv = await emptyVenv(join(box.root, 'without-torch'), { pip: true });
    await uvInstall(venv, buildWheel(box.folder('wheels'), { name: 'vllm', version: '0.18.0+empty' }));
    const job = new WorkflowJob(box);
    await job.step('setup-cann');
    const { code, output } = await job.step('build-vllm-ascend', {
      'vllm-ascend-version': '0.18.0',
      venv: venv.folder,
      installer: 'pip',
    });
    expect(code, output).toBe(0);
    expect(output).not.toContain('will be compiled');
    expect(job.env.LD_LIBRARY_PATH).toContain('cxx_abi_0');
    expect(job.env.LD_LIBRARY_PATH).not.toContain('devlib');
  });

  it('is not compiled because the index could not be read', async () => {
    const { box, builds } = await runnerWithRelease();
    const server = await serveFolder(box.work, {
      intercept: (request, response) => response.writeHead(Number(request.url.split('/')[1])).end(),
    });
    onTestFinished(server.close);
    for (const index of [`${server.url}/503`, `${server.url}/401`, 'http://127.0.0.1:1']) {
      const { outputs } = await box.cli([...RELEASE, '--index-url', index], { env: { PIP_RETRIES: '0' } });
      expect(outputs.error, index).toMatchObject({
        cause: expect.stringMatching(/^index-/),
        message: expect.stringContaining('vllm-ascend==0.18.0'),
      });
    }
    expect(builds()).toBe(0);
  });

  it('is installed although the cache service never answers', async () => {
    const { box, index } = await runnerWithRelease();
    buildWheel(index, prebuilt('A2'));
    let calls = 0;
    // Only the first call hangs, to keep the test short.
    const service = await serveFolder(box.work, {
      intercept: (_, response) => calls++ === 0 || response.writeHead(400).end(),
    });
    onTestFinished(service.close);
    const job = new WorkflowJob(box, { ACTIONS_CACHE_URL: `${service.url}/`, ACTIONS_RUNTIME_TOKEN: 'token' });
    const inputs = { 'vllm-ascend-version': '0.18.0', 'remote-cache': 'true', 'timeout-minutes': '3' };
    const { code, output } = await job.step('build-vllm-ascend', inputs);
    expect(code, output).toBe(0);
    expect(output).toContain('The cache service gave no answer');
  });

  it('takes kernels back along with transformers, which would import the newer one and fail', async () => {
    const { venv, index, pass } = await runnerWithRelease();
    for (const version of ['0.12.3', '0.19.3']) buildWheel(index, { name: 'kernels', version });
    buildWheel(index, { name: 'transformers', version: '5.27.1', requires: ['kernels>=0.19'] });
    buildWheel(index, { name: 'transformers', version: '5.5.4', requires: ['kernels<0.13,>=0.12.0; extra == "all"'] });
    await uvInstall(venv, '--no-index', '-f', index, 'transformers');
    buildWheel(index, { ...prebuilt('A2'), requires: ['transformers==5.5.4'] });
    await pass(RELEASE);
    expect(await versionsIn(venv.python)).toMatchObject({ transformers: '5.5.4', kernels: '0.12.3' });
  });

  it("names Huawei's index when no other has its triton-ascend, and keeps the one that is there", async () => {
    const { box, venv, index } = await runnerWithRelease();
    await uvInstall(venv, '--no-index', '-f', index, 'triton-ascend');
    buildWheel(index, { ...prebuilt('A2'), requires: ['triton-ascend==3.2.2'] });
    expect((await box.cli(RELEASE)).outputs.error).toMatchObject({
      cause: 'wheel-not-found',
      message: expect.stringContaining('triton-ascend==3.2.2'),
      fix: expect.stringContaining('ascend-index-url'),
    });
    expect((await versionsIn(venv.python))['triton-ascend']).toBe('3.2.0');
  });

  it('is compiled when the published wheel does not load', async () => {
    const { index, pass, builds } = await runnerWithRelease();
    buildWheel(index, prebuilt('A2', 'raise ImportError("undefined symbol: aclnnAdd")'));
    expect((await pass(RELEASE)).stderr).toMatch(/will be compiled.*undefined symbol: aclnnAdd/);
    expect(builds()).toBe(1);
  });

  it('is left alone in an image that has it, unless that is for another chip; a 310P gets no triton', async () => {
    const { box, venv, index, pass, builds } = await runnerWithRelease();
    buildWheel(box.folder('image'), prebuilt('A3'));
    await uvInstall(venv, '--no-index', '-f', box.folder('image'), '-f', index, 'vllm-ascend', 'triton');
    expect((await pass([...RELEASE, '--chip', 'a3'])).stderr).toContain('vllm-ascend 0.18.0 is already installed.');
    expect(builds()).toBe(0);

    expect((await pass([...RELEASE, '--soc-version', 'Ascend310P3'])).stderr).toContain(
      'built for A3, not for ascend310p3',
    );
    expect(builds()).toBe(1);
    expect(Object.keys(await versionsIn(venv.python)).filter((name) => name.startsWith('triton'))).toEqual([]);
  });

  it('comes from its tag when the source distribution lacks the submodule', async () => {
    const { box, pass, publishSource, repository, journal } = await newRunner();
    const catlass = await commitAll(
      writeFiles(repository('gitcode.com/cann/catlass.git'), { 'include/gemm.h': 'pinned' }),
    );
    await commitAll(writeFiles(repository('gitcode.com/cann/catlass.git'), { 'include/gemm.h': 'newer' }));
    const files = {
      '.gitmodules': '[submodule "catlass"]\n\tpath = csrc/catlass\n\turl = https://gitcode.com/cann/catlass.git\n',
      'csrc/stages.sh': 'echo "catlass $(cat catlass/include/gemm.h)" >>"$STAND_IN_JOURNAL"\n',
    };
    await publishSource(copyStandIn('vllm-ascend', box.folder('sdist'), files), 'vllm-ascend', '0.18.0');
    const upstream = copyStandIn('vllm-ascend', repository(PLUGIN_URL), files);
    await commitAll(upstream);
    box.folder(`git/${PLUGIN_URL}/csrc/catlass`);
    await git(upstream, 'update-index', '--add', '--cacheinfo', `160000,${catlass},csrc/catlass`);
    await commitAll(upstream, 'v0.18.0');
    await pass([...RELEASE, '--from-source']);

    // A pull request's checkout has not fetched it either.
    await pass(['build-vllm-ascend', '--source-dir', upstream]);
    expect(journal().filter((line) => line.startsWith('catlass'))).toEqual(['catlass pinned', 'catlass pinned']);
    expect(existsSync(join(upstream, 'csrc/catlass/include'))).toBe(false);
  });
});

describe('git refs', () => {
  it('give vLLM by an abbreviated commit and the plugin by a branch, with the versions that their tags imply', async () => {
    const { venv, pass, repository, builds } = await newRunner({ withVllm: false });
    const vllm = await commitAll(copyStandIn('vllm', repository(VLLM_URL)), 'v0.18.0');
    await commitAll(repository(VLLM_URL));
    const plugin = copyStandIn('vllm-ascend', repository(PLUGIN_URL));
    await commitAll(plugin, 'v0.18.0rc1');
    const head = await commitAll(plugin);
    await git(plugin, 'branch', 'releases/v0.18.0');
    const args = ['build-vllm-ascend', '--vllm-ascend-version', 'releases/v0.18.0', '--vllm-version', vllm.slice(0, 7)];

    await pass(args);
    expect(await versionsIn(venv.python)).toMatchObject({
      vllm: '0.18.0+empty',
      'vllm-ascend': `0.18.0rc2.dev1+g${head.slice(0, 9)}`,
    });
    const second = await pass(args);
    expect(second.stderr).not.toMatch(/Fetch|Installing/);
    expect(builds()).toBe(1);
  });
});

describe('a checkout', () => {
  it('recompiles for a native edit only, and always installs its own Python', async () => {
    const { box, pass, builds, evaluate, venv } = await newRunner();
    const checkout = copyStandIn('vllm-ascend', box.folder('checkout'), { 'vllm_ascend/retired.py': '' });
    await commitAll(checkout, 'v0.18.0');
    const args = ['build-vllm-ascend', '--source-dir', checkout];
    const first = await pass(args);
    expect(await git(checkout, 'status', '--porcelain', '--ignored')).toBe('');
    expect((await pass(args)).stderr).not.toContain('Installing');

    writeFiles(checkout, { 'vllm_ascend/envs.py': 'SOC_EXAMPLE = "ascend910b1, edited"\n' });
    rmSync(join(checkout, 'vllm_ascend/retired.py'));
    await commitAll(checkout);
    writeFiles(checkout, { 'vllm_ascend/untracked.py': 'NEW = 1\n' });
    const edited = await pass(args);
    expect(edited.outputs).toMatchObject({ 'cache-hit': true, 'cache-key': first.outputs['cache-key'] });
    expect(builds()).toBe(1);
    const modules =
      'vllm_ascend.envs as e, vllm_ascend.untracked as u, vllm_ascend.vllm_ascend_C as c, vllm_ascend._version as v';
    expect(await evaluate(modules, 'e.SOC_EXAMPLE, u.NEW, c.answer, v.version')).toMatch(
      /^ascend910b1, edited 1 1 0\.18\.1\.dev1/,
    );
    expect(existsSync(join(venv.sitePackages, 'vllm_ascend/retired.py'))).toBe(false);

    writeFiles(checkout, { 'vllm_ascend/__init__.py': 'def register(:\n' });
    expect((await box.cli(args)).outputs.error.message).toContain('cannot be imported: SyntaxError');
    expect(builds()).toBe(1);
    await git(checkout, 'checkout', 'vllm_ascend/__init__.py');

    const binding = join(checkout, 'csrc/binding.cpp');
    writeFileSync(binding, readFileSync(binding, 'utf8').replace('ANSWER 1', 'ANSWER 2'));
    expect((await pass(args)).outputs['cache-hit']).toBe(false);
    expect(await evaluate(modules, 'c.answer')).toBe('2');
  });

  it('fails when its operator stage exits 0 without building', async () => {
    const { box } = await newRunner();
    const checkout = copyStandIn('vllm-ascend', box.folder('checkout'), { 'csrc/build_aclnn.sh': 'exit 0\n' });
    const { code, outputs } = await box.cli(['build-vllm-ascend', '--source-dir', checkout]);
    expect(code).toBe(1);
    expect(outputs.error.message).toContain('Its operators were not built.');
  });
});

describe('a dry run', () => {
  it('plans without CANN or torch, and says why it has no key', async () => {
    const { box, venv, pass } = await newRunner();
    const bare = { env: { ASCEND_HOME_PATH: undefined } };
    const plugin = await pass([...RELEASE, '--dry-run', '--chip', 'a3', '--max-jobs', '3'], bare);
    expect(plugin.outputs).toMatchObject({ jobs: 3, 'soc-version': 'ascend910_9391', 'vllm-version': '0.18.0' });
    expect(plugin.stderr).toMatch(/no cache-key yet.*: CANN\./);

    const apex = await pass(['build-apex', '--dry-run', '--python', venv.python, '--venv', join(box.root, 'new')]);
    expect(apex.stderr).toMatch(/no cache-key yet.*: torch, torch-npu\./);
    expect(apex.outputs['cache-key']).toBeUndefined();
  });

  it('does not take an installed build of a branch for a release', async () => {
    const { box, venv, pass } = await newRunner();
    await uvInstall(venv, buildWheel(box.folder('wheels'), { name: 'vllm-ascend', version: '0.18.1.dev3+g1234567' }));
    expect((await pass(['build-vllm-ascend', '--dry-run'])).outputs['vllm-ascend-version']).toBe('0.18.0');
  });
});

describe('before any work', () => {
  it.each([
    ['310Pvir01', 'ascend310p3'],
    ['910B4vir05_1c_8g', 'ascend910b4'],
  ])('the vNPU %s is built for as %s', async (name, soc) => {
    const { box, pass } = await newRunner({ withVllm: false });
    replayingSmi(box.bin, smiTable({ name }));
    const checkout = copyStandIn('vllm-ascend', box.folder('checkout'));
    const { outputs } = await pass(['build-vllm-ascend', '--source-dir', checkout, '--dry-run']);
    expect(outputs['soc-version']).toBe(soc);
  });

  it('bad input and a machine that cannot build each get their own error', async () => {
    const { box, storedBuilds } = await newRunner();
    const bumped = copyStandIn('vllm-ascend', box.folder('bumped'), {
      'requirements.txt': 'torch==2.10.0\ntorch-npu==2.10.0.post4\n',
    });
    const withoutNnal = simulateCann(box.folder('cann'), { version: '8.5.1', nnal: false }).home;
    const cases = [
      [['--soc-version', '910b'], 2, /names a family, not a chip/],
      [['--soc-version', 'ascend910b1', '--chip', 'a3'], 2, /is of the 910b family, but chip is a3/],
      [['--chip', '310b'], 2, /does not support the 310b/],
      [['--max-jobs', '0'], 2, /max-jobs cannot be "0"/],
      [['--vllm-version', '>=0.11'], 2, /is not one release/],
      [['--git-mirror', 'github.com=mirror'], 2, /git-mirror cannot be/],
      [['--source-dir', box.work], 2, /not a checkout of vllm-ascend/],
      [['--vllm-ascend-version', '0.11.0'], 1, /needs torch 2\.7\.1, but 2\.9\.0\+cpu is installed/],
      [
        ['--source-dir', bumped],
        1,
        /needs torch 2\.10\.0, but 2\.9\.0\+cpu is installed.*torch-npu-version 2\.10\.0\.post4/,
      ],
      [[], 1, /without NNAL/, { ASCEND_HOME_PATH: withoutNnal }],
      [
        ['--from-source'],
        1,
        /lacks no-such-c\+\+.*(apt-get install -y g\+\+|yum install -y gcc-c\+\+)/,
        { CXX: 'no-such-c++' },
      ],
    ] as const;
    for (const [args, code, message, env] of cases) {
      const result = await box.cli(['build-vllm-ascend', ...args], { env });
      expect(`${result.outputs.error?.message} ${result.outputs.error?.fix}`).toMatch(message);
      expect(result.code).toBe(code);
    }
    expect(storedBuilds()).toEqual([]);
  });
});
