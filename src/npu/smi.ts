import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { driverHome, driverLibraryFolders } from './driver.ts';

/** A cold card can take over ten seconds to answer; a faulty one never does. */
export const SMI_DEADLINE_SECONDS = 20;

export interface SmiAnswer {
  /** Both streams: npu-smi prints its errors on stdout. */
  readonly text: string;
  readonly succeeded: boolean;
  readonly timedOut: boolean;
}

/** Runs `npu-smi info ARGS`. Undefined when there is no npu-smi. */
export async function askSmi(args: readonly string[], env: NodeJS.ProcessEnv): Promise<SmiAnswer | undefined> {
  const folders = [...(env.PATH ?? '').split(':'), '/usr/local/bin', '/usr/local/sbin', join(driverHome(), 'tools')];
  const program = folders.map((folder) => join(folder, 'npu-smi')).find((path) => existsSync(path));
  if (program === undefined) return undefined;
  // A container often has the driver mounted but not on its library path.
  const libraries = [env.LD_LIBRARY_PATH, ...driverLibraryFolders()].filter(Boolean).join(':');
  return new Promise((resolve) => {
    const options = { env: { ...env, LD_LIBRARY_PATH: libraries }, timeout: SMI_DEADLINE_SECONDS * 1000 };
    execFile(program, ['info', ...args], options, (error, stdout, stderr) =>
      resolve({ text: stdout + stderr, succeeded: !error, timedOut: error?.killed === true }),
    );
  });
}
