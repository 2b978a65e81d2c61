import { existsSync } from 'node:fs';
import type { StepRequest } from '../recipe.ts';
import type { NodeProof } from '../witness/proof.ts';
import { reproductionsFolder } from '../witness/witness.ts';
import { describeCoverage } from './coverage.ts';

type Publish = (outputs: object) => void;

export function publishReproduction(request: StepRequest, publish: Publish): void {
  if (existsSync(reproductionsFolder(request))) publish({ reproduction: reproductionsFolder(request) });
}

export function reportKernels(request: StepRequest, ranks: readonly NodeProof[], publish: Publish): void {
  const { job } = request;
  if (!request.checksKernels) {
    job.warning('check-kernels does nothing in a CPU rehearsal: no NPU kernel ran.');
    return;
  }
  publishReproduction(request, publish);
  const { text, markdown, gap } = describeCoverage(ranks);
  if (gap) job.warning(gap);
  job.info(text);
  job.summary(markdown);
}
