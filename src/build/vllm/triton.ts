import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type InstalledPackage, isSatisfied } from '../../python/packages.ts';
import type { Requirement } from '../../python/requirement.ts';
import type { Chip } from '../../stack/hardware.ts';
import { compareWheels } from '../../stack/wheel-version.ts';
import { readTextIfPresent } from '../../system/files.ts';
import { type BuildContext, remainingMs } from '../context.ts';
import { requirementsOf } from './dependencies.ts';

export interface TritonNeeds {
  readonly chip: Chip;
  /** The plugin's requirement of triton-ascend, which it has from 0.13. */
  readonly pin: Requirement | undefined;
  /** verl installs a newer triton-ascend than the release that it uses asks for. */
  readonly keepsNewer: boolean;
}

/** triton, which vLLM's dependencies bring, and triton-ascend write the same files. Leaves only triton-ascend's. */
export async function mendTriton(context: BuildContext, { chip, pin, keepsNewer }: TritonNeeds): Promise<void> {
  const { job, installer } = context;
  const options = { timeoutMs: remainingMs(context) };
  if (chip === '310p') {
    if (await installer.uninstall(['triton', 'triton-ascend'])) job.info('Removed triton, which fails on the 310P.');
    return;
  }
  const before = installer.packages().get('triton-ascend');
  const isNewer = before && pin && compareWheels(before.version, pin.specifier.replace(/^=+/, '')) > 0;
  if (pin && !isSatisfied(pin, installer.packages()) && !(keepsNewer && isNewer)) {
    await installer.uninstall(['triton', 'triton-ascend']);
    await installer.install([pin.text], options);
  }

  const ascend = installer.packages().get('triton-ascend');
  // Some releases depend on triton and lay their files over it.
  const buildsOnTriton = requirementsOf(context, 'triton-ascend').some(({ name }) => name === 'triton');
  const isIntruder = installer.packages().has('triton') && !buildsOnTriton;
  if (isIntruder) {
    await installer.uninstall(['triton']);
    job.info('Removed triton, which is made for GPUs.');
  }
  if (ascend && !isIntact(ascend)) {
    await installer.install([`triton-ascend==${ascend.version}`], { ...options, dependencies: false, reinstall: true });
  }
}

/** Whether its files still have the sizes that it recorded. */
function isIntact({ metadataFolder }: InstalledPackage): boolean {
  const rows = (readTextIfPresent(join(metadataFolder, 'RECORD')) ?? '').matchAll(/^(triton\/[^,]+),[^,]+,(\d+)\s*$/gm);
  return [...rows].every(
    ([, path = '', size]) =>
      statSync(join(dirname(metadataFolder), path), { throwIfNoEntry: false })?.size === Number(size),
  );
}
