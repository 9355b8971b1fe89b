import { defineConfig } from '@playwright/test';

export default defineConfig({
  outputDir: '../test-results',
  globalSetup: './support/stage.ts',
  forbidOnly: true,
  reporter: 'list',
  timeout: 60_000,
  expect: { timeout: 10_000 },
  // One display has one clipboard and one focus.
  workers: 1,
  projects: [
    { name: 'e2e', testMatch: '**/*.spec.ts' },
    { name: 'bench', testMatch: 'bench/*.bench.ts', timeout: 900_000 },
  ],
});
