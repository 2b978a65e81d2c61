import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  setupTorchNpu
} from "./commands-setup-torch-npu.mjs";
import "./pip-installers+torch.mjs";
import "./system.mjs";
import "./stack-resolver.mjs";
import "./python+python-reuse.mjs";
import "./python.mjs";
import "./diagnose-rules.mjs";
import "./python+python-project-files.mjs";
import "./python-requirement.mjs";
import "./stack-tables.mjs";
import "./renovatebot-pep440.mjs";
import "./exodus-bytes.mjs";
import "./stack-versions-cann-request.mjs";
import "./semver.mjs";
import "./core.mjs";
import "./cann.mjs";
import "./cann+system-store.mjs";
import "./bundler-runtime.mjs";
export {
  setupTorchNpu
};
