import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export interface SimulatedDie {
  npuId: number;
  chipId?: number;
  health?: string;
  usedMb?: number;
  pids?: number[];
}

export interface SimulatedHost {
  /** As npu-smi prints it: `910B4` (the default), `Ascend910` (A3), `310P3`, `910A`, `Ascend950PR`. */
  name?: string;
  /** A number of cards (an A3 card has two dies), or each die. */
  cards?: number | SimulatedDie[];
  driver?: string;
}

/** Text to print, or how to misbehave. */
export type Reply = string | { text?: string; exitCode?: number; hang?: boolean };

const bars = (...cells: (string | number)[]) => `| ${cells.map((cell) => String(cell).padEnd(24)).join(' | ')} |`;
const RULE = `+${'='.repeat(80)}+`;

/** The output of `npu-smi info`, in the layout that the chip's driver uses. */
export function smiTable({ name = '910B4', cards = 1, driver = '25.5.1' }: SimulatedHost = {}): string {
  const [isA3, is310, is950] = [name === 'Ascend910', name.startsWith('310'), name.includes('950')];
  const diesPerCard = isA3 ? 2 : 1;
  const dies: SimulatedDie[] =
    typeof cards === 'number'
      ? Array.from({ length: cards * diesPerCard }, (_, n) => ({
          npuId: Math.floor(n / diesPerCard),
          chipId: n % diesPerCard,
        }))
      : cards;
  const idleMb = name === '910A' ? 1 : is310 ? 1500 : 3100;
  const deviceRows = dies.flatMap(({ npuId, chipId = 0, health = 'OK', usedMb = idleMb }, index) => {
    const secondId = isA3 ? 2 * npuId + chipId : is310 ? index : '';
    const memory = `${is310 ? '' : '0    / 0     '}${String(usedMb).padEnd(5)}/ 65536`;
    return [
      bars(...(is950 ? [npuId, name] : [`${npuId}     ${name}`]), health, '90.1    40    0    / 0'),
      bars(...(is950 ? ['', ''] : [`${chipId}     ${secondId}`]), `0000:${10 + (npuId % 80)}:00.0`, `0     ${memory}`),
      RULE,
    ];
  });
  const processRows = dies.flatMap(({ npuId, chipId = 0, pids = [] }) =>
    pids.length === 0
      ? [bars(`No running processes found in NPU ${npuId}`)]
      : pids.map((pid) => bars(is950 ? npuId : `${npuId}     ${chipId}`, pid, 'python', 1024)),
  );
  return [
    RULE,
    bars(`npu-smi ${driver}     Version: ${driver}`),
    bars(...(is950 ? ['NPU ID', 'Name'] : ['NPU   Name']), 'Health', 'Power(W)  Temp(C)  Hugepages-Usage(page)'),
    bars(
      ...(is950 ? ['', ''] : [`Chip  ${isA3 ? 'Phy-ID' : is310 ? 'Device' : ''}`]),
      'Bus-Id',
      `AICore(%)  Memory-Usage(MB)${is310 ? '' : '  HBM-Usage(MB)'}`,
    ),
    RULE,
    ...deviceRows,
    bars(is950 ? 'NPU ID' : 'NPU     Chip', 'Process id', 'Process name', 'Process memory(MB)'),
    RULE,
    ...processRows,
    RULE,
    '',
  ].join('\n');
}

const SCRIPT = `#!/bin/sh
here=\${0%/*}
echo "$*" >> "$here/calls"
[ -f "$here/reply $*" ] || { echo "This command is not supported."; exit 215; }
. "$here/reply $*"
`;

export interface ReplayingSmi {
  /** The folder that holds `npu-smi`. */
  bin: string;
  /** The current PATH with that folder in front. */
  PATH: string;
  /** Changes what `npu-smi ARGS` prints from now on; ARGS defaults to `info`. */
  reply(reply: Reply, args?: string): void;
  /** The arguments of each call so far. */
  calls(): string[];
}

/** Puts an `npu-smi` in `bin` that answers `npu-smi info`, and refuses whatever it is not taught with `reply`. */
export function replayingSmi(bin: string, info: Reply = smiTable()): ReplayingSmi {
  mkdirSync(bin, { recursive: true });
  writeFileSync(join(bin, 'npu-smi'), SCRIPT, { mode: 0o755 });
  const calls = join(bin, 'calls');
  rmSync(calls, { force: true });
  const reply = (given: Reply, args = 'info') => {
    const { text = '', exitCode = 0, hang = false } = typeof given === 'string' ? { text: given } : given;
    const script = `printf %s '${text.replaceAll("'", "'\\''")}'\n${hang ? 'sleep 600' : `exit ${exitCode}`}\n`;
    // Renamed into place, since a job may be reading it.
    writeFileSync(join(bin, 'next'), script);
    renameSync(join(bin, 'next'), join(bin, `reply ${args}`));
  };
  reply(info);
  return {
    bin,
    PATH: `${bin}:${process.env.PATH}`,
    reply,
    calls: () => (existsSync(calls) ? readFileSync(calls, 'utf8').trimEnd().split('\n') : []),
  };
}
