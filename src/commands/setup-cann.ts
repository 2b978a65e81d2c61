import { adoptOrInstallCann } from '../cann/adopt-or-install.ts';
import { noteExportedAtb } from '../cann/atb-abi.ts';
import { parseChecksums } from '../cann/checksums.ts';
import { exportCann, stubFolders } from '../cann/environment.ts';
import { repairHostRecord } from '../cann/host-record.ts';
import { abiOfTorchOnPath } from '../cann/vendor-scripts.ts';
import { choice, type Inputs, list, toggle, withDefault } from '../inputs/kinds.ts';
import { shared, timeoutMinutes } from '../inputs/shared.ts';
import { FRAMEWORKS, type StackRequest } from '../stack/stack.ts';
import { storeFolder } from '../system/store/store.ts';
import { MINUTE } from '../system/text/units.ts';
import { type Context, defineCommand, type Outputs } from './definition.ts';

export const setupCann = defineCommand({
  name: 'setup-cann',
  role: 'set-up',
  summary: "Find or install Huawei's CANN, and export its environment to later steps.",
  inputs: {
    ...shared('cann-version', 'chip'),
    ...shared('cann-root'),
    install: withDefault(
      choice(
        "`auto` installs unless a CANN that fits is there, but refuses to shadow a container image's own. `always` uses the store whatever else is there. Installing accepts Huawei's EULA.",
        ['auto', 'always', 'never'],
      ),
      'auto',
    ),
    nnal: {
      ...toggle(
        'NNAL, which holds ATB: `true` requires it, `false` leaves it out. Unset, an install includes it and an adopted CANN may lack it.',
      ),
      defaultText: undefined,
      absent: undefined as boolean | undefined,
    },
    ...shared('cann-mirror'),
    sha256: list(
      'Digests that the `.run` files must have, one a line: `toolkit=DIGEST`, `ops=DIGEST`, `nnal=DIGEST`, or the output of `sha256sum`.',
      (line) => line,
    ),
    stubs: toggle("Put CANN's `devlib` on the library paths, to link on a machine without a driver."),
    pythonpath: toggle("Export CANN's `PYTHONPATH`. Turn it off if CANN's packages shadow yours.", true),
    ...shared('store'),
    ...shared('store-limit'),
    ...timeoutMinutes('waiting, downloading and installing', 120),
    ...shared('strict', 'dry-run'),
  },
  outputs: {
    'cann-version': "The version in use, in Huawei's spelling.",
    'cann-home': 'Its `ASCEND_HOME_PATH`.',
    chip: "The chip family: as given, else the card's, else that of CANN's operators.",
    origin: '`found` on the machine, already in the `store`, or `installed` by this step.',
  },
  async run({ inputs, job, publish, stackFile, leg }) {
    const checksums = parseChecksums(inputs.sha256);
    if (!inputs['dry-run']) await repairHostRecord();
    const { origin, version, chip, tree, cann, hasCard } = await adoptOrInstallCann(job, {
      version: inputs['cann-version'],
      chip: inputs.chip,
      root: inputs['cann-root'],
      install: inputs.install,
      nnal: inputs.nnal,
      mirrors: inputs['cann-mirror'],
      checksums,
      store: storeFolder(inputs.store),
      storeLimit: inputs['store-limit'],
      strict: inputs.strict,
      dryRun: inputs['dry-run'],
      timeoutMs: inputs['timeout-minutes'] * MINUTE,
      otherVersions: otherVersions({ stackFile, leg }),
      stackFile,
    });
    const options = { stubs: inputs.stubs, pythonpath: inputs.pythonpath, abi: abiOfTorchOnPath() };
    const home = cann && (await exportCann(job, inputs.nnal === false ? { ...cann, nnal: undefined } : cann, options));
    if (home && !inputs['dry-run']) noteExportedAtb(job);
    publish({ 'cann-version': version, 'cann-home': home ?? tree, chip, origin });
    if (home) job.info(`Using CANN ${version}${chip ? ` for ${chip}` : ''} at ${home}.`);
    if (home && inputs.stubs && stubFolders(home).length === 0)
      job.warning(`stubs is on, but ${home} has no devlib: linking against the driver will fail.`);
    else if (hasCard && inputs.stubs)
      job.warning('stubs is on although this machine has a card: a program may load a stub and find no device.');
    if (!hasCard) job.summary('No NPU was found here, so no device was tested.');
    return version;
  },
  post: repairHostRecord,
});

function otherVersions({ stackFile, leg }: Pick<Context<Inputs, Outputs>, 'stackFile' | 'leg'>): StackRequest {
  const value = (name: string) => leg?.[name]?.toString() || stackFile?.values.get(name);
  const names = ['torch', 'torch-npu', 'python', 'vllm-ascend', 'framework'].map((name) => `${name}-version`);
  return {
    ...Object.fromEntries(names.map((name) => [name, value(name)])),
    framework: FRAMEWORKS.find((name) => name === value('framework')?.toLowerCase().replace('_', '-')),
  };
}
