import { defineConfig } from 'vitest/config';

const MINUTE = 60_000;
const shared = {
  env: {
    // Tests serve their own downloads: neither Huawei's index nor PyTorch's is ever contacted.
    ASCEND_CI_TORCH_INDEX_URL: 'none',
    ASCEND_CI_ASCEND_INDEX_URL: 'none',
    // Where a machine sets this, every import of torch would compile it anew.
    PYTHONDONTWRITEBYTECODE: '',
  },
  hookTimeout: 20 * MINUTE,
};

export default defineConfig({
  test: {
    maxWorkers: '100%',
    projects: [
      {
        test: {
          ...shared,
          name: 'default',
          include: ['test/**/*.test.ts'],
          exclude: ['test/slow/**'],
          testTimeout: 10 * MINUTE,
        },
      },
      { test: { ...shared, name: 'slow', include: ['test/slow/**/*.test.ts'], testTimeout: 60 * MINUTE } },
    ],
  },
});
