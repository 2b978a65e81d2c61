export const CHIPS = ['310p', '310b', '910', '910b', 'a3', '950'] as const;
export type Chip = (typeof CHIPS)[number];

const OTHER_NAMES: Readonly<Record<Chip, readonly string[]>> = {
  '310p': ['310p1', '310p3'],
  '310b': ['310b1', '310b4'],
  '910': ['910a', '910proa', '910prob', '910premiuma'],
  '910b': ['a2', '910b1', '910b2', '910b2c', '910b3', '910b4', '910b4-1'],
  a3: ['910c'],
  '950': ['a5'],
};

/** The names that people and Huawei's documents give the families, and the models that npu-smi prints. */
export const CHIP_ALIASES: Readonly<Record<string, Chip>> = Object.fromEntries(
  CHIPS.flatMap((chip) => OTHER_NAMES[chip].map((name) => [name, chip])),
);

export const ARCHES = ['aarch64', 'x86_64'] as const;
export type Arch = (typeof ARCHES)[number];

export const ARCH_ALIASES: Readonly<Record<string, Arch>> = { arm64: 'aarch64', amd64: 'x86_64', x64: 'x86_64' };

export function hostArch(): Arch {
  return process.arch === 'arm64' ? 'aarch64' : 'x86_64';
}

export const DEVICES = ['npu', 'cpu'] as const;
export type Device = (typeof DEVICES)[number];
