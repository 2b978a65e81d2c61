import { createReadStream, existsSync, openSync, statSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export interface Served {
  readonly method: string;
  readonly file: string;
  readonly headers: IncomingMessage['headers'];
  /** Bytes of the body sent so far. */
  bytes: number;
}

/** How one GET goes wrong. `after` counts bytes of this response's body. */
export interface Mishap {
  readonly after?: number;
  readonly ending?: 'cut' | 'stall' | 'trickle';
  readonly ignoreRange?: boolean;
  readonly ignoreIfRange?: boolean;
  readonly withoutLength?: boolean;
}

export interface MirrorOptions {
  /** One cap, shared by all connections. */
  readonly bytesPerSecond?: number;
  readonly withoutEtag?: boolean;
  /** Called for each GET of a file that exists; `nth` counts them for that file, from 1. */
  readonly mishap?: (file: string, nth: number) => Mishap | undefined;
  /** Returns true if it has taken the request over. */
  readonly intercept?: (request: IncomingMessage, response: ServerResponse) => unknown;
}

export type Mirror = Awaited<ReturnType<typeof serveFolder>>;

/** Serves a folder on loopback as Huawei's bucket does: HEAD, Range, ETag, and 403 for a missing file. */
export async function serveFolder(folder: string, options: MirrorOptions = {}) {
  const requests: Served[] = [];
  const downloads = (file = '') => requests.filter((each) => each.method === 'GET' && each.file.includes(file));
  const pace = sharedPace(options.bytesPerSecond);

  async function handle(request: IncomingMessage, response: ServerResponse) {
    if (options.intercept?.(request, response)) return;
    const path = join(folder, decodeURIComponent(new URL(request.url ?? '', 'http://mirror').pathname));
    if (!existsSync(path)) return void response.writeHead(403).end('<Error><Code>AccessDenied</Code></Error>');

    const served: Served = { method: request.method ?? '', file: basename(path), headers: request.headers, bytes: 0 };
    requests.push(served);
    const mishap = (served.method === 'GET' && options.mishap?.(served.file, downloads(served.file).length)) || {};
    const { size, mtimeMs } = statSync(path);
    const etag = `"${size}-${mtimeMs}"`;
    const isCurrent = mishap.ignoreIfRange || [undefined, etag].includes(request.headers['if-range'] as string);
    const range = isCurrent && !mishap.ignoreRange ? /^bytes=(\d+)-(\d*)$/.exec(request.headers.range ?? '') : null;
    const [start, end] = range ? [Number(range[1]), Number(range[2] || size - 1)] : [0, size - 1];
    if (range && start >= size) return void response.writeHead(416).end();

    if (mishap.withoutLength) response.removeHeader('transfer-encoding');
    response.writeHead(range ? 206 : 200, {
      ...(!options.withoutEtag && { etag }),
      ...(!mishap.withoutLength && { 'content-length': end - start + 1 }),
      ...(range && { 'content-range': `bytes ${start}-${end}/${size}` }),
    });
    if (served.method === 'HEAD' || size === 0) return void response.end();
    response.flushHeaders();

    const send = async (chunk: Buffer) => {
      await pace(chunk.length);
      served.bytes += chunk.length;
      await new Promise((sent) => response.write(chunk, sent));
    };
    // Opened at once: a client that has what it wants may end the test, and the folder, before a stream opens it.
    const fd = openSync(path, 'r');
    for await (const chunk of createReadStream(path, { fd, start, end, highWaterMark: 256 * 1024 })) {
      if (response.destroyed) return;
      const allowed = chunk.subarray(0, (mishap.after ?? Infinity) - served.bytes);
      await send(allowed);
      if (allowed.length === chunk.length) continue;
      if (mishap.ending === 'cut') response.socket?.end();
      for (let at = allowed.length; mishap.ending === 'trickle' && !response.destroyed; at++) {
        await send(chunk.subarray(at, at + 1));
        await sleep(20);
      }
      return;
    }
    response.end();
  }

  const server = createServer(handle);
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    handle,
    requests,
    /** The GET requests for files whose name contains `file`. */
    downloads,
    bytesSent: (file?: string) => downloads(file).reduce((sum, { bytes }) => sum + bytes, 0),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

function sharedPace(bytesPerSecond = Infinity) {
  // A little credit makes up for late timers, so that the cap is also the rate achieved.
  const creditMs = 50;
  let freeAt = 0;
  return async (bytes: number) => {
    freeAt = Math.max(freeAt, performance.now() - creditMs) + (1000 * bytes) / bytesPerSecond;
    if (freeAt > performance.now()) await sleep(freeAt - performance.now());
  };
}
