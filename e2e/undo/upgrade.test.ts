import { expect, test } from './start.ts';

test('a damaged store is renamed, and later turns can be undone', async ({ start, disk }) => {
  const file = disk.write('game/file', 'mine');
  const { work, turn, undo } = await start([disk.path('game')]);
  const damaged = ['v1.db', 'v2.db'].map((name) =>
    disk.write(`data/snapshots/${work.workspace.id}/${name}`, 'x'.repeat(5000)),
  );
  await turn('rm file');
  await undo();
  expect([disk.read(file), ...damaged.map((path) => disk.read(`${path}.damaged`).length)]).toEqual([
    'mine',
    5000,
    5000,
  ]);
});
