import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
import {
  writeAtomically
} from "./commands-index.mjs";

// src/system/shell.ts
function shellQuoted(word) {
  return `'${word.replaceAll("'", "'\\''")}'`;
}
function writeLauncher(path, command) {
  writeAtomically(path, `#!/bin/sh
exec ${command.map(shellQuoted).join(" ")} "$@"
`, 493);
}

export {
  shellQuoted,
  writeLauncher
};
