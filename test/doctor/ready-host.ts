import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Release, simulateCann } from '../support/cann.ts';
import { mustRun, type RunOptions, sandbox } from '../support/cli.ts';
import { withPrivateMounts } from '../support/namespaces.ts';
import { replayingSmi, type SimulatedHost, smiTable } from '../support/npu-smi.ts';
import { basePython } from '../support/python.ts';
import type { WheelSpec } from '../support/wheels.ts';
import { standInTorch, standInTorchNpu } from '../support/wheels-torch.ts';

export interface HostOptions {
  npu?: SimulatedHost;
  cann?: Release & { operators?: boolean; nnal?: boolean };
  torch?: string;
  torchNpu?: string;
}

/** A host on which nothing is wrong yet: a replaying npu-smi, a simulated CANN, loaded, and a stand-in torch stack. */
export async function readyHost({ npu, cann: release, torch = '2.9.0', torchNpu = '2.9.0.post6' }: HostOptions = {}) {
  const box = sandbox();
  const smi = replayingSmi(box.bin, smiTable(npu));
  const cann = simulateCann(box.folder('Ascend'), release);
  const venv = join(box.root, 'venv');
  await mustRun(await basePython(), ['-m', 'venv', '--without-pip', venv]);
  const sitePackages = join(venv, 'lib', readdirSync(join(venv, 'lib'))[0], 'site-packages');
  Object.assign(box.env, {
    ASCEND_CI_LOCK_DIR: join(box.root, 'locks'),
    ASCEND_HOME_PATH: cann.home,
    ATB_HOME_PATH: release?.nnal === false ? undefined : join(cann.prefix, 'nnal/atb/latest/atb/cxx_abi_1'),
    LD_LIBRARY_PATH: `${dirname(box.write('hal/libascend_hal.so', ''))}:${cann.home}/lib64`,
    VIRTUAL_ENV: venv,
    STAND_IN_NPU_COUNT: '1',
  });

  function uninstall(name: string) {
    const isOurs = (entry: string) => entry.split('-')[0] === name.replaceAll('-', '_');
    for (const entry of readdirSync(sitePackages).filter(isOurs))
      rmSync(join(sitePackages, entry), { recursive: true });
  }

  /** Leaves what an installer would, without the wait for one. */
  function install({ name, version, files = {} }: WheelSpec) {
    uninstall(name);
    const metadata = `${name.replaceAll('-', '_')}-${version}.dist-info/METADATA`;
    for (const [path, text] of Object.entries({ ...files, [metadata]: `Name: ${name}\nVersion: ${version}\n` })) {
      mkdirSync(dirname(join(sitePackages, path)), { recursive: true });
      writeFileSync(join(sitePackages, path), text);
    }
  }
  install(standInTorch(`${torch}+cpu`));
  install(standInTorchNpu(torchNpu));
  install({ name: 'numpy', version: '1.26.4' });
  for (const name of ['pyyaml', 'attrs', 'decorator', 'psutil', 'scipy', 'sympy']) install({ name, version: '1.0' });

  async function doctor(args: string[] = [], options?: RunOptions) {
    const result = await box.cli(['doctor', ...args], options);
    return { ...result, checks: Object.fromEntries((result.outputs.checks ?? []).map((check) => [check.name, check])) };
  }

  /** A wrapper under which /dev has these files and a /dev/shm of this size. `lines` then run in it. */
  function withDev(nodes: string[], shm = '2g', ...lines: string[]) {
    const dev = box.folder('dev');
    return withPrivateMounts(
      `mount -t tmpfs none ${dev}; cd ${dev}; mkdir shm; mount -t tmpfs -o size=${shm} none shm`,
      'for node in null zero urandom; do touch $node; mount --bind /dev/$node $node; done',
      ...nodes.map((node) => `touch ${node}`),
      ...lines,
      `mount --rbind ${dev} /dev; cd ${box.work}`,
    );
  }

  return { box, smi, cann, venv, install, uninstall, doctor, withDev };
}

export type ReadyHost = Awaited<ReturnType<typeof readyHost>>;

export const DEVICE_NODES = ['davinci0', 'davinci_manager', 'devmm_svm', 'hisi_hdc'];

/** Makes root obey file permissions like any other user. */
export const WITHOUT_OVERRIDE = process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : [];
