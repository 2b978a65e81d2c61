import { loadRecipe } from '../frameworks/registry.ts';
import { shared } from '../inputs/shared.ts';
import { saveByteCode } from '../python/reuse/byte-code.ts';
import { FRAMEWORKS } from '../stack/stack.ts';
import { tablesWith } from '../stack/tables/index.ts';
import { userCommand } from '../train/command.ts';
import { runSmokeTest } from '../train/smoke.ts';
import { describeEnd, describeProof, headline, metricsOf } from '../train/summary.ts';
import { defineCommand } from './definition.ts';
import { RAY_PLAN_INPUTS, RAY_TRAINER_OUTPUTS } from './inputs/ray.ts';
import {
  COMMAND_ARGUMENTS,
  commandLine,
  frameworkInput,
  NOTIFY_NODES,
  refuseUnreadInputs,
  STEP_INPUTS,
  STEP_SUBJECT,
} from './inputs/training.ts';

export const smokeTest = defineCommand({
  name: 'smoke-test',
  role: 'train',
  subjectInputs: STEP_SUBJECT,
  summary: 'Take a training step, with a framework or your own script, and prove that it happened.',
  rest: COMMAND_ARGUMENTS,
  inputs: {
    ...frameworkInput('the one that this job set up, else `torch`'),
    ...RAY_PLAN_INPUTS,
    ...shared('device'),
    ...STEP_INPUTS,
    ...shared('chip', 'cann-root', 'python', 'venv', 'store', 'store-limit', 'dry-run'),
  },
  outputs: {
    verdict: '`passed` on the NPU, `rehearsed` on the CPU, or `failed`.',
    device: 'Where the step was to run, and did unless it failed: `npu` or `cpu`.',
    loss: "Rank 0's loss: of the first step for torch and ColossalAI, else the last value it called `backward` on.",
    metrics:
      "JSON: `ranks`, `steps`, `step-seconds`, `peak-memory-bytes`, `cpu-fallbacks`, `kernels`, and the framework's own.",
    trace: "Path of a small JSON file with each step's figures, to keep as a `baseline`.",
    reproduction: 'If `check-kernels` found a wrong kernel on this node: the folder that repeats it, to upload.',
    ...RAY_TRAINER_OUTPUTS,
  },
  onFailure: NOTIFY_NODES,
  async run({ inputs: given, job, publish, stackFile, rest }) {
    const { device } = given;
    publish(given['dry-run'] ? { device } : { device, verdict: 'failed' });
    const inputs = { ...given, command: commandLine(given.command, rest) };
    const setUp = FRAMEWORKS.find((name) => name === job.record.read().stack.framework);
    const trainer = inputs.command ? userCommand : await loadRecipe(inputs.framework ?? setUp ?? 'torch');
    refuseUnreadInputs(trainer, inputs);

    const asked = { ...inputs, tables: tablesWith(stackFile) };
    const proven = await runSmokeTest<typeof asked>(job, trainer, asked, publish);
    if (proven === undefined) return;
    const loss = proven.loss ?? proven.ranks[0]?.step?.loss;
    publish({ verdict: device === 'npu' ? 'passed' : 'rehearsed', loss, metrics: metricsOf(proven) });
    job.summary(describeProof(trainer.title, device, proven));
    job.info([headline(trainer.title, device, proven), describeEnd(proven)].filter(Boolean).join('\n'));
    await saveByteCode(job, { ranUsersCode: inputs.command !== undefined });
  },
});
