import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  setupCann
} from "./cann-provide.mjs";
import "./cann-activate.mjs";
import "./commands-inputs-shared.mjs";
import "./npu-inventory.mjs";
import "./npu-smi.mjs";
import "./commands-definition.mjs";
import "./system-suggest.mjs";
import "./cann-checksums.mjs";
import "./cann-vendor-scripts.mjs";
import "./cann-search-paths.mjs";
import "./cann-installation.mjs";
import "./system-store.mjs";
import "./system-lock.mjs";
import "./stack-stack.mjs";
import "./system-probe.mjs";
import "./system-holder.mjs";
import "./system-machine.mjs";
import "./system-child-environment.mjs";
import "./system-process-tree.mjs";
import "./system-units.mjs";
import "./stack-cann-version.mjs";
import "./semver-classes-range.mjs";
import "./stack-hardware.mjs";
import "./stack-version-request.mjs";
import "./system-failure.mjs";
import "./system-files.mjs";
import "./runtime.mjs";
export {
  setupCann
};
