import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Sandbox, sandbox } from '../support/cli.ts';
import { emptyVenv, pythonVariables, uvInstall, versionsIn } from '../support/python.ts';
import { buildWheel } from '../support/wheels.ts';
import { standInTorch } from '../support/wheels-torch.ts';

const PACKAGE = {
  'colossalai/__init__.py': '',
  'colossalai/booster/__init__.py': 'Booster = object\n',
  'colossalai/booster/plugin.py': 'import peft\n',
};
const NEEDS = [
  'transformers 4.51.3',
  'transformers 4.52.0',
  'peft 0.13.2',
  'peft 0.18.0',
  'accelerate 1.0',
  'bitsandbytes 0.49.0',
  'galore-torch 1.0',
  'einops 0.8.0',
  'psutil 7.0',
];

/** A build backend that, like ColossalAI's, writes version.py into the checkout. */
const BACKEND = `
import os, zipfile
def build_editable(folder, config_settings=None, metadata_directory=None):
    open("colossalai/version.py", "w").close()
    name = "colossalai-0.5.0-py3-none-any.whl"
    with zipfile.ZipFile(os.path.join(folder, name), "w") as wheel:
        wheel.writestr("checkout.pth", os.getcwd())
        info = "colossalai-0.5.0.dist-info/"
        wheel.writestr(info + "METADATA", "Metadata-Version: 2.1\\nName: colossalai\\nVersion: 0.5.0\\nRequires-Dist: torch<=2.5.1\\n")
        wheel.writestr(info + "WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
        wheel.writestr(info + "RECORD", "checkout.pth,,\\n" + "".join(info + part + ",,\\n" for part in ("METADATA", "WHEEL", "RECORD")))
    return name
`;

/** A venv with torch 2.9.0, and an index whose ColossalAI asks for an older torch, which is there too. */
async function stage(box: Sandbox) {
  const wheels = box.folder('wheels');
  for (const [name, version] of NEEDS.map((need) => need.split(' '))) {
    buildWheel(wheels, { name, version, requires: ['torch'], files: { [`${name.replace('-', '_')}.py`]: '' } });
  }
  buildWheel(wheels, { name: 'colossalai', version: '0.5.0', requires: ['torch<=2.5.1'], files: PACKAGE });
  buildWheel(wheels, standInTorch('2.5.1'));
  const venv = await emptyVenv(join(box.root, 'venv'));
  await uvInstall(venv, '--no-index', buildWheel(wheels, standInTorch('2.9.0')));
  const env = await pythonVariables();
  const setUp = (...args: string[]) =>
    box.cli(['setup-framework', '--device', 'cpu', '--venv', venv.folder, '--index-url', wheels, ...args], { env });
  const whereIs = async () =>
    (await box.run(venv.python, ['-c', 'import colossalai; print(colossalai.__file__)'])).stdout;
  return { venv, setUp, whereIs };
}

function writeCheckout(box: Sandbox) {
  const files = {
    ...PACKAGE,
    'version.txt': '0.5.0\n',
    'backend.py': BACKEND,
    'pyproject.toml': '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n',
    'requirements/requirements.txt': 'torch>=2.2.0,<=2.5.1\ntransformers==4.52.0  # raised by this change\nray\n',
  };
  for (const [name, text] of Object.entries(files)) box.write(`my checkout/${name}`, text);
  return box.folder('my checkout');
}

test.each(['uv', 'pip'])(
  'with %s, a release leaves torch alone, gets its pins, and is not installed twice',
  async (installer) => {
    const { venv, setUp } = await stage(sandbox());
    const { outputs, stderr } = await setUp('--framework', 'colossalai', '--installer', installer);
    expect(outputs, stderr).toMatchObject({
      framework: 'colossalai',
      'framework-version': '0.5.0',
      python: venv.python,
    });
    expect(await versionsIn(venv.python)).toMatchObject({ torch: '2.9.0', transformers: '4.51.3', peft: '0.13.2' });
    const again = await setUp('--framework', 'colossalai', '--installer', installer);
    expect([again.code, again.stderr.includes('Installing with')]).toEqual([0, false]);
  },
);

