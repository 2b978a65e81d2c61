import { join } from 'node:path';
import { findCanns } from '../cann/find.ts';
import type { Python } from '../python/interpreter.ts';
import { installedPackages } from '../python/packages.ts';
import { FRAMEWORKS, type Framework, type Installed } from '../stack/stack.ts';
import { isFile } from '../system/files.ts';
import type { Job } from '../system/job.ts';
import { glibcVersion } from '../system/machine.ts';

/** The framework whose package a checkout holds, else ColossalAI. */
export function defaultFramework(sourceDir: string | undefined): Framework {
  const isInCheckout = (name: string) => sourceDir && isFile(join(sourceDir, name.replace('-', '_'), '__init__.py'));
  return FRAMEWORKS.find(isInCheckout) ?? 'colossalai';
}

/** What the resolver must keep: the stack that is there, with the framework's own distribution if it has one. */
export function installedStack(job: Job, python: Python, distribution: string | undefined): Installed {
  const packages = installedPackages(python);
  const [cann] = findCanns(job);
  return {
    cann: cann?.version,
    chip: cann?.chips.length === 1 ? cann.chips[0] : undefined,
    pythons: [python.version],
    glibc: glibcVersion(),
    torch: packages.get('torch')?.version,
    torchNpu: packages.get('torch-npu')?.version,
    vllmAscend: packages.get('vllm-ascend')?.version,
    frameworkVersion: distribution === undefined ? undefined : packages.get(distribution)?.version,
  };
}
