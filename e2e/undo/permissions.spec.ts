// File permissions do not bind root, so main needs a process of its own here, as an ordinary user.
import { chmodSync } from 'node:fs';
import { expect, test } from '../support/fixtures.ts';
import { picture } from '../support/turns.ts';

test.use({ user: 'ordinary' });

test('folders that the turn made read-only do not block undo or redo', async ({ start, disk }) => {
  const game = disk.folder('game');
  for (const name of ['old/edited', 'old/deleted', 'gone/file']) disk.write(`game/${name}`, 'mine');
  disk.sh('chmod 555 gone', game);
  const { app, turn, undo, sessionId } = await start([game]);
  const before = picture(game);
  await turn(`mkdir -p new/deep; touch new/deep/file old/added; echo agent > old/edited; rm old/deleted
    chmod 755 gone; rm -r gone; chmod -R a-w new old`);
  const after = picture(game);
  const preview = await undo({ isPreview: true });
  expect(await undo()).toEqual({ ...preview, kept: [] });
  expect(await undo()).toMatchObject({ restored: [], kept: [] });
  expect(picture(game)).toEqual(before);
  expect(await app.call('changes.redoTurn', { sessionId })).toMatchObject({ kept: [] });
  expect(picture(game)).toEqual(after);
});

test('a folder that became unreadable is not treated as deleted, nor as new afterwards', async ({ start, disk }) => {
  const file = disk.write('game/locked/file', 'mine');
  const { turn, undo } = await start([disk.path('game')]);
  await turn('chmod 000 locked');
  expect(await undo()).toMatchObject({ restored: [], kept: [disk.path('game/locked')] });
  await turn('chmod 755 locked');
  await undo();
  chmodSync(disk.path('game/locked'), 0o755);
  expect(disk.read(file)).toBe('mine');
});
