import { jobCann } from '../cann/find.ts';
import type { InstalledCann } from '../cann/read-installed.ts';
import { grantedAmong, type NumberedDevice } from '../npu/granted.ts';
import type { Inventory } from '../npu/inventory.ts';
import { VISIBLE_DEVICES } from '../npu/visible-devices.ts';
import { withPython } from '../python/activation.ts';
import { findPython, type PythonChoice } from '../python/environment.ts';
import type { Python } from '../python/interpreter.ts';
import { type InstalledPackages, installedPackages, recordPackages } from '../python/packages.ts';
import { type Chip, chipLacks, type Device } from '../stack/chips.ts';
import { resolveStack } from '../stack/resolver/resolve.ts';
import { type Framework, frameworkTable } from '../stack/stack.ts';
import { cannRequest } from '../stack/tables/index.ts';
import type { Tables } from '../stack/tables/rows.ts';
import { asFailure } from '../system/failure.ts';
import type { Job } from '../system/job/job.ts';
import { storeFolder } from '../system/store/store.ts';
import { MINUTE } from '../system/text/units.ts';
import { installedStack } from '../torch/installed-stack.ts';
import { checkCann, checkNnal, checkOperators } from './cann.ts';
import { checkChip, checkHealth, checkMemory, findFreeDevices } from './cards.ts';
import { type Check, Checklist, findingOf, pass, skip } from './check.ts';
import { checkDeviceNodes, checkDriver, checkDriverFit, checkSmi, mountsFix } from './driver.ts';
import { checkDisk, checkGlibc, checkPorts, checkSharedMemory, checkUser } from './machine.ts';
import { checkGrade, checkPair, checkPluginChip, checkShadowing, checkUndeclaredNeeds } from './packages.ts';
import { Probes } from './probes.ts';

/** Under the input names. */
export interface DoctorRequest extends PythonChoice {
  readonly device: Device;
  readonly 'cann-version': string | undefined;
  readonly strict: boolean;
  readonly 'timeout-minutes': number;
  readonly tables: Tables;
  readonly 'device-count': number | undefined;
  readonly chip: Chip | undefined;
  readonly 'cann-root': string | undefined;
  readonly framework: Framework | undefined;
  /** Throws if the framework could not train on so many devices here. */
  readonly checkFramework?: (deviceCount: number) => Promise<void>;
  readonly store: string | undefined;
  readonly 'lock-dir': string;
}

/** Every check, from the hardware up, so that the first failure is the likeliest root of the rest. A rehearsal has no `inventory`. */
export async function examine(job: Job, asked: DoctorRequest, inventory: Inventory | undefined): Promise<Check[]> {
  const list = new Checklist(job.signal);
  const chip = inventory?.chip ?? asked.chip;
  const request = asked['cann-version'] && cannRequest(asked.tables, asked['cann-version']);
  const cann = inventory && jobCann(job, asked['cann-root'], ({ version }) => !request || request.matches(version));

  if (inventory) {
    const version = inventory.driverVersion;
    const mounts = mountsFix(chip, asked['device-count'] ?? 1);
    await list.add('npu-smi', () => checkSmi(inventory, mounts));
    await list.add('driver', () => checkDriver(inventory, version, mounts));
    await list.add('driver-fit', () =>
      checkDriverFit(asked.tables, version, cann?.version ?? asked['cann-version'], chip),
    );
    await list.add('device-nodes', () => checkDeviceNodes(inventory, chip, mounts));
  }
  const visible = inventory && !inventory.problem ? await examineCards(list, inventory, asked) : [];

  const { usesRay } = frameworkTable(asked.framework);
  const deviceCount = asked['device-count'] ?? Math.max(visible.length, 1);
  const isParallel = usesRay || deviceCount > 1;
  const storeToFill = inventory && !cann ? storeFolder(asked.store) : undefined;
  await list.add('user', () => checkUser(isParallel && inventory !== undefined));
  await list.add('shared-memory', () => checkSharedMemory(isParallel, deviceCount));
  const { checkFramework } = asked;
  if (checkFramework && visible.length > 0) {
    // Only a warning, since the step's own overrides may ask for less.
    await list.add('framework', () =>
      checkFramework(deviceCount).then(
        () => pass(`This machine has what ${asked.framework} needs.`),
        async (error) => ({ ...(await findingOf(asFailure(error))), status: 'warn' }),
      ),
    );
  }
  await list.add('disk', () => checkDisk([process.cwd(), job.folder], storeToFill));
  await list.add('glibc', checkGlibc);
  await list.add('ports', checkPorts);

  await examineSoftware(job, list, asked, { cann, chip, hasCards: visible.length > 0 });
  return list.checks;
}

