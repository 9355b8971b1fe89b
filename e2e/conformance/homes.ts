// What the windowless tests of the closed home share.
import { expect } from '../support/windowless.ts';

export const LINUX_BACKENDS = ['bubblewrap', 'landlock'] as const;

/** Starts main on one backend. For Landlock, `bwrap` answers as it does where user namespaces are forbidden. */
export async function launchOn(backend: string, { launch }, env = {}) {
  const app = launch({ env, forbidNamespaces: backend === 'landlock' });
  expect(await app.call('sandbox.acceptGaps')).toMatchObject({ state: 'ready', backend });
  return app;
}
