import { expect, test } from '../support/fixtures.ts';
import { Work } from '../support/work.ts';
import { button, partsOf } from './parts.ts';

const boundsOf = ({ electron }) =>
  electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds());
const menusOf = ({ electron }) =>
  electron.evaluate(({ Menu }) =>
    Menu.getApplicationMenu().items.flatMap(({ label, submenu }) => [
      label,
      ...submenu.items.map((item) => item.label),
    ]),
  );

test('after kill -9 the window restores its position, zoom, pane, session and draft', async ({ launch, disk }) => {
  const app = await launch();
  const { page, sidebar, message } = partsOf(app);
  for (const name of ['One', 'Two']) await Work.create(app, [disk.folder(name)], { name });
  const bounds = { x: 120, y: 80, width: 1100, height: 700 };
  await app.electron.evaluate(({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0].setBounds(to), bounds);
  await button(sidebar, 'Two').click();
  await page.keyboard.press('Control+=');
  await page.keyboard.press('Control+Shift+G');
  await message.fill('half a thought');
  await expect.poll(() => disk.read('data/page-state.json')).toContain('half a thought');
  await expect.poll(() => disk.read('data/window.json')).toContain('1100');
  await app.kill();

  const next = await launch();
  const again = partsOf(next);
  await expect(again.header).toContainText('Two');
  await expect(again.message).toHaveValue('half a thought');
  await expect(again.page).toHaveTitle('Two – Banyan');
  await expect(again.message).toBeFocused();
  await expect(again.page.getByRole('complementary', { name: 'Changes' })).toBeVisible();
  expect(await boundsOf(next)).toEqual(bounds);
  expect(await again.page.evaluate(() => devicePixelRatio)).toBeCloseTo(1.1);
});

test('what version 0.1.0 stored in localStorage is migrated, and its old values are removed', async ({
  launch,
  disk,
}) => {
  const app = await launch();
  const { session } = await Work.create(app, [disk.folder('game')]);
  await expect.poll(() => disk.has('data/page-state.json')).toBe(true);
  await app.page.evaluate((id) => {
    for (const text of ['an older draft', 'the last draft'])
      localStorage.setItem('drafts', JSON.stringify({ state: { [id]: text }, version: 0 }));
  }, session.id);
  await expect
    .poll(async () => {
      await app.electron.evaluate(({ session }) => session.defaultSession.flushStorageData());
      return disk.filesWith('the last draft', 'data/Local Storage');
    })
    .not.toEqual([]);
  await app.kill();
  disk.sh('rm data/page-state.json');

  const next = await launch();
  await expect(partsOf(next).message).toHaveValue('the last draft');
  await next.quit();
  expect(disk.filesWith('draft', 'data/Local Storage')).toEqual([]);
  await expect(partsOf(await launch()).message).toHaveValue('the last draft');
});

test('queues that version 0.1.0 saved in the window are taken over once, and survive a crash', async ({
  launch,
  disk,
  model,
}) => {
  const app = await launch({ env: model.env });
  const { workspace, session } = await Work.create(app, [disk.folder('game')]);
  const path = disk.write('game/notes.txt', 'the attached text');
  await expect(partsOf(app).message).toBeVisible();
  await app.quit();
  const queue = ['Read @game/notes.txt', 'removed'].map((text) => ({ id: crypto.randomUUID(), text }));
  const saved = (state) => JSON.stringify({ state, version: 0 });
  const pageState = {
    ...JSON.parse(disk.read('data/page-state.json')),
    queues: saved({ [session.id]: queue, deleted: [{ id: crypto.randomUUID(), text: 'orphan' }] }),
    mentions: saved({ [workspace.id]: { '@game/notes.txt': path } }),
  };
  disk.write('data/page-state.json', JSON.stringify(pageState));
  const itemsIn = ({ page }) => page.getByRole('region', { name: 'Queue' }).getByRole('listitem');

  const upgraded = await launch({ env: model.env });
  await expect(itemsIn(upgraded)).toHaveText(['Read @game/notes.txt', 'removed']);
  await expect.poll(() => disk.read('data/page-state.json')).not.toMatch(/orphan|removed/);
  await button(itemsIn(upgraded).last(), 'Remove').click();
  await expect(itemsIn(upgraded)).toHaveCount(1);
  await upgraded.kill();

  const again = await launch({ env: model.env });
  await expect(itemsIn(again)).toHaveText(['Read @game/notes.txt']);
  model.play({ text: 'Done.' });
  await button(again.page, 'Send now').click();
  await expect(partsOf(again).transcript).toContainText('Done.');
  expect(JSON.stringify(model.messages())).toContain('the attached text');
});

test('a deleted session leaves no draft, queued message or terminal output in the data folder', async ({
  launch,
  disk,
  model,
}) => {
  const app = await launch({ env: model.env });
  const { page, message, transcript, screen, say, openTerminal, enter } = partsOf(app);
  const { session } = await Work.create(app, [disk.folder('game')]);
  // This is outside the member, because undo keeps copies of a member's files.
  const file = disk.write('elsewhere/file', 'zqxj-in-a-terminal');
  await openTerminal();
  await enter(`cat ${file}`);
  await expect(screen).toContainText('zqxj');
  model.play({ text: 'Working', hold: new Promise(() => undefined) });
  await say('zqxj-sent');
  await expect(transcript).toContainText('Working');
  await say('zqxj-queued');
  await message.fill('zqxj-draft');
  await expect.poll(() => disk.read('data/page-state.json')).toContain('zqxj-draft');
  await expect.poll(() => disk.filesWith('zqxj-queued', 'data')).not.toEqual([]);
  await expect.poll(() => disk.filesWith('zqxj', 'data/terminals')).not.toEqual([]);

  await app.call('sessions.delete', { id: session.id, stopRunning: true });
  await expect(page.getByRole('region', { name: 'Queue' })).toBeHidden();
  const left = () => disk.filesWith('zqxj', 'data');
  await expect.poll(left).toEqual([]);
  await app.quit();
  expect(left()).toEqual([]);
});

test('a display that has gone, or damaged preferences, still give a usable window', async ({ launch, disk }) => {
  disk.write(
    'data/window.json',
    JSON.stringify({ bounds: { x: 9000, y: 0, width: 1000, height: 700 }, isMaximized: false }),
  );
  disk.write('data/preferences.json', '\0\0\0');
  const app = await launch();
  await expect(button(app.page, 'Search')).toBeVisible();
  expect(await boundsOf(app)).toEqual({ x: 300, y: 150, width: 1000, height: 700 });
});

test('a new language reaches the page, menus and errors, and keeps terminals and drafts', async ({ launch, disk }) => {
  const app = await launch();
  const { page, message, screen, openTerminal, enter } = partsOf(app);
  await Work.create(app, [disk.folder('game')]);
  await openTerminal();
  await enter('kept=yes; echo "set $((1))"');
  await expect(screen).toContainText('set 1');
  await openTerminal();
  await page.getByRole('tab').first().click();
  await message.fill('half a thought');
  await button(page, 'Settings').click();
  await page.getByRole('radio', { name: 'Dark' }).click();
  await page.getByRole('radio', { name: '中文' }).click();
  await expect(page.getByRole('radio', { name: '深色' })).toBeChecked();
  await button(page.getByRole('dialog', { name: '设置' }), '关闭').click();

  await expect(page.getByRole('textbox', { name: '消息' })).toHaveValue('half a thought');
  await page.getByRole('tab', { selected: true }).click();
  await enter('echo "still $kept"');
  await expect(screen).toContainText('still yes');
  expect((await menusOf(app)).filter((label) => label && !/\p{sc=Han}/u.test(label))).toEqual([]);
  expect(await app.attempt('sessions.log', { id: 'none' })).toMatchObject({ message: expect.stringContaining('会话') });
  await app.quit();

  const forced = await launch({ args: ['--lang=en'] });
  expect(await menusOf(forced)).toContain('File');
  expect(await forced.electron.evaluate(({ nativeTheme }) => nativeTheme.shouldUseDarkColors)).toBe(true);
  await forced.quit();
  const again = (await launch()).page;
  await expect(again.getByRole('tablist', { name: '终端' }).getByRole('tab', { selected: true })).toHaveText('game');
});