/** Returns the devices that the job may use. */
async function examineCards(
  list: Checklist,
  inventory: Inventory,
  asked: DoctorRequest,
): Promise<readonly NumberedDevice[]> {
  const count = asked['device-count'];
  const chosen = process.env[VISIBLE_DEVICES];
  let visible: readonly NumberedDevice[] = [];
  await list.add('chip', () => checkChip(inventory, asked.chip));
  await list.add('visible-devices', async () => {
    visible = await grantedAmong(inventory, count ?? 1);
    const ids = visible.map(({ logicId }) => logicId).join(',');
    return pass(
      chosen === undefined ? `${VISIBLE_DEVICES} is unset: logical ids ${ids}.` : `${VISIBLE_DEVICES}=${ids}.`,
    );
  });
  if (visible.length === 0) return visible;

  // A job that names its devices means to use them all.
  const needed = count ?? (chosen === undefined ? 1 : visible.length);
  await list.add('card-health', () => checkHealth(visible, count));
  await list.add('card-memory', () => checkMemory({ inventory, devices: visible }, needed, asked['lock-dir']));
  return visible;
}

/** Checks CANN and the job's Python as a later step would meet them: nothing is loaded for the occasion. */
async function examineSoftware(
  job: Job,
  list: Checklist,
  asked: DoctorRequest,
  host: { cann?: InstalledCann; chip?: Chip; hasCards: boolean },
) {
  const { cann, chip } = host;
  let python: Python | undefined;
  let packages: InstalledPackages = new Map();
  await list.add('python', async () => {
    python = await findPython(job, asked);
    packages = installedPackages(python);
    if (packages.has('torch')) recordPackages(job, python);
    return pass(`Python ${python.version} at ${python.executable}.`);
  });

  if (asked.device === 'npu') await list.add('cann', () => checkCann(cann, asked['cann-version'], packages));
  if (cann) await list.add('operators', () => checkOperators(cann, chip));
  if (!python) return;
  const found = python;
  await list.add('drift', () => checkPair(job, found, packages));
  await list.add('working-directory', () => checkShadowing(packages));
  if (asked.device === 'npu') {
    const installed = installedStack(python, { cann: cann?.version, chip: chip });
    const isWhole = installed.cann && installed.torch && installed.torchNpu && !list.hasFailed('drift');
    const stack = isWhole ? resolveStack({}, installed, asked.tables) : undefined;
    await list.add('grade', () =>
      stack ? checkGrade(stack, asked.strict) : skip('Needs CANN, and a torch and torch_npu that match.'),
    );
    if (packages.has('torch-npu')) await list.add('cann-python-needs', () => checkUndeclaredNeeds(packages, stack));
    if (packages.has('vllm-ascend')) await list.add('vllm-ascend', () => checkPluginChip(found, chip));
  }

  const probes = new Probes(withPython(job, python), python, asked.device, asked['timeout-minutes'] * MINUTE);
  const needed = asked.device === 'npu' ? 'torch-npu' : 'torch';
  const reasonToSkip = (...earlier: string[]) => {
    if (!packages.has(needed)) return skip(`Needs ${needed}, which setup-torch-npu installs.`);
    return list.hasFailed(...earlier) ? skip('Not tried, because of a failure above.') : undefined;
  };
  const loading = ['driver', 'cann', 'drift'];
  await list.add(
    'imports',
    () => reasonToSkip(...loading) ?? job.phase('Import the stack', () => probes.imports(cann)),
  );
  if (cann) await list.add('nnal', () => checkNnal(cann, packages, probes.torchAbi));

  const computing = [...loading, 'imports', 'device-nodes', 'operators'];
  let free: readonly NumberedDevice[] = [];
  if (asked.device === 'npu') {
    const run = async () => {
      // The imports can take minutes, in which another job may have taken a card.
      free = host.hasCards ? await findFreeDevices(asked['lock-dir']) : [];
      const [first] = free;
      return first ? job.phase('Run an operator', () => probes.operator(first)) : skip('No device is free.');
    };
    await list.add('real-operator', () => reasonToSkip(...computing) ?? run());
  }
  const pair = free.slice(0, 2);
  const mayPair = asked.device === 'cpu' || (pair.length === 2 && !chipLacks(chip, 'hccl'));
  const run = () =>
    mayPair ? job.phase('Run a collective', () => probes.collective(pair)) : skip('Needs two free devices with HCCL.');
  await list.add('collective', () => reasonToSkip(...computing, 'real-operator') ?? run());
}
