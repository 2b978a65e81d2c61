import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installScene } from '../cann/scene.ts';
import { canInstallCann } from '../support/cann-host.ts';

test.skipIf(!canInstallCann)("the vendor's layout is found on a server that answers HEAD for any address", async () => {
  const { box, publish, serve, setUp } = installScene();
  publish({}, box.folder('bucket/CANN/CANN 9.1.0'));
  const intercept = (request, response) => request.method === 'HEAD' && response.end();
  const mirror = await serve({ intercept }, join(box.root, 'bucket'));
  const { outputs, stderr } = await setUp({ 'cann-mirror': mirror.url, nnal: 'false' });
  expect(outputs.origin, stderr).toBe('installed');
});
