import { ScriptedModel } from './model.ts';
import { workspaceWithAgent } from './turns.ts';

/** The fixtures that tests with and without a window have in common. Each runner adds `disk` and `startApp`. */
export const sharedFixtures = {
  /** Connect it with `launch({ env: model.env })`, or through Settings. */
  model: async ({ disk: _ }, use) => {
    const model = await ScriptedModel.start();
    await use(model);
    model.close();
  },

  /** Starts the app on this test's data folder. Call it again after `quit` for a restart. */
  launch: async ({ disk, startApp }, use) => {
    const apps = [];
    await use((options) => {
      apps.push(startApp(disk, options));
      return apps.at(-1);
    });
    for (const { value: app } of await Promise.allSettled(apps)) await app?.quit();
  },

  /** The app, started with no options. */
  app: async ({ launch }, use) => use(await launch()),

  /** Starts the app with a new workspace whose agent runs the commands that it is given. */
  start: ({ launch, model }, use) =>
    use(async (members, settings, env) =>
      workspaceWithAgent(await launch({ env: { ...model.env, ...env } }), model, members, settings),
    ),
};
