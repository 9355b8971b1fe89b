import { expect, test } from '../support/windowless.ts';
import { backupsIn, runAndQuit } from './store.ts';

test('a store that is damaged while Banyan runs never replaces a good backup', async ({ launch, disk }) => {
  await runAndQuit(launch, disk, 'first');
  const before = backupsIn(disk);
  const app = launch();
  const [{ id }] = await app.call('workspaces.list');
  await app.call('workspaces.reorder', { ids: [id] });
  disk.sh('dd if=/dev/zero of=data/banyan.db bs=4096 seek=2 count=12 conv=notrunc');
  await app.quit();
  expect(backupsIn(disk)).toEqual(before);
  expect(await launch().call('store.notice')).toMatchObject({ about: 'recovered', workspaces: 1 });
});
