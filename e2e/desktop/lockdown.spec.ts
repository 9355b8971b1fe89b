import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { commandLine, staged } from '../support/app.ts';
import { expect, test } from '../support/fixtures.ts';
import { outsideServer } from '../support/outside-server.ts';

function startBare(disk) {
  const { executablePath, args, env } = commandLine(disk);
  return spawn(executablePath, args, { env });
}

test('a store from a newer version is refused untouched', async ({ disk }) => {
  const file = `${disk.folder('data')}/banyan.db`;
  const newer = new DatabaseSync(file);
  newer.exec('PRAGMA journal_mode = WAL; CREATE TABLE future (x); PRAGMA user_version = 999');
  newer.close();
  const before = readFileSync(file);
  const child = startBare(disk);
  let said = '';
  child.stderr.on('data', (data) => {
    said += data;
  });
  await expect.poll(() => said).toContain('was saved by a newer version of Banyan');
  child.kill('SIGKILL');
  await once(child, 'exit');
  expect(readFileSync(file).equals(before)).toBe(true);
});

test('a second instance on the same data folder leaves at once', async ({ app, disk }) => {
  expect(await once(startBare(disk), 'exit')).toEqual([0, null]);
  expect(await app.call('workspaces.list')).toEqual([]);
});

test('the page has no Node, runs no injected script, reaches no server, and cannot navigate', async ({ app }) => {
  using server = await outsideServer({ host: '127.0.0.1', port: 0 });
  const url = `http://127.0.0.1:${/"port":(\d+)/.exec(server.connect)[1]}/`;
  const found = await app.page.evaluate(async (url) => {
    document.body.append(Object.assign(document.createElement('script'), { text: 'window.injected = true' }));
    const image = Object.assign(new Image(), { src: url });
    return {
      node: [typeof require, typeof process],
      injected: 'injected' in window,
      fetched: await fetch(url).then(
        () => true,
        () => false,
      ),
      image: await image.decode().then(
        () => true,
        () => false,
      ),
      opened: window.open(url),
      permission: await Notification.requestPermission(),
    };
  }, url);
  expect(found).toEqual({
    node: ['undefined', 'undefined'],
    injected: false,
    fetched: false,
    image: false,
    opened: null,
    permission: 'denied',
  });

  const prevented = app.electron.evaluate(
    ({ webContents }) =>
      new Promise((resolve) =>
        webContents.getAllWebContents()[0].once('will-frame-navigate', (event) => resolve(event.defaultPrevented)),
      ),
  );
  await app.electron.evaluate(
    ({ webContents }, url) => void webContents.getAllWebContents()[0].executeJavaScript(`location = '${url}'`),
    url,
  );
  expect(await prevented).toBe(true);
  expect(server.visits()).toBe(0);
});

test('a call is refused from any other page, and a link is opened only for the web', async ({ app }) => {
  const answer = await app.electron.evaluate(async ({ BrowserWindow }, preload) => {
    const other = new BrowserWindow({ show: false, webPreferences: { preload } });
    await other.loadURL('about:blank');
    const result = await other.webContents.executeJavaScript('banyan.workspaces.list()');
    other.destroy();
    return result;
  }, staged('app/out/preload/index.cjs'));
  expect(answer).toMatchObject({ ok: false, message: expect.stringContaining('Only the Banyan window') });
  expect(await app.attempt('desktop.openLink', { url: 'file:///bin/sh' })).toMatchObject({ code: 'invalid' });
});
