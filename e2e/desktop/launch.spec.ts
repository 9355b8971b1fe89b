import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import manifest from '../../package.json' with { type: 'json' };
import { commandLine } from '../support/app.ts';
import { expect, test } from '../support/fixtures.ts';
import { Work } from '../support/work.ts';
import { button, partsOf } from '../window/parts.ts';

/** `banyan …` from a shell that stands in `cwd`, while the app is running. */
async function launchAgain(disk, cwd, ...args) {
  const line = commandLine(disk, { args });
  const child = spawn(line.executablePath, line.args, { env: line.env, cwd: disk.path(cwd), stdio: 'ignore' });
  expect(await once(child, 'exit')).toEqual([0, null]);
}

test('the folders of a first launch open a draft, and at the next they select its workspace', async ({
  launch,
  disk,
}) => {
  for (const name of ['game/src', 'engine']) disk.folder(name);
  let app = await launch({ args: ['game', '--lang=en', './engine/'] });
  await expect.poll(partsOf(app).rowLabels).toEqual(['game', 'engine']);
  expect(await app.call('workspaces.list')).toEqual([]);
  await partsOf(app).save();
  await Work.create(app, [disk.folder('other')]);
  await button(partsOf(app).sidebar, /^Skyfall/).click();
  await app.quit();

  app = await launch({ args: ['game/src'] });
  await expect(partsOf(app).header).toContainText('engine');
  await expect(partsOf(app).editor).toBeHidden();
});

test('a second launch selects or proposes, and waits for a draft that is being edited', async ({ app, disk }) => {
  const { page, header, editor, rowLabels } = partsOf(app);
  await Work.create(app, [disk.folder('game')]);
  await Work.create(app, [disk.folder('site')], { name: 'Website' });
  await launchAgain(disk, disk.folder('site/css'), '.');
  await expect(header).toContainText('Website');
  await expect(editor).toBeHidden();

  const names = Array.from({ length: 9 }, (_, index) => `项目 ${index}`);
  for (const name of names) disk.folder(name);
  await launchAgain(disk, 'site', ...names.map((name) => `../${name}`));
  await expect.poll(rowLabels).toEqual(names);

  await editor.getByRole('textbox', { name: 'Name' }).fill('Mine');
  disk.write('game/both.code-workspace', '{ "folders": [{ "path": "." }, { "path": "../site" }] }');
  await launchAgain(disk, 'game', 'both.code-workspace');
  await expect(editor).toContainText('These will open when you finish editing: both.code-workspace');
  await launchAgain(disk, 'game', 'mistyped');
  await expect(page.getByText(`${disk.path('game/mistyped')} does not exist`)).toBeVisible();
  await expect(editor.getByRole('textbox', { name: 'Name' })).toHaveValue('Mine');
  expect(await rowLabels()).toEqual(names);

  await button(page, 'Save').click();
  await expect.poll(rowLabels).toEqual(['game', 'site']);
  expect((await app.call('workspaces.list')).map(({ name }) => name)).toEqual(['Skyfall', 'Website', 'Mine']);
});

test('hundreds of Chinese arguments reach the running app, and leave it running', async ({ app, disk }) => {
  const names = Array.from({ length: 600 }, (_, index) => `项目 ${index}`);
  disk.folder('项目 599');
  await launchAgain(disk, '.', ...names);
  await expect.poll(partsOf(app).rowLabels).toEqual(['项目 599']);
});

test('folders dropped on the dock together make one draft, also while the page is loading', async ({ app, disk }) => {
  await app.electron.evaluate(
    ({ app, BrowserWindow }, paths) => {
      const { webContents } = BrowserWindow.getAllWindows()[0];
      webContents.once('did-navigate', () => {
        for (const path of paths) app.emit('open-file', { preventDefault() {} }, path);
      });
      webContents.reload();
    },
    [disk.folder('game'), disk.folder('engine')],
  );
  const { row, rowLabels } = partsOf(app);
  await expect(row('game')).toBeVisible();
  expect(await rowLabels()).toEqual(['game', 'engine']);
});

test('--version and --help answer without a window', async ({ disk }) => {
  const answerTo = (...args) => {
    const line = commandLine(disk, { args });
    return execFileSync(line.executablePath, line.args, { env: line.env, encoding: 'utf8', stdio: 'pipe' });
  };
  expect(answerTo('--version')).toBe(`${manifest.version}\n`);
  expect(answerTo('--help', '--lang=zh-CN')).toContain('用法：banyan');
  expect(disk.has('data/banyan.db')).toBe(false);
});
