import { writeAtomically } from './files.ts';

export function shellQuoted(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** Writes a program that runs `command` with its own arguments added. Unlike a link, it keeps a venv's Python in its venv. */
export function writeLauncher(path: string, command: readonly string[]): void {
  writeAtomically(path, `#!/bin/sh\nexec ${command.map(shellQuoted).join(' ')} "$@"\n`, 0o755);
}
