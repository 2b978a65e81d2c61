import { shared, timeoutMinutes } from '../inputs/shared.ts';
import { noteAskedVersions } from '../pip/guard/asked-versions.ts';
import { checkDrift } from '../pip/guard/drift.ts';
import { legVersions, resolveVersion } from '../pip/guard/pins.ts';
import { openInstaller } from '../pip/installers/installer.ts';
import { sourceTarget } from '../pip/projects/checkouts.ts';
import { dropsFor } from '../pip/projects/dropped.ts';
import { type DroppedRequirement, droppedAmong, installProject } from '../pip/projects/install-project.ts';
import { readProjectLists } from '../pip/projects/project-lists.ts';
import { STACK_PACKAGES } from '../pip/quirks.ts';
import { planEnvironment, plannedPython } from '../python/environment.ts';
import type { Python } from '../python/interpreter.ts';
import { targetOf } from '../python/markers.ts';
import { installedPackages, recordPackages, versionsOf } from '../python/packages.ts';
import { parseRequirements, parseWheelName, versionFits } from '../python/requirement.ts';
import { hostArch } from '../stack/chips.ts';
import { resolveStack } from '../stack/resolver/resolve.ts';
import { tablesWith } from '../stack/tables/index.ts';
import type { Tables } from '../stack/tables/rows.ts';
import { minorVersion } from '../stack/versions/wheel-version.ts';
import { BadInput } from '../system/failure.ts';
import type { Job } from '../system/job/job.ts';
import { escapeMarkdown } from '../system/text/markdown.ts';
import { MINUTE } from '../system/text/units.ts';
import { namedWheels, openWheels } from '../torch/given-wheels.ts';
import { installedStack, jobMachine } from '../torch/installed-stack.ts';
import { defineCommand } from './definition.ts';
import { INSTALLER_INPUTS, passIndexesOn } from './inputs/packages.ts';
import { PROJECT_INPUTS } from './inputs/project.ts';

