import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  buildApex
} from "./commands-build-apex.mjs";
import "./commands-inputs-build.mjs";
import "./compile+compile-sources.build-cache.mjs";
import "./compile+compile-limit+compile-wheels.mjs";
import "./compile+compile-sources.git.mjs";
import "./compile-sources-git-environment.mjs";
import "./python-imports.mjs";
import "./system-download-transfer.mjs";
import "./system-download-request.mjs";
import "./pip-installers+torch.mjs";
import "./python+python-reuse.mjs";
import "./system-programs.mjs";
import "./stack-resolver.mjs";
import "./python.mjs";
import "./diagnose-rules.mjs";
import "./system-certificates.mjs";
import "./python+python-project-files.mjs";
import "./python-requirement.mjs";
import "./stack-tables.mjs";
import "./stack-versions-cann-request.mjs";
import "./renovatebot-pep440.mjs";
import "./exodus-bytes.mjs";
import "./actions-http-client.mjs";
import "./semver.mjs";
import "./core.mjs";
import "./cann.mjs";
import "./cann+system-store.mjs";
import "./bundler-runtime.mjs";
export {
  buildApex
};
