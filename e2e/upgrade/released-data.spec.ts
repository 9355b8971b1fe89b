import { readFileSync } from 'node:fs';
import { expect, test } from '../support/fixtures.ts';
import { partsOf } from '../window/parts.ts';
import { unpack } from './released-data.ts';

test('the window shows a released version’s draft, queued message, transcript and terminal', async ({
  launch,
  disk,
  model,
}) => {
  // Chromium has to write its own localStorage files, so a first run stores the values. Nothing else of that run stays.
  const first = await launch();
  const values = JSON.parse(readFileSync(new URL('store-v2/local-storage.json', import.meta.url), 'utf8'));
  await first.page.evaluate((values) => Object.assign(localStorage, values), values);
  await expect
    .poll(async () => {
      await first.electron.evaluate(({ session }) => session.defaultSession.flushStorageData());
      return disk.filesWith('selection', 'data/Local Storage');
    })
    .not.toEqual([]);
  await first.kill();
  disk.sh('rm -rf banyan.db* backups page-state.json*', 'data');
  unpack('store-v2', disk, model.url);

  const app = await launch({ env: model.env });
  const { page, sidebar, message, transcript, screen } = partsOf(app);
  await expect(message).toHaveValue('A draft 草稿');
  await expect(page.getByRole('region', { name: 'Queue' })).toContainText('A queued message 排队');
  await expect(transcript).toContainText('Cut short');
  expect(await app.call('window.preferences')).toMatchObject({ theme: 'dark', zoom: 1.1 });

  await sidebar.getByText('Every tool').click();
  for (const text of [
    '请更新渲染管线',
    'render.h',
    'notes.txt',
    'The kestrel build is ready.',
    'osprey',
    'The request was refused',
    'Half an answer',
  ])
    await expect(transcript).toContainText(text);
  await expect(screen).toContainText('second tab');
  expect(model.requests).toEqual([]);
});
