import { existsSync } from 'node:fs';
import { diagnoseJob } from '../diagnose/diagnose-job.ts';
import { diagnoseScans } from '../diagnose/diagnosis.ts';
import { saveEvidence } from '../diagnose/evidence.ts';
import { readNamedLogs } from '../diagnose/log-file.ts';
import { present } from '../diagnose/presentation.ts';
import { localFacts, readJobFacts } from '../diagnose/read-job-facts.ts';
import { path } from '../inputs/kinds.ts';
import { messageOf } from '../system/failure.ts';
import { JOB_FOLDER_VARIABLE } from '../system/job/folder.ts';
import { defineCommand } from './definition.ts';

export const diagnose = defineCommand({
  name: 'diagnose',
  role: 'diagnose',
  summary: 'Name the cause of a failure, whose fault it is, and whether a re-run can help.',
  example: 'train.log',
  ignoresStackFile: true,
  argument: 'log',
  inputs: {
    log: path(
      "A log file, its `.gz`, or a folder of logs. Without it, the job record, CANN's logs, the out-of-memory counter and the stack's drift are read.",
    ),
  },
  outputs: {
    cause:
      'An id from the [troubleshooting page](troubleshooting.md), the cause that a failed command gave, or `none`.',
    blame: '`runner`, `environment`, `code` or `unknown`.',
    retry: 'Whether running the job again, unchanged, can help.',
    message: 'What went wrong.',
    line: 'The line of the log that shows the cause. With `none`, the first real error.',
    fix: 'What to do about it.',
    evidence: 'A folder to upload: the diagnosis and the logs, with secrets masked.',
  },
  async run({ inputs, job, publish }) {
    let { log } = inputs;
    if (log && job.host === 'action' && !existsSync(log)) {
      // The job may have failed before the step that writes it.
      job.warning(`There is no log at ${log}, so the job itself is examined.`);
      log = undefined;
    }
    // At a desk, a log may be another machine's.
    const isOfThisJob = Boolean(!log || job.record.read().host.inWorkflow || process.env[JOB_FOLDER_VARIABLE]);
    const logs = log && (await readNamedLogs(job, log));
    const findings = logs
      ? { logs, diagnosis: diagnoseScans(logs, isOfThisJob ? readJobFacts(job) : localFacts(job)) }
      : await diagnoseJob(job);
    const { cause, blame, retry, message, line = '', fix } = findings.diagnosis;
    publish({ cause, blame, retry, message, line, fix });
    present(job, findings.diagnosis);
    try {
      publish({ evidence: await saveEvidence(job, findings, isOfThisJob) });
    } catch (error) {
      // A full disk is one of the things that this is run to find.
      job.warning(`The evidence cannot be saved: ${messageOf(error)}`);
    }
  },
});
