import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { pluginFitsChip } from '../compile/vllm/soc.ts';
import { findOverwrites, requireSameTorch } from '../pip/guard/drift.ts';
import type { Python } from '../python/interpreter.ts';
import { type InstalledPackages, installedFrom } from '../python/packages.ts';
import { versionFits } from '../python/requirement.ts';
import { INDISPENSABLE_NEEDS } from '../stack/cann-python-needs.ts';
import type { Chip } from '../stack/chips.ts';
import { enforceGrade } from '../stack/resolver/resolve.ts';
import { describeStack, type Stack } from '../stack/stack.ts';
import { compareCann } from '../stack/versions/cann-version.ts';
import { isFile, isFolder, readTextIfPresent } from '../system/files.ts';
import type { Job } from '../system/job/job.ts';
import { type Finding, fail, failIf, pass, skip, warn } from './check.ts';

const FIRST_CANN_NOT_SEEN_TO_FAIL_ON_NUMPY_2 = '8.3.RC1.alpha001';
const OFTEN_CHECKED_OUT = ['torch', 'torch-npu', 'vllm', 'vllm-ascend'];

export function checkGrade(stack: Stack, strict: boolean): Finding {
  const quiet = () => {};
  enforceGrade(stack, strict, { notice: quiet, warning: quiet });
  const detail = `${describeStack(stack)} is ${stack.grade}: ${stack.reasons[0]}`;
  if (stack.grade !== 'unverified') return pass(detail);
  return warn(detail, { cause: 'unverified-stack', fix: stack.advice ?? '' });
}

export function checkPair(job: Job, python: Python, packages: InstalledPackages): Finding {
  requireSameTorch(job, python);
  const [overwrite] = findOverwrites(job, python);
  if (overwrite) return warn(overwrite.message, { cause: overwrite.cause, fix: overwrite.fix });
  const found = ['torch', 'torch-npu'].flatMap((name) =>
    packages.has(name) ? `${name} ${packages.get(name)?.version}` : [],
  );
  return found.length > 0 ? pass(`No drift or mismatch in ${found.join(' and ')}.`) : skip('torch is not installed.');
}

export function checkUndeclaredNeeds(packages: InstalledPackages, stack: Stack | undefined): Finding {
  const missing = INDISPENSABLE_NEEDS.filter((name) => !packages.has(name));
  if (missing.length > 0) {
    return fail(`CANN and torch_npu import ${missing.join(', ')}, which this Python lacks.`, {
      cause: 'cann-python-deps-missing',
      fix: `Run: pip install ${missing.join(' ')}`,
    });
  }
  const numpy = packages.get('numpy')?.version;
  if (!stack?.numpy || versionFits(numpy, stack.numpy)) return pass(`Installed, with numpy ${numpy}.`);
  const isKnownToFail = compareCann(stack.cann, FIRST_CANN_NOT_SEEN_TO_FAIL_ON_NUMPY_2) < 0;
  return failIf(isKnownToFail, `numpy is ${numpy}, and this stack (CANN ${stack.cann}) needs numpy${stack.numpy}.`, {
    cause: 'numpy-2-with-old-cann',
    fix: `After the last install, run: pip install "numpy${stack.numpy}"`,
  });
}

/** `python -m` and pytest put the working directory first, so a folder there can hide an installed package. */
export function checkShadowing(packages: InstalledPackages): Finding {
  const here = pathToFileURL(process.cwd()).href;
  const shadowed = OFTEN_CHECKED_OUT.flatMap((name) => {
    const installed = packages.get(name);
    const folder = join(process.cwd(), name.replace('-', '_'));
    if (!installed || !isFolder(folder)) return [];
    const source = installedFrom(installed);
    if (source === here || dirname(installed.metadataFolder) === process.cwd()) return [];
    // A folder that is no package loses to a regular install, but wins over an editable one.
    const isEditable = source?.startsWith('file:') && !source.endsWith('.whl');
    return isFile(join(folder, '__init__.py')) || isEditable ? folder : [];
  });
  if (shadowed.length === 0) return pass('No folder here hides an installed package.');
  return fail(`Python would import ${shadowed.join(' and ')} in place of the installed package.`, {
    cause: 'source-folder-shadows-package',
    fix: 'Check the source out under another name or elsewhere, or run from another folder.',
  });
}

/** vllm-ascend's kernels are compiled for one family, which its build writes down. */
export function checkPluginChip(python: Python, chip: Chip | undefined): Finding {
  const buildInfo = python.importPaths
    .map((folder) => readTextIfPresent(join(folder, 'vllm_ascend/_build_info.py')))
    .find((text) => text !== undefined);
  const [deviceType, socVersion] = ['device_type', 'soc_version'].map(
    (name) => new RegExp(`^__${name}__ *= *['"](.+)['"]`, 'm').exec(buildInfo ?? '')?.[1],
  );
  const target = deviceType ?? socVersion;
  if (!target || !chip) return skip("Needs the card's chip and the one that vllm-ascend was built for.");
  if (pluginFitsChip({ deviceType, socVersion }, chip)) return pass(`Built for ${target}.`);
  return fail(`vllm-ascend is built for ${target}, but the card is a ${chip}.`, {
    cause: 'soc-version-wrong',
    fix: "Run build-vllm-ascend on this runner, or use the image for this chip. PyPI's wheel serves the 910b only.",
  });
}
