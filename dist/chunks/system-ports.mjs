import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);

// src/system/ports.ts
import { createServer } from "node:net";
function freePort() {
  return bindBriefly(0);
}
function isPortFree(port) {
  return bindBriefly(port).then(
    () => true,
    () => false
  );
}
function bindBriefly(port) {
  return new Promise((resolve, reject) => {
    const server = createServer().once("error", reject);
    server.listen(port, () => {
      const { port: bound } = server.address();
      server.close(() => resolve(bound));
    });
  });
}

export {
  freePort,
  isPortFree
};
