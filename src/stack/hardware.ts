export const CHIPS = ['310p', '310b', '910', '910b', 'a3', '950'] as const;
export type Chip = (typeof CHIPS)[number];

/** Other names that people and Huawei's documents give the chip families. */
export const CHIP_ALIASES: Readonly<Record<string, Chip>> = { a2: '910b', '910a': '910', '910c': 'a3', a5: '950' };

export const ARCHES = ['aarch64', 'x86_64'] as const;
export type Arch = (typeof ARCHES)[number];

export const ARCH_ALIASES: Readonly<Record<string, Arch>> = { arm64: 'aarch64', amd64: 'x86_64', x64: 'x86_64' };

export function hostArch(): Arch {
  return process.arch === 'arm64' ? 'aarch64' : 'x86_64';
}

export const DEVICES = ['npu', 'cpu'] as const;
export type Device = (typeof DEVICES)[number];
