// Root can read every folder, so main needs a process of its own here, as an ordinary user.
import { expect, test } from '../support/fixtures.ts';
import { Work } from '../support/work.ts';

test.use({ user: 'ordinary' });

test('bad input is named, changes nothing and stops nothing', async ({ app, disk }) => {
  const a = disk.folder('a');
  disk.sh('touch file; mkdir locked; chmod 0 locked; ln -s a twin');
  const work = await Work.create(app, [a]);
  const terminal = await work.terminal();
  await terminal.run('KEPT=yes');
  const cases = [
    [[], /empty/],
    [[a, disk.path('file')], /file is a file, not a folder/],
    [[a, disk.path('absent')], /absent does not exist/],
    [[a, disk.path('locked')], /Could not read .*locked/],
    [[a, disk.path('twin')], /twin is a duplicate/],
    [[a, 'relative/path'], /not an absolute path/],
    [[a, disk.data], /is reserved for Banyan/],
    [Array.from({ length: 257 }, (_, index) => disk.path(`m${index}`)), /257.*up to 256/],
    [[{ path: a, access: 'root' }], /Invalid request/],
  ];
  for (const [members, message] of cases) {
    expect(await work.tryCommit(members)).toMatchObject({
      ok: false,
      code: 'invalid',
      message: expect.stringMatching(message),
    });
  }
  expect(await work.tryCommit([disk.folder('b')], { revision: 7 })).toMatchObject({ ok: false, code: 'stale' });
  expect(await app.call('workspaces.list')).toEqual([work.workspace]);
  expect((await terminal.run('echo $KEPT')).output).toBe('yes\n');
});
