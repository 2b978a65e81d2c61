import { mkdirSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { beforeAll, beforeEach } from 'vitest';
import { TEST_CACHE } from './python.ts';

/** No test adds more than one torch, which takes 7 GB, and the packages that go with it. */
const LEAST_FREE_GB = 10;

function requireFreeDisk() {
  mkdirSync(TEST_CACHE, { recursive: true });
  for (const folder of [TEST_CACHE, tmpdir()]) {
    const { bavail, bsize } = statfsSync(folder);
    const freeGb = Math.floor((bavail * bsize) / 1e9);
    if (freeGb < LEAST_FREE_GB)
      throw new Error(
        `${folder} has ${freeGb} GB free, and a slow test may need ${LEAST_FREE_GB}. Free some space, or delete ${TEST_CACHE}.`,
      );
  }
}

// Some files install in a beforeAll of their own, which runs after this one.
beforeAll(requireFreeDisk);
beforeEach(requireFreeDisk);
