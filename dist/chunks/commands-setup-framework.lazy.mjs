import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  setupFramework
} from "./commands-setup-framework.mjs";
import "./commands-inputs-git.mjs";
import "./commands-inputs-training.mjs";
import "./train-built-in-expected-loss.mjs";
import "./train-model.mjs";
import "./commands-inputs-packages.mjs";
import "./python-index-client.mjs";
import "./python-interpreter.mjs";
import "./python-payload.mjs";
import "./python-packages.mjs";
import "./stack-resolver.mjs";
import "./stack-answer.mjs";
import "./system-reaper.mjs";
import "./system-bundle.mjs";
import "./stack-tables.mjs";
import "./stack-wheel-version.mjs";
import "./commands-inputs-shared.mjs";
import "./commands-definition.mjs";
import "./system-suggest.mjs";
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
  setupFramework
};
