// All that is known about the records of earlier releases. Code elsewhere sees only today's form.
import type { JobRecord, StepRecord, StoredRecord, StoredStep } from './record-schema.ts';
import { TARGET } from './reruns.ts';
import type { Role } from './roles.ts';

/** Of the commands that were released before steps had roles. The others of that time set up. */
const OLD_ROLES = new Map<string, Role>([
  ['build-apex', 'build'],
  ['build-vllm-ascend', 'build'],
  ['smoke-test', 'train'],
  ['up', 'train'],
  ['run', 'test'],
  ['diagnose', 'diagnose'],
  ['bisect', 'rebuild'],
  ['reproduce', 'rebuild'],
  ['matrix', 'housekeeping'],
  ['prune', 'housekeeping'],
  ['report', 'housekeeping'],
  ['resolve', 'housekeeping'],
]);

export function upgradeRecord(stored: StoredRecord): JobRecord {
  const { host, steps, version } = stored;
  return {
    ...stored,
    id: stored.id ?? steps[0]?.id ?? '',
    host: { ...host, inWorkflow: host.inWorkflow ?? Boolean(host.runUrl) },
    steps: steps.map((step) => upgradeStep(step, version === undefined)),
  };
}

function upgradeStep(step: StoredStep, isOfFirstRelease: boolean): StepRecord {
  const { command, role, inputs, outputs } = step;
  if (role) return { reachedRun: false, ...step, role };
  // A subject leaves out the values that are defaults, as `device: npu` is.
  const subject = Object.entries(inputs ?? {}).filter(([name, text]) => TARGET.includes(name) && text !== 'npu');
  // In the first release a `diagnose` that found nothing did not say that the job had failed.
  const foundNothing = command === 'diagnose' && outputs.cause === 'none' && outputs.blame !== 'code';
  return {
    ...step,
    role: OLD_ROLES.get(command) ?? 'set-up',
    subject: inputs && Object.fromEntries(subject),
    // `up` wrote a trace once its training had begun.
    reachedRun: command === 'run' || command === 'smoke-test' || 'trace' in outputs,
    ...(isOfFirstRelease && foundNothing && { jobStatus: 'success' }),
  };
}
