import { test as base } from '@playwright/test';
import { App, type LaunchOptions } from './app.ts';
import { Disk } from './disk.ts';
import { ScriptedModel } from './model.ts';

interface Fixtures {
  /** Who the app runs as. `ordinary` differs from `current` only when the tests run as root. */
  user: 'current' | 'ordinary';
  disk: Disk;
  /** Starts the app on this test's data folder. Call it again after `quit` for a restart. */
  launch: (options?: LaunchOptions) => Promise<App>;
  app: App;
  /** Connect it with `launch({ env: model.env })`, or through Settings. */
  model: ScriptedModel;
}

export const test = base.extend<Fixtures>({
  user: ['current', { option: true }],
  disk: async ({ user }, use) => {
    const disk = new Disk(user);
    await use(disk);
    disk.remove();
  },
  launch: async ({ disk }, use) => {
    const apps: App[] = [];
    await use(async (options) => {
      apps.push(await App.launch(disk, options));
      return apps.at(-1);
    });
    for (const app of apps) await app.quit();
  },
  model: async ({ disk: _ }, use) => {
    const model = await ScriptedModel.start();
    await use(model);
    model.close();
  },
  app: async ({ launch }, use) => use(await launch()),
});

export { expect } from '@playwright/test';
