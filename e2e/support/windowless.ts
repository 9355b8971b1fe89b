// Runs main inside the test's own process, without Electron. The sandbox, SQLite and Git are real.
import { EventEmitter } from 'node:events';
import { dirname, join } from 'node:path';
import { test as base, vi } from 'vitest';
import type { CallInput, CallName, CallValue } from '../../app/bridge.ts';
import type { Result } from '../../app/failure.ts';
import { createTranslate } from '../../app/messages/index.ts';
import { ROOT } from '../../build/run.ts';
import { type DesktopServices, startCore } from '../../main/core.ts';
import { dispatch } from '../../main/desktop/dispatch.ts';
import { Database } from '../../main/store/database.ts';
import { MIGRATIONS } from '../../main/store/schema.ts';
import { BridgeClient } from './bridge-client.ts';
import { BASE_ENV, Disk } from './disk.ts';
import { ScriptedModel } from './model.ts';

export interface StartOptions {
  env?: Record<string, string>;
  /** In place of the test's own, such as a key store that works. */
  desktop?: Partial<DesktopServices>;
}

const t = createTranslate('en');
const NO_KEY_STORE = { isReal: () => false, seal: () => '', open: () => undefined };

/** Gives this process the variables that the app would have been started with, and no others. */
function setVariables(variables: Record<string, string>) {
  for (const name of Object.keys(process.env)) if (!name.startsWith('VITEST')) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
}

/** Main, running in this process. */
export class WindowlessApp extends BridgeClient {
  /** What main publishes to the window, by name. */
  readonly events = new EventEmitter();
  readonly core;
  private quitting;

  constructor(disk: Disk, { env, desktop }: StartOptions = {}) {
    super();
    setVariables({ ...BASE_ENV, HOME: disk.home, SHELL: '/bin/bash', ...env });
    const data = disk.folder(disk.data);
    const outFolder = join(ROOT, 'out');
    this.core = startCore(Database.open(join(data, 'banyan.db'), MIGRATIONS), {
      places: {
        home: disk.home,
        configHome: join(disk.home, '.config'),
        data,
        scratch: join(data, 'scratch'),
        program: [ROOT, dirname(dirname(process.execPath))],
      },
      outFolder,
      t,
      publish: (name, payload) => this.events.emit(name, payload),
      keyVault: NO_KEY_STORE,
      fetchForModels: fetch,
      openInEditor: async () => undefined,
      notify: () => undefined,
      ...desktop,
    });
  }

  /** The result passes through JSON, as it does on its way to the window. */
  async attempt<Name extends CallName>(name: Name, input?: CallInput<Name>): Promise<Result<CallValue<Name>>> {
    return JSON.parse(JSON.stringify(await dispatch(this.core.handlers, t, { isFromWindow: true, name, input })));
  }

  quit() {
    this.quitting ??= this.core.shutDown();
    return this.quitting;
  }
}

interface Fixtures {
  disk: Disk;
  model: ScriptedModel;
  /** Starts main on this test's data folder. Call it again after `quit` for a restart. */
  launch: (options?: StartOptions) => WindowlessApp;
  app: WindowlessApp;
}

/** Main reads this process's variables, so the tests of one file must not run concurrently. */
export const test = base.extend<Fixtures>({
  disk: async ({ task: _ }, use) => {
    const disk = new Disk('current');
    await use(disk);
    disk.remove();
  },
  model: async ({ task: _ }, use) => {
    const model = await ScriptedModel.start();
    await use(model);
    model.close();
  },
  launch: async ({ disk }, use) => {
    const apps: WindowlessApp[] = [];
    await use((options) => {
      apps.push(new WindowlessApp(disk, options));
      return apps.at(-1);
    });
    for (const app of apps) await app.quit();
    vi.unstubAllEnvs();
  },
  app: ({ launch }, use) => use(launch()),
});

export { expect } from 'vitest';
