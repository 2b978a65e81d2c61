import { payloadPath } from '../system/bundle.ts';
import { Failure } from '../system/failure.ts';
import type { Job } from '../system/job/job.ts';
import { describeEnding } from '../system/process/supervisor.ts';
import { MINUTE } from '../system/text/units.ts';
import type { Python } from './interpreter.ts';
import { runPayload } from './payload.ts';
import { saveByteCode } from './reuse/byte-code.ts';

interface ImportRequest {
  /** `module:attribute` also reads the attribute, for a package that loads most of itself on first use. */
  readonly modules: readonly string[];
  readonly skipsAbsent?: boolean;
  /** For a check of packages alone: a machine without CANN cannot load torch_npu. */
  readonly hidesTorchNpu?: boolean;
  /** A Python file whose `probe()` runs after the imports, and returns a list of findings. */
  readonly probe?: string;
  readonly timeoutMs?: number;
}

interface ImportReport {
  readonly imported?: readonly string[];
  readonly findings?: readonly string[];
  readonly torchAbi?: number;
  readonly failed?: string;
  readonly error?: string;
  readonly trace?: string;
  /** The module that Python did not find, if that was the error. */
  readonly missing?: string | null;
}

/** Imports the modules in a child. `error` is set unless all of them loaded and Python ended well. */
export async function checkImports(job: Job, python: Python, { timeoutMs = 10 * MINUTE, ...request }: ImportRequest) {
  const controlsTorchNpu = request.hidesTorchNpu || request.modules.includes('torch_npu');
  const { report, ...outcome } = await runPayload<ImportReport>(job, python.executable, {
    label: 'The import check',
    payload: 'python/import_modules.py',
    args: [JSON.stringify(request)],
    // Left to itself, torch loads torch_npu and hides that error in one of its own.
    env: controlsTorchNpu ? { TORCH_DEVICE_BACKEND_AUTOLOAD: '0' } : {},
    // Not the workspace: its checkout could stand in for the install, and CANN leaves kernel_meta wherever it runs.
    cwd: job.folder,
    timeoutMs,
    quiet: true,
  });
  const crash = outcome.ok && report && !report.failed ? undefined : `Python ${describeEnding(outcome)}`;
  return { ...report, error: report?.error ?? crash, outcome };
}

/**
 * Fails unless a framework's modules load, as far as that can be told without CANN. Returns the findings of
 * `probePayload`, which runs in the same child.
 */
export async function requireImports(
  job: Job,
  python: Python,
  subject: string,
  modules: string[],
  probePayload?: string,
) {
  const request = { modules, probe: probePayload && payloadPath(probePayload), hidesTorchNpu: true };
  const { error, missing, findings, outcome } = await checkImports(job, python, request);
  if (error === undefined) {
    await saveByteCode(job, { ranUsersCode: false });
    return findings ?? [];
  }
  const { tail, logFile } = outcome;
  if (missing) {
    const fix = 'Install the package that has it in a step before this one.';
    throw new Failure(`${subject} imports ${missing}, which is not installed.`, {
      cause: 'package-missing',
      fix,
      tail,
    });
  }
  const fix = 'The end of the log has the error. Check that this release supports the installed torch.';
  const cause = outcome.endedBy === 'deadline' ? 'timeout' : undefined;
  throw new Failure(`${subject} cannot be imported: ${error}`, { cause, fix, tail, logFile });
}
