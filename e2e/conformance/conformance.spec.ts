// One table, run against each backend, as the current user and, when that is root, as an ordinary one too.
import { expect, test } from '@playwright/test';
import { App } from '../support/app.ts';
import { Disk, IS_ROOT } from '../support/disk.ts';
import { Work } from '../support/work.ts';
import { git } from './git.ts';
import { portable } from './portable.ts';
import { reach } from './reach.ts';
import { tools } from './tools.ts';
import { writes } from './writes.ts';

/** On Windows the app's own self-test chooses between the two. The Linux rows lean on /proc and GNU tools. */
const { backends, rows } = {
  linux: { backends: ['bubblewrap', 'landlock'], rows: { ...portable, ...writes, ...git, ...tools, ...reach } },
  darwin: { backends: ['seatbelt'], rows: { ...portable, ...git } },
  win32: { backends: ['mxc|windows-acl'], rows: portable },
}[process.platform];

for (const backend of backends) {
  for (const user of IS_ROOT ? (['current', 'ordinary'] as const) : (['current'] as const)) {
    test.describe(`${backend}, as ${IS_ROOT && user === 'current' ? 'root' : 'an ordinary user'}`, () => {
      const launched: { app: App; disk: Disk; gaps: readonly string[] }[] = [];

      async function launch({ disk = new Disk(user), ...options } = {}) {
        const app = await App.launch(disk, { ...options, forbidNamespaces: backend === 'landlock' });
        const status = await app.call('sandbox.acceptGaps');
        launched.push({ app, disk, gaps: status.gaps });
        expect(status).toMatchObject({ state: 'ready', backend: expect.stringMatching(backend) });
        return { app, disk };
      }

      test.beforeAll(() => launch());
      test.afterAll(async () => {
        for (const { app } of launched) await app.quit();
        for (const disk of new Set(launched.splice(0).map(({ disk }) => disk))) disk.remove();
      });

      for (const [index, [title, row]] of Object.entries(rows).entries()) {
        test(title, async () => {
          const [{ app, disk, gaps }] = launched;
          const parent = disk.folder(`row-${index}`);
          const [a, b, sibling] = ['a', 'b', 'sibling'].map((name) => disk.repository(`${parent}/${name}`));
          const open = (members = [a, b], settings = {}) => Work.create(app, members, settings);
          await row({
            app,
            disk,
            backend,
            parent,
            a,
            b,
            sibling,
            open,
            declares: (gap) => gaps.includes(gap),
            launchAnother: launch,
          });
          for (const { id } of await app.call('workspaces.list'))
            await app.call('workspaces.remove', { id, stopRunning: true });
        });
      }
    });
  }
}
