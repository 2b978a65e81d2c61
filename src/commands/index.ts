import type { Command } from './definition.ts';

/** Each command loads on demand, so that none pays for another's imports. */
export const COMMANDS: ReadonlyMap<string, () => Promise<Command>> = new Map<string, () => Promise<Command>>([
  // One line each: ['setup-cann', async () => (await import('./setup-cann.ts')).setupCann],
  ['setup-torch-npu', async () => (await import('./setup-torch-npu.ts')).setupTorchNpu],
  ['setup-cann', async () => (await import('./setup-cann.ts')).setupCann],
  ['doctor', async () => (await import('./doctor.ts')).doctor],
  ['reserve-npu', async () => (await import('./reserve-npu.ts')).reserveNpu],
  ['prune', async () => (await import('./prune.ts')).prune],
  ['matrix', async () => (await import('./matrix.ts')).matrix],
  ['resolve', async () => (await import('./resolve.ts')).resolve],
  ['setup-framework', async () => (await import('./setup-framework.ts')).setupFramework],
  ['build-apex', async () => (await import('./build-apex.ts')).buildApex],
  ['build-vllm-ascend', async () => (await import('./build-vllm-ascend.ts')).buildVllmAscend],
  ['smoke-test', async () => (await import('./smoke-test.ts')).smokeTest],
  ['diagnose', async () => (await import('./diagnose.ts')).diagnose],
  ['report', async () => (await import('./report.ts')).report],
  ['up', async () => (await import('./up.ts')).up],
]);
