import { spawnSync } from 'node:child_process';

// These use bash because dash drops variables with a hyphen in their name, as most inputs of an action have.

/** Wrapper for act and Ray, whose defaults reach outward: a network with nothing but loopback. */
export const LOOPBACK_ONLY = ['unshare', '--net', 'bash', '-c', 'ip link set lo up && exec "$@"', 'sh'];

/** Wrapper that first runs shell lines, such as mounts, which only the wrapped command will see. */
export function withPrivateMounts(...lines: string[]) {
  return ['unshare', '--mount', 'bash', '-ec', `${lines.join('\n')}\nexec "$@"`, 'sh'];
}

/** A line for `withPrivateMounts` that makes a container look like a bare host. */
export const HIDE_CONTAINER =
  'for f in /.dockerenv /run/.containerenv; do [ ! -e $f ] || mount --bind /dev/null $f; done';

function works([program = '', ...args]: string[]) {
  return spawnSync(program, [...args, 'true']).status === 0;
}

export const canIsolateNetwork = works(LOOPBACK_ONLY);
export const canMountPrivately = works(withPrivateMounts('mount -t tmpfs none /mnt'));
