import { holdAskedVersions, reportUnmetPins } from '../frameworks/pins.ts';
import { loadRecipe } from '../frameworks/registry.ts';
import { defaultFramework, requireCheckout } from '../frameworks/setup.ts';
import { shared } from '../inputs/shared.ts';
import { checkDrift } from '../pip/guard/drift.ts';
import { Installer, openInstaller } from '../pip/installers/installer.ts';
import { announceEnvironment, planEnvironment, plannedPython } from '../python/environment.ts';
import { frameworkPins } from '../stack/framework-pins.ts';
import { enforceGrade, resolveStack } from '../stack/resolver/resolve.ts';
import { tablesWith } from '../stack/tables/index.ts';
import { Failure } from '../system/failure.ts';
import { noteEnvironment } from '../system/job/state.ts';
import { installedStack, jobMachine } from '../torch/installed-stack.ts';
import type { SetupRequest } from '../train/recipe.ts';
import { type Context, defineCommand } from './definition.ts';
import { INSTALLER_INPUTS } from './inputs/packages.ts';
import { frameworkCheckout } from './inputs/source-dir.ts';
import { frameworkInput } from './inputs/training.ts';

export const FRAMEWORK_OUTPUTS = {
  framework: 'The framework, which a later `smoke-test` uses unless it is given another.',
  'framework-version': 'Its installed version.',
  grade: 'The grade of the stack with this framework on it.',
  python: 'The interpreter that it is installed for.',
};

export const setupFramework = defineCommand({
  name: 'setup-framework',
  role: 'set-up',
  summary: 'Install ColossalAI, verl or MindSpeed-RL, from a release or a checkout, leaving the torch stack as it is.',
  example: '--framework verl',
  inputs: {
    ...frameworkInput('the one in `source-dir`, else `colossalai`'),
    ...shared('framework-version', 'source-dir', 'device', 'chip', 'cann-root'),
    ...INSTALLER_INPUTS,
    ...shared('git-mirror'),
    ...shared('strict', 'dry-run'),
  },
  outputs: {
    ...FRAMEWORK_OUTPUTS,
    requirements: 'In a dry run, the list of what it installs, for filling the wheel folder of an offline host.',
    'without-dependencies': 'In a dry run, those of `requirements` that are installed with `--no-deps`.',
  },
  async run(context) {
    const { inputs, job, publish, publishStack } = context;
    const sourceDir = frameworkCheckout(context, inputs.framework);
    const framework = inputs.framework ?? defaultFramework(sourceDir);
    publishStack({ framework });
    const recipe = await loadRecipe(framework);
    requireCheckout(framework, recipe.title, sourceDir);
    const environment = announceEnvironment(job, await planEnvironment(job, inputs));
    const machine = jobMachine(job, inputs['cann-root']);
    const installed = installedStack(plannedPython(environment), machine, recipe.distribution);
    if (installed.torch === undefined && !inputs['dry-run']) {
      throw new Failure(`${recipe.title} needs torch, and this job's Python environment has none.`, {
        cause: 'package-missing',
        fix: 'Run setup-torch-npu first, with the same python, venv and device. It installs the torch that fits, and guards it.',
      });
    }

    const tables = tablesWith(context.stackFile);
    const version = sourceDir ? undefined : inputs['framework-version'];
    const stackWith = (companions: typeof installed.companions) =>
      resolveStack({ ...inputs, framework, 'framework-version': version }, { ...installed, companions }, tables);
    const found = stackWith(installed.companions);
    // A triton-ascend that the framework pins is graded after the install, which may replace it.
    const pinsTriton = 'triton-ascend' in frameworkPins(tables, found).pins;
    const stack = pinsTriton ? stackWith({ ...installed.companions, 'triton-ascend': undefined }) : found;
    publishStack({ grade: stack.grade });
    enforceGrade(stack, inputs.strict, job);
    const plan = { recipe, stack, tables, sourceDir, isVersionAsked: version !== undefined };
    if (inputs['dry-run']) {
      const installer = new Installer(job, plannedPython(environment), inputs, false);
      const { withDependencies = [], withoutDependencies = [] } =
        recipe.requirements?.({ ...plan, job, inputs, installer }) ?? {};
      publish({
        'framework-version': sourceDir ? undefined : stack.frameworkVersion,
        requirements: [...withDependencies, ...withoutDependencies],
        'without-dependencies': withoutDependencies,
      });
      return job.print([...withDependencies, ...withoutDependencies.map((text) => `${text}  # --no-deps`)].join('\n'));
    }

    checkDrift(job, environment.python);
    const installer = await openInstaller(job, inputs, environment);
    noteEnvironment(job, installer.python, { framework });
    publishStack({ python: installer.python.executable });
    await setUpFramework(context, installer, plan);
  },
});

type FrameworkContext = Context<
  ReturnType<typeof shared<'git-mirror' | 'framework-version' | 'store' | 'strict'>>,
  typeof FRAMEWORK_OUTPUTS
>;

interface FrameworkPlan extends Omit<SetupRequest, 'job' | 'installer' | 'inputs'> {
  readonly recipe: Awaited<ReturnType<typeof loadRecipe>>;
}

/** Installs the framework on a stack whose grade has been accepted, and lowers the grade if other versions stay. */
export async function setUpFramework(
  { job, inputs, publishStack }: FrameworkContext,
  installer: Installer,
  plan: FrameworkPlan,
) {
  const { recipe, stack, tables } = plan;
  const request = { ...plan, job, installer, inputs };
  const asked = await holdAskedVersions(request);
  const { version } = await recipe.install(request);
  publishStack({ 'framework-version': version });
  if ('triton-ascend' in frameworkPins(tables, stack).pins) {
    const { framework, frameworkVersion, device } = stack;
    const installed = { ...installedStack(installer.python, { cann: stack.cann, chip: stack.chip }), frameworkVersion };
    const finished = resolveStack({ framework, device }, installed, tables);
    publishStack({ grade: finished.grade });
    if (finished.grade !== stack.grade) enforceGrade(finished, inputs.strict, job);
  }
  if (reportUnmetPins(request, recipe.title, asked, inputs.strict)) publishStack({ grade: 'unverified' });
  job.info(`${recipe.title} ${version} is ready.`);
}
