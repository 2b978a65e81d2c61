import { correctAtbAbi } from '../cann/atb-abi.ts';
import { abiOfTorchOnPath } from '../cann/vendor-scripts.ts';
import { exportGuard, liftGuard } from '../pip/guard/guard.ts';
import { withOutrankingPins } from '../pip/guard/pins.ts';
import { projectPage } from '../pip/indexes/index-client.ts';
import { isUrl, NONE } from '../pip/indexes/sources.ts';
import { isSatisfied, recordPackages } from '../python/packages.ts';
import { parseRequirement } from '../python/requirement.ts';
import { installStack, type StackInstall } from './install.ts';

/** Installs what is missing, and prepares later steps for the stack. */
export async function setUpStack(work: StackInstall, guard: boolean) {
  const { job, installer, chosen, plan } = work;
  const packages = installer.packages();
  const isFound = withOutrankingPins(job, await installer.pins(), plan.requirements)
    .map(parseRequirement)
    .every((need) => need && isSatisfied(need, packages));
  const links = isFound ? undefined : await job.phase('Install the torch stack', () => installStack(work));
  // Moves what the job's pins do not allow.
  await installer.install([], { timeoutMs: work.timeoutMs });
  await installer.ensurePip();
  recordPackages(job, installer.python);

  const abi = chosen.stack.device === 'npu' ? abiOfTorchOnPath() : undefined;
  if (abi !== undefined) correctAtbAbi(job, abi === 1);
  if (!guard) liftGuard(job, installer.python);
  const origins = { links, untried: isFound ? namedCpuTorch(work) : [] };
  const constraints = guard ? exportGuard(job, installer.python, installer.pipSettings, origins) : '';
  return { origin: isFound ? 'found' : 'installed', constraints };
}

/** Where the user says that an image's `+cpu` torch can be had again. */
function namedCpuTorch({ choice, chosen, plan }: StackInstall): string[] {
  const index = choice['torch-index-url'];
  if (index === undefined || index === NONE || plan.indexNeeds.torch === 'unused' || !chosen.stack.needsCpuIndex)
    return [];
  return [isUrl(index) ? projectPage(index, 'torch') : index];
}
