import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { type Scan, Scanner } from './scanner.ts';

function encodingOf(head: Buffer): string {
  if (head[0] === 0xff && head[1] === 0xfe) return 'utf-16le';
  return head[0] === 0xfe && head[1] === 0xff ? 'utf-16be' : 'utf-8';
}

/** A log's text, piece by piece. */
export async function* readLog(path: string): AsyncGenerator<string> {
  const file = createReadStream(path);
  // A failure of either stream surfaces in the loop below.
  const bytes = path.endsWith('.gz') ? pipeline(file, createGunzip(), () => {}) : file;
  let decoder: TextDecoder | undefined;
  for await (const chunk of bytes) {
    decoder ??= new TextDecoder(encodingOf(chunk));
    yield decoder.decode(chunk, { stream: true });
  }
}

export async function scanFile(path: string): Promise<Scan> {
  const scanner = new Scanner(path);
  for await (const text of readLog(path)) scanner.write(text);
  return scanner.end();
}
