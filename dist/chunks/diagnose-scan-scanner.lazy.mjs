import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  LINE_BREAK,
  Scanner,
  rulesMatching,
  scanText,
  withoutNoise
} from "./diagnose-rules+diagnose-scan.mjs";
import "./diagnose-rules.mjs";
import "./stack-cann-python-needs.mjs";
import "./core.mjs";
import "./cann+system-job.mjs";
import "./system-store.mjs";
import "./bundler-runtime.mjs";
export {
  LINE_BREAK,
  Scanner,
  rulesMatching,
  scanText,
  withoutNoise
};
