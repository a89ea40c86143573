import { availableParallelism } from 'node:os';
import { delimiter, resolve } from 'node:path';
import { defineConfig } from 'vitest/config';

const CLUSTER_TESTS = 'test/**/*.cluster.test.{ts,tsx}';
const NODE_TESTS = 'test/**/*.node.test.{ts,tsx}';
// Real servers, browsers and terminals can lose a race on a busy machine. The report marks each test that was retried.
const patience = { testTimeout: 120_000, hookTimeout: 180_000, retry: process.env.CI ? 1 : 0 };

// Keelson finds helm, kustomize and sops on PATH, so the tests' own copies go first.
process.env.PATH = [resolve('.tools/bin'), process.env.PATH].join(delimiter);

export default defineConfig({
  test: {
    // Most tests wait for a server or a Pod, so no core needs to be kept free.
    maxWorkers: Math.max(2, availableParallelism()),
    projects: [
      {
        test: {
          name: 'local',
          include: ['test/**/*.test.{ts,tsx}'],
          exclude: [CLUSTER_TESTS, NODE_TESTS],
          ...patience,
        },
      },
      {
        test: {
          name: 'cluster',
          include: [CLUSTER_TESTS],
          globalSetup: 'test/support/cluster-setup.ts',
          ...patience,
        },
      },
      {
        test: { name: 'node', include: [NODE_TESTS], globalSetup: 'test/support/node/setup.ts', ...patience },
      },
    ],
  },
});