test("the user's own transformers outranks ColossalAI's pin, which is said", async () => {
  const box = sandbox();
  const { venv, setUp } = await stage(box);
  const { outputs, stderr } = await setUp('--constraints', box.write('pins.txt', 'transformers==4.52.0\n'));
  expect(outputs.grade, stderr).toBe('unverified');
  expect(stderr).toContain('ColossalAI 0.5.0 is published with transformers==4.51.3');
  expect(await versionsIn(venv.python)).toMatchObject({ transformers: '4.52.0', peft: '0.13.2' });
});

test('a checkout replaces the release of the same number, with its own pins, and the release replaces it in turn', async () => {
  const box = sandbox();
  const { venv, setUp, whereIs } = await stage(box);
  const checkout = writeCheckout(box);
  await setUp();
  const { code, stderr } = await setUp('--source-dir', checkout);
  expect(code, stderr).toBe(0);
  expect(await whereIs()).toContain(checkout);
  expect(await versionsIn(venv.python)).toMatchObject({ torch: '2.9.0', transformers: '4.52.0' });
  expect((await setUp('--source-dir', checkout)).stderr).not.toContain('Installing with');
  rmSync(join(checkout, 'colossalai/version.py'));
  expect((await setUp('--source-dir', checkout)).stderr).toContain('Installing with');

  await setUp('--framework-version', '0.5.0');
  expect(await whereIs()).toContain(venv.sitePackages);
});

test('a checkout that imports something new fails, naming it; a folder that is no checkout is bad input', async () => {
  const box = sandbox();
  const { setUp } = await stage(box);
  const checkout = writeCheckout(box);
  box.write('my checkout/colossalai/booster/plugin.py', 'import brand_new\n');
  expect((await setUp('--source-dir', checkout)).outputs.error.message).toContain('imports brand_new');
  const { code, outputs } = await setUp('--source-dir', box.work);
  expect([code, outputs.error.message]).toEqual([2, expect.stringContaining('not a checkout of ColossalAI')]);
});

test('without torch nothing is installed, since a dependency would bring the CUDA build', async () => {
  const box = sandbox();
  const venv = await emptyVenv(join(box.root, 'venv'));
  const { code, outputs } = await box.cli(['setup-framework', '--venv', venv.folder, '--index-url', 'none']);
  expect([code, outputs.error.fix]).toEqual([1, expect.stringContaining('setup-torch-npu')]);
  expect(await versionsIn(venv.python)).toEqual({});
});

test('smoke-test fails, naming the package, when torch has drifted since it was set up', async () => {
  const box = sandbox();
  const { venv } = await stage(box);
  const where = ['--device', 'cpu', '--venv', venv.folder];
  expect((await box.cli(['setup-torch-npu', ...where, '--verify', 'none', '--index-url', 'none'])).code).toBe(0);
  await uvInstall(venv, '--no-index', '--find-links', box.folder('wheels'), 'torch==2.5.1');
  const { outputs } = await box.cli(['smoke-test', ...where]);
  expect(outputs).toMatchObject({
    verdict: 'failed',
    error: { message: expect.stringContaining('torch was 2.9.0 and is now 2.5.1') },
  });
});

test('a dry run lists the requirements, and says which go without their dependencies', async () => {
  const box = sandbox();
  const plan = async (framework: string, version: string) => {
    const flags = [`--framework=${framework}`, `--framework-version=${version}`, `--venv=${box.root}/venv`];
    return (await box.cli(['setup-framework', '--dry-run', '--chip=910b', '--index-url=none', ...flags])).outputs;
  };
  expect(await plan('colossalai', '0.5.0')).toMatchObject({
    requirements: expect.arrayContaining(['transformers==4.51.3', 'galore-torch==1.0', 'colossalai==0.5.0']),
    'without-dependencies': ['colossalai==0.5.0'],
  });
  expect((await plan('verl', '0.9.0')).requirements).toEqual(expect.arrayContaining(['hydra-core', 'verl==0.9.0']));
});
