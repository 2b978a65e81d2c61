import type { Command } from './definition.ts';

/** In the order of the help and the reference. Each command loads on demand, so that none pays for another's imports. */
export const COMMANDS: ReadonlyMap<string, () => Promise<Command>> = new Map<string, () => Promise<Command>>([
  ['setup-cann', async () => (await import('./setup-cann.ts')).setupCann],
  ['setup-torch-npu', async () => (await import('./setup-torch-npu.ts')).setupTorchNpu],
  ['build-vllm-ascend', async () => (await import('./build-vllm-ascend.ts')).buildVllmAscend],
  ['build-apex', async () => (await import('./build-apex.ts')).buildApex],
  ['setup-framework', async () => (await import('./setup-framework.ts')).setupFramework],
  ['smoke-test', async () => (await import('./smoke-test.ts')).smokeTest],
  ['doctor', async () => (await import('./doctor.ts')).doctor],
  ['reserve-npu', async () => (await import('./reserve-npu.ts')).reserveNpu],
  ['diagnose', async () => (await import('./diagnose.ts')).diagnose],
  ['matrix', async () => (await import('./matrix.ts')).matrix],
  ['report', async () => (await import('./report.ts')).report],
  ['resolve', async () => (await import('./resolve.ts')).resolve],
  ['up', async () => (await import('./up.ts')).up],
  ['prune', async () => (await import('./prune.ts')).prune],
]);
