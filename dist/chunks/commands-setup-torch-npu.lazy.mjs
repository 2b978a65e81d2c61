import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  setupTorchNpu
} from "./commands-setup-torch-npu.mjs";
import "./python-triton.mjs";
import "./commands-inputs-packages.mjs";
import "./python-verify.mjs";
import "./python-index-client.mjs";
import "./python-interpreter.mjs";
import "./python-payload.mjs";
import "./python-packages.mjs";
import "./system-markdown.mjs";
import "./stack-resolver.mjs";
import "./stack-answer.mjs";
import "./system-reaper.mjs";
import "./system-bundle.mjs";
import "./stack-tables.mjs";
import "./stack-wheel-version.mjs";
import "./cann-activate.mjs";
import "./commands-inputs-shared.mjs";
import "./npu-inventory.mjs";
import "./npu-smi.mjs";
import "./commands-definition.mjs";
import "./system-suggest.mjs";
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
import "./system-mask.mjs";
import "./system-files.mjs";
import "./runtime.mjs";
export {
  setupTorchNpu
};