export const setupPackages = defineCommand({
  name: 'setup-packages',
  role: 'set-up',
  summary: "Install a project's packages and requirements files, leaving out what would break the NPU stack.",
  example: '--packages deepspeed --requirements requirements/npu.txt',
  inputs: {
    ...PROJECT_INPUTS,
    ...shared('wheels', 'device'),
    ...INSTALLER_INPUTS,
    ...shared('dry-run'),
    ...timeoutMinutes('the install', 60),
  },
  outputs: {
    python: 'The interpreter that they are installed for.',
    requirements: 'The list of what was asked for and applies to this Python and machine.',
    installed: 'An object of the packages that this step added or changed, with their versions.',
    dropped:
      'A list of `{requirement, needed-by, reason}` for what was left out. A dry run knows only the direct ones.',
  },
  async run({ inputs, job, publish, stackFile }) {
    const { skip } = inputs;
    const deadline = performance.now() + inputs['timeout-minutes'] * MINUTE;
    const environment = await planEnvironment(job, inputs);
    const planned = plannedPython(environment);
    // The stack's wheels are setup-torch-npu's, which reads the same input.
    const givenWheels = await openWheels(inputs.wheels);
    const ownWheels = givenWheels.named.filter((wheel) => !STACK_PACKAGES.includes(parseWheelName(wheel)?.name ?? ''));
    const wheels = namedWheels(ownWheels, { python: minorVersion(planned.version), arch: hostArch() });
    const isBare = inputs.packages.length + inputs.requirements.length + wheels.length === 0;
    const packages = isBare ? [...legVersions(job).keys()] : inputs.packages;
    if (isBare && packages.length === 0)
      throw new BadInput('There is nothing to install.', 'Give packages, requirements or both.');

    const { open, locked, nightlies } = await readProjectLists(job, packages, inputs.requirements, targetOf(planned));
    const given = parseRequirements(wheels.map(({ location }) => location));
    const direct = [...locked.requirements, ...open.requirements, ...given];
    const before = installedPackages(planned);
    const dropped = droppedAmong(
      direct,
      dropsFor(
        before,
        skip,
        direct.flatMap(({ name, location }) => (location ? name : [])),
      ),
      before,
    );
    const requirements = [
      ...direct.map(({ text }) => text).filter((text) => !dropped.some(({ requirement }) => requirement === text)),
      ...[...locked.sources, ...open.sources].map((source) => `${source.editable ? '-e ' : ''}${sourceTarget(source)}`),
    ];
    publish({ requirements, dropped });
    if (inputs['dry-run']) {
      reportDropped(job, dropped);
      return job.print(requirements.join('\n'));
    }

    checkDrift(job, planned);
    const wheelFolders = [...givenWheels.folders, ...locked.wheelFolders, ...open.wheelFolders];
    const installer = await openInstaller(job, { ...inputs, wheelFolders }, environment);
    publish({ python: installer.python.executable });
    // Another version than the lock's may need other packages too.
    const moved = locked.requirements.filter(({ name }) => legVersions(job).has(name));
    const asked = [...open.requirements, ...given, ...moved];
    for (const name of nightlies)
      asked.push(
        ...parseRequirements([name + (await resolveVersion(job, name, 'nightly', () => installer.releases(name)))]),
      );
    const limits = open.constraints
      .filter(({ name }) => !STACK_PACKAGES.includes(name))
      .map(({ name, specifier }) => name + specifier);
    const numpy = skip.includes('numpy') ? [] : numpyLimit(job, planned, tablesWith(stackFile));
    const allDropped = await job.phase('Install the packages', async () => [
      ...(await installProject(job, installer, { ...locked, constraints: numpy, skip, deadline, isLocked: true })),
      ...(await installProject(job, installer, {
        ...open,
        requirements: asked,
        constraints: [...limits, ...numpy],
        skip,
        deadline,
      })),
    ]);
    await installer.ensurePip();
    recordPackages(job, installer.python);
    noteAskedVersions(job, installer.python, [...locked.requirements, ...asked, ...open.constraints]);
    passIndexesOn(job, inputs);

    const changed = [...installer.packages()].filter(([name, { version }]) => version !== before.get(name)?.version);
    publish({ installed: versionsOf(new Map(changed)), dropped: allDropped });
    reportDropped(job, allDropped);
    job.info(changed.length > 0 ? `Packages added or changed: ${changed.length}.` : 'Everything was there already.');
    const gpuBuild = changed.find(
      ([name, { version }]) => /^torch(?:vision|audio)$/.test(name) && !version.includes('+'),
    );
    if (gpuBuild && hostArch() === 'x86_64' && before.get('torch')?.version.endsWith('+cpu'))
      job.warning(
        `${gpuBuild[0]} is not a +cpu build, and may not load beside this torch. Set torch-index-url to an index that has one.`,
      );
  },
});

/** An older CANN or torch_npu fails with numpy 2. An image that has it all the same is left as it is. */
function numpyLimit(job: Job, python: Python, tables: Tables): string[] {
  const installed = installedStack(python, jobMachine(job, undefined));
  if (installed.torchNpu === undefined) return [];
  const { numpy } = resolveStack({}, installed, tables);
  return numpy && versionFits(installedPackages(python).get('numpy')?.version, numpy) ? [`numpy${numpy}`] : [];
}

function reportDropped(job: Job, dropped: readonly DroppedRequirement[]): void {
  if (dropped.length === 0) return;
  const lines = dropped.map(
    ({ requirement, 'needed-by': parent, reason }) =>
      `${requirement}${parent ? `, which ${parent} asks for` : ''}: ${reason}`,
  );
  job.notice(['Dropped:', ...lines].join('\n  '));
  job.summary(['Dropped:', '', ...lines.map((line) => `- ${escapeMarkdown(line)}`)].join('\n'));
}
