import type { Chip } from './hardware.ts';

const DRIVER_FILES = [
  '/usr/local/dcmi',
  '/usr/local/bin/npu-smi',
  '/usr/local/Ascend/driver/lib64',
  '/usr/local/Ascend/driver/version.info',
  '/etc/ascend_install.info',
];

/** The device nodes that every card of a host shares. */
export function sharedDeviceNodes(chip: Chip | undefined): string[] {
  const names = chip === '950' ? ['hisi_hdc', 'ummu', 'uburma'] : ['devmm_svm', 'hisi_hdc'];
  return ['davinci_manager', ...names].map((name) => `/dev/${name}`);
}

/** The `docker run` options that give a container these cards and the host's driver. */
export function containerOptions(chip: Chip, deviceIds: readonly number[]): string {
  const nodes = [...deviceIds.map((id) => `/dev/davinci${id}`), ...sharedDeviceNodes(chip)];
  return [
    ...nodes.map((node) => `--device ${node}`),
    ...DRIVER_FILES.map((path) => `--volume ${path}:${path}:ro`),
    // Docker's 64 MB is too little for data loaders and Ray.
    '--shm-size 16g',
  ].join(' ');
}
