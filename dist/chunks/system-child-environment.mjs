import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);

// src/system/child-environment.ts
var RUNNER_CHANNELS = /^(GITHUB_(ENV|OUTPUT|PATH|STATE|STEP_SUMMARY)$|ACTIONS_)/;
function childEnvironment(changes = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !RUNNER_CHANNELS.test(name));
  const merged = Object.entries({ ...Object.fromEntries(inherited), ...changes });
  return Object.fromEntries(merged.filter(([, value]) => value !== void 0));
}

export {
  childEnvironment
};
