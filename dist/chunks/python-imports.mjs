import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  runPayload,
  unlessPassedBefore
} from "./python-reuse.mjs";
import {
  describeEnding,
  payloadPath
} from "./core.mjs";
import {
  Failure,
  MINUTE
} from "./cann+system-store.mjs";

// src/python/imports.ts
import { readFileSync } from "node:fs";
var PAYLOAD = "python/import_modules.py";
async function checkImports(job, python, { timeoutMs = 10 * MINUTE, ...request }) {
  const controlsTorchNpu = request.hidesTorchNpu || request.modules.includes("torch_npu");
  const { report, ...outcome } = await runPayload(job, python.executable, {
    label: "The import check",
    payload: PAYLOAD,
    args: [JSON.stringify(request)],
    // Left to itself, torch loads torch_npu and hides that error in one of its own.
    env: controlsTorchNpu ? { TORCH_DEVICE_BACKEND_AUTOLOAD: "0" } : {},
    // Not the workspace: its checkout could stand in for the install, and CANN leaves kernel_meta wherever it runs.
    cwd: job.folder,
    timeoutMs,
    quiet: true
  });
  const crash = outcome.ok && report && !report.failed ? void 0 : `Python ${describeEnding(outcome)}`;
  return { ...report, error: report?.error ?? crash, outcome };
}
function requireImports(job, python, subject, modules, probePayload) {
  const probe = probePayload && payloadPath(probePayload);
  const check = { payload: PAYLOAD, request: [modules, probe && readFileSync(probe, "utf8")] };
  return unlessPassedBefore(job, python, check, () => importOrFail(job, python, subject, { modules, probe }));
}
async function importOrFail(job, python, subject, request) {
  const { error, missing, findings, outcome } = await checkImports(job, python, { ...request, hidesTorchNpu: true });
  if (error === void 0) return findings ?? [];
  const { tail, logFile } = outcome;
  if (missing) {
    const fix2 = "Install the package that has it in a step before this one.";
    throw new Failure(`${subject} imports ${missing}, which is not installed.`, {
      cause: "package-missing",
      fix: fix2,
      tail
    });
  }
  const fix = "The end of the log has the error. Check that this release supports the installed torch.";
  const cause = outcome.endedBy === "deadline" ? "timeout" : void 0;
  throw new Failure(`${subject} cannot be imported: ${error}`, { cause, fix, tail, logFile });
}

export {
  checkImports,
  requireImports
};
