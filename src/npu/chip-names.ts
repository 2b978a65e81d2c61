import type { Chip } from '../stack/hardware.ts';
import type { NpuDevice } from './smi-table.ts';

/** A bare `910B` is a first-generation chip; an Atlas A2 has a digit after the B. */
const FAMILIES: readonly (readonly [RegExp, Chip])[] = [
  [/^310p/, '310p'],
  [/^310b/, '310b'],
  [/^910b\d|a2g3/, '910b'],
  [/^910(pro|premium)?[ab]/, '910'],
  [/^910(_93\d*)?$/, 'a3'],
  [/^950|^910_95/, '950'],
];

function bareName(name: string): string {
  return name.toLowerCase().replace(/^ascend\s*/, '');
}

/** The family of a name that npu-smi prints, or of a SoC name such as `ascend910_9391`. */
export function chipOfName(name: string): Chip | undefined {
  // Early drivers call a first-generation chip `910`; only an A3 is `Ascend910`.
  if (name === '910') return '910';
  return FAMILIES.find(([pattern]) => pattern.test(bareName(name)))?.[1];
}

export function chipOfDevices(devices: readonly NpuDevice[]): Chip | undefined {
  return devices.map((device) => chipOfName(device.name)).find((chip) => chip !== undefined);
}

/**
 * The `SOC_VERSION` that vllm-ascend builds for. A3 and 950 also need the board's `NPU Name`.
 * Undefined without that, and for chips that it does not support.
 */
export function socOfName(chipName: string, npuName?: string): string | undefined {
  const name = bareName(chipName);
  switch (chipOfName(chipName)) {
    case '910b':
      return name.includes('a2g3') ? 'ascend910b1' : `ascend${name}`;
    case '310p':
      return `ascend${name}`;
    case 'a3':
    case '950':
      return npuName ? `ascend${name}_${npuName.toLowerCase()}` : undefined;
    default:
      return undefined;
  }
}
