import { holdAskedVersions, reportUnmetPins } from '../frameworks/pins.ts';
import { loadRecipe } from '../frameworks/registry.ts';
import { defaultFramework, requireCheckout } from '../frameworks/setup.ts';
import { shared } from '../inputs/shared.ts';
import { checkDrift } from '../pip/guard/drift.ts';
import { Installer, openInstaller } from '../pip/installers/installer.ts';
import { planEnvironment, plannedPython } from '../python/environment.ts';
import { frameworkPins } from '../stack/framework-pins.ts';
import { enforceGrade, resolveStack } from '../stack/resolver/resolve.ts';
import { tablesWith } from '../stack/tables/index.ts';
import { Failure } from '../system/failure.ts';
import { installedStack, jobMachine } from '../torch/installed-stack.ts';
import { defineCommand } from './definition.ts';
import { INSTALLER_INPUTS } from './inputs/packages.ts';
import { frameworkCheckout } from './inputs/source-dir.ts';
import { frameworkInput } from './inputs/training.ts';

export const setupFramework = defineCommand({
  name: 'setup-framework',
  role: 'set-up',
  summary: 'Install ColossalAI, verl or MindSpeed-RL, from a release or a checkout, leaving the torch stack as it is.',
  inputs: {
    ...frameworkInput('the one in `source-dir`, else `colossalai`'),
    ...shared('framework-version', 'source-dir', 'device', 'chip', 'cann-root'),
    ...INSTALLER_INPUTS,
    ...shared('git-mirror'),
    ...shared('strict', 'dry-run'),
  },
  outputs: {
    framework: 'The framework, which a later `smoke-test` uses unless it is given another.',
    'framework-version': 'Its installed version.',
    grade: 'The grade of the stack with this framework on it.',
    python: 'The interpreter that it is installed for.',
    requirements: 'In a dry run, the list of what it installs, for filling the wheel folder of an offline host.',
    'without-dependencies': 'In a dry run, those of `requirements` that are installed with `--no-deps`.',
  },
  async run(command) {
    const { job, publish, stackFile, deferCheck } = command;
    const sourceDir = frameworkCheckout(command, command.inputs.framework);
    const inputs = { ...command.inputs, 'source-dir': sourceDir };
    const framework = inputs.framework ?? defaultFramework(sourceDir);
    publish({ framework });
    const recipe = await loadRecipe(framework);
    requireCheckout(framework, recipe.title, sourceDir);
    const environment = await planEnvironment(job, inputs);
    const machine = jobMachine(job, inputs['cann-root']);
    const installed = installedStack(plannedPython(environment), machine, recipe.distribution);
    if (installed.torch === undefined && !inputs['dry-run']) {
      throw new Failure(`${recipe.title} needs torch, and this job's Python environment has none.`, {
        cause: 'package-missing',
        fix: 'Run setup-torch-npu first, with the same python, venv and device. It installs the torch that fits, and guards it.',
      });
    }

    const tables = tablesWith(stackFile);
    const version = sourceDir ? undefined : inputs['framework-version'];
    const stackWith = (companions: typeof installed.companions) =>
      resolveStack({ ...inputs, framework, 'framework-version': version }, { ...installed, companions }, tables);
    const found = stackWith(installed.companions);
    // A triton-ascend that the framework pins is graded after the install, which may replace it.
    const pinsTriton = 'triton-ascend' in frameworkPins(tables, found).pins;
    const stack = pinsTriton ? stackWith({ ...installed.companions, 'triton-ascend': undefined }) : found;
    publish({ grade: stack.grade });
    enforceGrade(stack, inputs.strict, job);
    const request = { job, stack, tables, sourceDir, isVersionAsked: version !== undefined, inputs };
    if (inputs['dry-run']) {
      const installer = new Installer(job, plannedPython(environment), inputs, false);
      const { withDependencies = [], withoutDependencies = [] } =
        recipe.requirements?.({ ...request, installer }) ?? {};
      publish({
        'framework-version': sourceDir ? undefined : stack.frameworkVersion,
        requirements: [...withDependencies, ...withoutDependencies],
        'without-dependencies': withoutDependencies,
      });
      return job.print([...withDependencies, ...withoutDependencies.map((text) => `${text}  # --no-deps`)].join('\n'));
    }

    checkDrift(job, environment.python);
    const installer = await openInstaller(job, inputs, environment);
    const setUp = { ...request, installer, deferCheck };
    const asked = await holdAskedVersions(setUp);
    const result = await recipe.install(setUp);
    publish({ 'framework-version': result.version, python: installer.python.executable });
    if (pinsTriton) {
      const triton = installer.packages().get('triton-ascend')?.version;
      const finished = stackWith({ ...installed.companions, 'triton-ascend': triton });
      publish({ grade: finished.grade });
      enforceGrade(finished, inputs.strict, job);
    }
    if (reportUnmetPins(setUp, recipe.title, asked, inputs.strict)) publish({ grade: 'unverified' });
    job.info(`${recipe.title} ${result.version} is ready.`);
  },
});
