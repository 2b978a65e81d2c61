import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);

// src/system/bundle.ts
import { fileURLToPath } from "node:url";
function bundlePath(path) {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}
function payloadPath(path) {
  return bundlePath(`payloads/${path}`);
}

export {
  bundlePath,
  payloadPath
};
