import { copyFileSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { WorkflowJob } from '../support/action.ts';
import { type Environment, mustRun, type RunOptions, type Sandbox, sandbox } from '../support/cli.ts';
import { basePython, pythonVariables, versionsIn } from '../support/python.ts';
import { buildWheel, type IndexOptions, serveIndex } from '../support/wheels.ts';
import { buildUndeclaredNeeds, standInTorch, standInTorchNpu } from '../support/wheels-torch.ts';

/** A pair that needs the CPU index on both architectures, and whose torch_npu would accept a CUDA torch. */
export const PAIR = { torch: '2.12.0', torchNpu: '2.12.0' };
const RELEASES = [
  { torch: '2.7.1', vision: '0.22.1', audio: '2.7.1', torchNpu: ['2.7.1.post2'] },
  { torch: '2.10.0', vision: '0.25.0', audio: '2.10.0', torchNpu: ['2.10.0.post2'] },
  { torch: '2.12.0', vision: '0.27.0', audio: '2.11.1', torchNpu: ['2.12.0'] },
];

export async function served(folder: string, options?: IndexOptions) {
  const index = await serveIndex(folder, options);
  onTestFinished(() => index.close());
  return { ...index, folder };
}

/** A sandbox with stand-ins for PyPI (the runner's default index), PyTorch's CPU index and Huawei's. */
export async function world() {
  const box = sandbox();
  const [pypi, cpu, ascend] = await Promise.all(['pypi', 'cpu', 'ascend'].map((name) => served(box.folder(name))));
  buildUndeclaredNeeds(pypi.folder);
  buildWheel(pypi.folder, { name: 'nvidia-cublas-cu12', version: '12.8' });
  // As on the real one, where a stale copy hides the default index's from uv.
  buildWheel(cpu.folder, { name: 'numpy', version: '9.0.0' });
  for (const { torch, vision, audio, torchNpu } of RELEASES) {
    const cuda = `nvidia-cublas-cu12${torch === PAIR.torch ? '' : '; platform_machine == "x86_64"'}`;
    buildWheel(pypi.folder, standInTorch(torch, [cuda]));
    buildWheel(cpu.folder, standInTorch(`${torch}+cpu`));
    for (const version of torchNpu) buildWheel(pypi.folder, standInTorchNpu(version, [`torch==${torch}`]));
    for (const [name, version] of Object.entries({ torchvision: vision, torchaudio: audio })) {
      buildWheel(pypi.folder, { name, version, requires: [`torch==${torch}`] });
      buildWheel(cpu.folder, { name, version: `${version}+cpu`, requires: [`torch==${torch}`] });
    }
  }
  Object.assign(box.env, {
    PATH: `${box.bin}:${(await pythonVariables()).PATH}`,
    PIP_INDEX_URL: pypi.url,
    PIP_EXTRA_INDEX_URL: undefined,
    PIP_FIND_LINKS: undefined,
    UV_DEFAULT_INDEX: undefined,
    UV_CACHE_DIR: undefined,
    ASCEND_CI_TORCH_INDEX_URL: cpu.url,
    ASCEND_CI_ASCEND_INDEX_URL: ascend.url,
  });
  const venv = join(box.root, 'venv');
  const python = join(venv, 'bin/python');
  const usual = { 'cann-version': '9.1.0', 'torch-npu-version': PAIR.torchNpu, venv, verify: 'none' };
  const given = (inputs: Environment) =>
    Object.fromEntries(Object.entries({ ...usual, ...inputs }).filter(([, value]) => value !== undefined));

  return {
    box,
    pypi,
    cpu,
    ascend,
    venv,
    python,
    installed: () => versionsIn(python),
    requestCount: () => pypi.requests.length + cpu.requests.length + ascend.requests.length,
    /** The command line, with usual inputs that these replace or, as `undefined`, remove. */
    setup(inputs: Environment = {}, options?: RunOptions) {
      const flags = Object.entries(given(inputs)).map(([name, value]) => `--${name}=${value}`);
      return box.cli(['setup-torch-npu', ...flags], options);
    },
    /** A workflow job: the action, and plain steps that see what it exported. */
    workflow(env: Environment = {}) {
      const job = new WorkflowJob(box, env);
      onTestFinished(async () => void (await job.end()));
      return {
        job,
        setup: (inputs: Environment = {}, options?: RunOptions) => job.step('setup-torch-npu', given(inputs), options),
        shell: (script: string) => box.run('sh', ['-ec', script], { env: { UV_DEFAULT_INDEX: pypi.url, ...job.env } }),
      };
    },
  };
}

/** A Python that is no venv and shares only its standard library with the machine's, so that a test may install into it. */
export async function privatePython(box: Sandbox, name: string, { ensurepip = true } = {}) {
  const source = await basePython();
  const stdlib = (await mustRun(source, ['-c', 'import os; print(os.path.dirname(os.__file__))'])).trim();
  const library = box.folder(`${name}/lib/${basename(stdlib)}`);
  const left = ['site-packages', 'EXTERNALLY-MANAGED', ...(ensurepip ? [] : ['ensurepip'])];
  for (const entry of readdirSync(stdlib).filter((item) => !left.includes(item))) {
    symlinkSync(join(stdlib, entry), join(library, entry));
  }
  mkdirSync(join(library, 'site-packages'));
  writeFileSync(join(library, 'EXTERNALLY-MANAGED'), '[externally-managed]\n');
  const bin = box.folder(`${name}/bin`);
  copyFileSync(source, join(bin, 'python3'));
  return { bin, python: join(bin, 'python3'), sitePackages: join(library, 'site-packages') };
}

/** A PATH with no Python and no uv, but for the given folders. */
export async function barePath(box: Sandbox, ...folders: string[]) {
  const tools = box.folder('tools');
  const found = await mustRun('sh', ['-c', 'for name in sh cat flock getconf uname; do command -v $name; done']);
  for (const path of found.trim().split('\n')) symlinkSync(path, join(tools, basename(path)));
  return { PATH: [...folders, tools].join(':'), PYENV_ROOT: box.folder('no-pyenv') };
}
