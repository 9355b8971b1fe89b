// Set-up for the windowless tests of the closed home.
import { expect } from '../support/windowless.ts';

export const LINUX_BACKENDS = ['bubblewrap', 'landlock'] as const;

/** Starts main on one backend. To get Landlock, a fake `bwrap` fails as it does where user namespaces are forbidden. */
export async function launchOn(backend: string, { launch }, env = {}) {
  const app = launch({ env, forbidNamespaces: backend === 'landlock' });
  expect(await app.call('sandbox.acceptGaps')).toMatchObject({ state: 'ready', backend });
  return app;
}
