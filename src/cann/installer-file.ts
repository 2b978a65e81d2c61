import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { SourceFault } from '../system/download-request.ts';

const HEADER_BYTES = 64 * 1024;

/**
 * The command that runs a .run file, which then needs no execute bit and may sit on a noexec share.
 * Throws a SourceFault for what must never be run: a web page, a Git LFS pointer, a file that is cut short.
 */
export function installerCommand(file: string): [string, ...string[]] {
  const { header, size } = readHeader(file);
  if (size === 0) throw new SourceFault('corrupt', 'the file is empty');
  const [, interpreter, argument] = /^#![ \t]*(\/\S+)(?:[ \t]+(\S[^\n]*))?/.exec(header) ?? [];
  if (interpreter === undefined) {
    const isPage = /^\s*<|<html/i.test(header);
    const beginning = JSON.stringify(header.slice(0, 40));
    throw new SourceFault(
      'wrong-content',
      isPage ? 'it is an HTML page, not an installer' : `it is not an installer: it begins with ${beginning}`,
    );
  }
  // A self-extracting archive states the size of what follows its script.
  const archiveBytes = Number(/^filesizes="(\d+)"$/m.exec(header)?.[1] ?? 0);
  if (size < archiveBytes) {
    throw new SourceFault(
      'corrupt',
      `the file is cut short: it has ${size} bytes, and its header says over ${archiveBytes}`,
    );
  }
  return argument === undefined ? [interpreter, file] : [interpreter, argument.trim(), file];
}

function readHeader(file: string): { header: string; size: number } {
  const descriptor = openSync(file, 'r');
  try {
    const buffer = Buffer.alloc(HEADER_BYTES);
    return { header: buffer.toString('utf8', 0, readSync(descriptor, buffer)), size: fstatSync(descriptor).size };
  } finally {
    closeSync(descriptor);
  }
}
