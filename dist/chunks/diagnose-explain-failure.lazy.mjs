import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  explainFailure,
  testsFailedByThemselves,
  withFinding
} from "./diagnose.mjs";
import "./system-job-outcome.mjs";
import "./npu-visible-devices.mjs";
import "./diagnose-rules+diagnose-scan.mjs";
import "./diagnose-rules.mjs";
import "./stack-cann-python-needs.mjs";
import "./exodus-bytes.mjs";
import "./core.mjs";
import "./cann+system-job.mjs";
import "./system-store.mjs";
import "./bundler-runtime.mjs";
export {
  explainFailure,
  testsFailedByThemselves,
  withFinding
};
