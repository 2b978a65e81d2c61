import { createServer } from 'node:net';

/** A TCP port that nothing listens on at this moment. */
export function freePort(): Promise<number> {
  return bindBriefly(0);
}

export function isPortFree(port: number): Promise<boolean> {
  return bindBriefly(port).then(
    () => true,
    () => false,
  );
}

function bindBriefly(port: number): Promise<number> {
  return new Promise((resolve, reject) => {
    const server = createServer().once('error', reject);
    server.listen(port, () => {
      const { port: bound } = server.address() as { port: number };
      server.close(() => resolve(bound));
    });
  });
}
