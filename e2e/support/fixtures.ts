// Playwright's `test`, with fixtures that drive the built app in Electron.
import { test as base } from '@playwright/test';
import { App } from './app.ts';
import { Disk } from './disk.ts';
import { sharedFixtures } from './shared-fixtures.ts';

export const test = base.extend({
  /** Who the app runs as. `ordinary` differs from `current` only when the tests run as root. */
  user: ['current', { option: true }],
  disk: async ({ user }, use) => {
    const disk = new Disk(user);
    await use(disk);
    disk.remove();
  },
  startApp: ({ disk: _ }, use) => use(App.launch),
  ...sharedFixtures,
});

export { expect } from '@playwright/test';
