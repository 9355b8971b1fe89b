import { expect, test } from '../support/fixtures.ts';
import { Work } from '../support/work.ts';
import { button, partsOf } from '../window/parts.ts';

async function openHistory(app) {
  const { page, editor } = partsOf(app);
  await button(page, 'Edit workspace').click();
  await button(editor, 'Folder history').click();
  return editor.getByRole('list', { name: 'Folder history' }).getByRole('listitem');
}

test('member changes are listed after a restart, and an earlier set returns through the draft', async ({
  launch,
  disk,
}) => {
  let app = await launch();
  const first = [{ path: disk.folder('game') }, { path: disk.folder('docs'), access: 'read', alias: 'Manual' }];
  const work = await Work.create(app, first);
  await work.commit(first, { name: 'Only renamed' });
  await work.commit([disk.path('game'), disk.folder('engine')]);
  await app.quit();

  app = await launch();
  const { editor, rowLabels, save } = partsOf(app);
  const entries = await openHistory(app);
  await expect(entries).toHaveText([
    /^Adds engine\. Removes Manual\..*Current$/,
    /^Created.*game, Manual \(read-only\)/,
  ]);
  await button(editor, 'Restore these folders').click();
  await expect.poll(rowLabels).toEqual(['game', 'Manual']);
  await expect(editor.getByRole('status')).toHaveText('Adds Manual. Removes engine.');
  expect(await app.call('workspaces.list')).toMatchObject([{ revision: 3 }]);
  await save();
  expect(await app.call('workspaces.list')).toMatchObject([{ revision: 4, members: first }]);
});

test('an old path that now leads elsewhere is not followed, before or after the draft is filled', async ({
  app,
  disk,
}) => {
  const { page, editor, row, rowLabels } = partsOf(app);
  const work = await Work.create(
    app,
    ['game', 'early', 'late', 'gone'].map((name) => disk.folder(name)),
  );
  await work.commit([disk.path('game')]);
  disk.sh('mkdir private && rmdir early gone && ln -s private early');
  await openHistory(app);
  await button(editor, 'Restore these folders').click();
  await expect.poll(rowLabels).toEqual(['game', 'late']);
  await expect(editor.getByRole('alert')).toContainText(`${disk.path('early')} now points to ${disk.path('private')}`);
  await expect(editor.getByRole('alert')).toContainText('Skipped “gone”');

  disk.sh('rmdir late && ln -s private late');
  await button(page, 'Save').click();
  await expect(row('late')).toContainText('now points to');
  expect(await app.call('workspaces.list')).toMatchObject([{ members: [{ path: disk.path('game') }] }]);
});
