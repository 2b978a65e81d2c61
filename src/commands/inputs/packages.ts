import { choice, type Values, variableName, withDefault } from '../../inputs/kinds.ts';
import { shared } from '../../inputs/shared.ts';
import { INSTALLERS } from '../../pip/installers/tools.ts';
import type { Job } from '../../system/job/job.ts';

const PASSED_ON = {
  ...shared('index-url', 'torch-index-url', 'ascend-index-url', 'constraints'),
};

/** For every command that installs Python packages: pass the values to `openInstaller`. */
export const INSTALLER_INPUTS = {
  ...shared('python', 'venv', 'store', 'store-limit'),
  installer: withDefault(
    choice('What installs packages. `auto` is uv, with pip as the fall-back.', INSTALLERS),
    'auto',
  ),
  ...PASSED_ON,
};

/** Sets the runner's variables for the indexes and constraints that were given, so that the job's later commands need none of them. */
export function passIndexesOn(job: Job, inputs: Values<typeof PASSED_ON>): void {
  for (const name of Object.keys(PASSED_ON) as (keyof typeof PASSED_ON)[]) {
    const value = inputs[name];
    if (value !== undefined) job.exportVariable(variableName(name), value);
  }
}
