import { VISIBLE_DEVICES } from './visible-devices.ts';

const LEASE_VARIABLE = 'ASCEND_CI_LEASE';

/** HCCL adds a chip's physical id to its base port, and its manual sets 32 ports aside for that. */
export const HCCL_PORTS = 32;

/** Where each part of a lease's block starts. An RL job has several processes on each chip, all with a host port. */
const OFFSETS = { hcclBase: 32, hcclHost: 32 + HCCL_PORTS, hcclDevice: 192 };
export const PORTS_PER_LEASE = 256;

export interface JobLease {
  /** Logical ids, ascending. Torch numbers them from 0. */
  readonly deviceIds: readonly number[];
  /** The first port of the lease's block. The 31 after it are the job's to use as well. */
  readonly masterPort: number;
  /** Names its claim in the lock folder. */
  readonly id: string;
}

export function isHcclPort(variable: string): boolean {
  return /^HCCL_.*PORT/.test(variable);
}

/** What a process needs in its environment to stay within the lease. */
export function leaseVariables({ deviceIds, masterPort, id }: JobLease): Record<string, string> {
  const range = (from: number, until: number) => `${masterPort + from}-${masterPort + until - 1}`;
  return {
    [VISIBLE_DEVICES]: deviceIds.join(','),
    MASTER_PORT: String(masterPort),
    HCCL_IF_BASE_PORT: String(masterPort + OFFSETS.hcclBase),
    HCCL_HOST_SOCKET_PORT_RANGE: range(OFFSETS.hcclHost, OFFSETS.hcclDevice),
    HCCL_NPU_SOCKET_PORT_RANGE: range(OFFSETS.hcclDevice, PORTS_PER_LEASE),
    [LEASE_VARIABLE]: `${deviceIds.join(',')}:${masterPort}:${id}`,
  };
}

/** The lease that `reserve-npu` took for this job, if it took one. Its variables are then already in the environment. */
export function currentLease(): JobLease | undefined {
  const [, ids, port, id = ''] = /^(\d+(?:,\d+)*):(\d+):(\w+)$/.exec(process.env[LEASE_VARIABLE] ?? '') ?? [];
  return ids === undefined ? undefined : { deviceIds: ids.split(',').map(Number), masterPort: Number(port), id };
}
