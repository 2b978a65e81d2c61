import { checksAsMarkdown, checksAsText, failOnFirstFailure } from '../doctor/check.ts';
import { examine } from '../doctor/examine.ts';
import { loadRecipe } from '../frameworks/registry.ts';
import { integer } from '../inputs/kinds.ts';
import { shared, timeoutMinutes } from '../inputs/shared.ts';
import { readInventory } from '../npu/inventory.ts';
import { tablesWith } from '../stack/tables/index.ts';
import { defineCommand } from './definition.ts';

export const doctor = defineCommand({
  name: 'doctor',
  role: 'set-up',
  summary: 'Check the driver, cards, CANN and Python stack before a job relies on them. Changes nothing.',
  example: '--device-count 2',
  printsOwnResult: true,
  inputs: {
    ...shared('device', 'chip', 'cann-version', 'cann-root', 'python', 'venv', 'framework', 'store', 'strict'),
    'device-count': integer(
      'Number of devices that the job needs. Defaults to all that `ASCEND_RT_VISIBLE_DEVICES` names, else one.',
      1,
      1024,
    ),
    ...shared('lock-dir'),
    ...timeoutMinutes('the imports, the operator and the collective together', 10),
  },
  outputs: {
    checks:
      'JSON list of checks: `name`, `status` (`pass`, `warn`, `fail`, `skip`) and `detail`; for a problem also `fix`, `cause`, `blame` and `retry`.',
    chip: 'The chip family. Empty if it is unknown.',
    'driver-version': "The driver's version. Empty if it is unknown.",
    devices:
      'JSON list of what `npu-smi` shows: `npuId`, `chipId`, `name`, `health`, `memoryUsedMb`, `memoryTotalMb`, `processes` (a count, or null) and, where known, `logicId` and `phyId`.',
  },

  async run({ inputs, job, publish, publishStack, stackFile }) {
    const inventory = inputs.device === 'npu' ? await readInventory() : undefined;
    publishStack({ chip: inventory?.chip ?? inputs.chip ?? '', 'driver-version': inventory?.driverVersion ?? '' });
    publish({ devices: inventory?.devices ?? [] });
    const check = inputs.framework && (await loadRecipe(inputs.framework)).checkMachine;
    const checkFramework = check && ((deviceCount: number) => check(undefined, deviceCount, {}));
    const checks = await examine(job, { ...inputs, checkFramework, tables: tablesWith(stackFile) }, inventory);
    publish({ checks });
    job.print(checksAsText(checks));
    job.summary(checksAsMarkdown(checks));
    failOnFirstFailure(checks, job);
  },
});
