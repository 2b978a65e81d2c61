import { findProgram } from '../system/files.ts';

/** Runs the text with the shell and the flags of a `run:` step with `shell: bash`. */
export function shellLine(text: string): { program: string; args: string[] } {
  const bash = findProgram('bash');
  const flags = bash ? ['--noprofile', '--norc', '-eo', 'pipefail'] : ['-e'];
  return { program: bash ?? 'sh', args: [...flags, '-c', text] };
}
