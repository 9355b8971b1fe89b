// Undo when the drive that holds the snapshots is full.
import { expect, test } from '../support/fixtures.ts';
import { call } from '../support/model.ts';
import { DONE, workspaceWithAgent } from '../support/turns.ts';
import { launchOnSmallDisk } from '../support/user-namespace.ts';

async function start(launch, disk, model) {
  const { app, ...drive } = await launchOnSmallDisk(launch, disk, 'data/snapshots', { env: model.env });
  return { ...drive, ...(await workspaceWithAgent(app, model, [disk.folder('game')])) };
}

test('a turn can be undone on a full disk', async ({ launch, disk, model }) => {
  disk.write('game/notes', 'mine');
  const { turn, undo, fill } = await start(launch, disk, model);
  await turn('rm notes');
  fill();
  await undo();
  expect(disk.read('game/notes')).toBe('mine');
});

test('the transcript says so when a full disk keeps a file from being copied', async ({ launch, disk, model }) => {
  const { work, notices, fill, makeRoom } = await start(launch, disk, model);
  const saveAndRemove = () => {
    fill();
    disk.write('game/notes', 'mine');
    return call('shell', { command: 'rm notes' });
  };
  const finish = () => {
    makeRoom();
    return DONE;
  };
  model.play(call('shell', { command: 'touch a' }), saveAndRemove, finish);
  await work.send('go');
  expect(await notices('turn-unrecorded')).toMatchObject([{ message: expect.stringContaining('full') }]);
});
