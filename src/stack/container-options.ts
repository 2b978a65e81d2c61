import type { Chip } from './hardware.ts';

const DRIVER_FILES = [
  '/usr/local/dcmi',
  '/usr/local/bin/npu-smi',
  '/usr/local/Ascend/driver/lib64',
  '/usr/local/Ascend/driver/version.info',
  '/etc/ascend_install.info',
];

/** The `docker run` options that give a container these cards and the host's driver. */
export function containerOptions(chip: Chip | undefined, deviceIds: readonly number[]): string {
  const memoryNodes = chip === '950' ? ['ummu', 'uburma'] : ['devmm_svm'];
  const nodes = [...deviceIds.map((id) => `davinci${id}`), 'davinci_manager', ...memoryNodes, 'hisi_hdc'];
  return [
    ...nodes.map((node) => `--device /dev/${node}`),
    ...DRIVER_FILES.map((path) => `--volume ${path}:${path}:ro`),
    // Docker's 64 MB is too little for data loaders and Ray.
    '--shm-size 16g',
  ].join(' ');
}
