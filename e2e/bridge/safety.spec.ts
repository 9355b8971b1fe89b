import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { outsideServer } from '../conformance/row.ts';
import { commandLine, staged } from '../support/app.ts';
import { expect, test } from '../support/fixtures.ts';
import { Work } from '../support/work.ts';

function startBare(disk) {
  const { executablePath, args, env } = commandLine(disk);
  return spawn(executablePath, args, { env });
}

async function expectRefused(app, work, message: RegExp) {
  const refusal = { ok: false, code: 'no-sandbox', message: expect.stringMatching(message) };
  expect(await app.attempt('sessions.run', { id: work.session.id, command: 'touch ran' })).toMatchObject(refusal);
  expect(await app.attempt('terminals.open', { sessionId: work.session.id })).toMatchObject(refusal);
}

test('where namespaces are forbidden, nothing runs until Landlock’s gaps are accepted, once', async ({
  launch,
  disk,
}) => {
  const app = await launch({ forbidNamespaces: true });
  const work = await Work.create(app, [disk.folder('a')]);
  await expectRefused(app, work, /blocks the user namespaces.*AppArmor.*Landlock/);
  expect(disk.has('a/ran')).toBe(false);
  expect(await app.call('sandbox.status')).toMatchObject({
    state: 'needs-consent',
    gaps: expect.arrayContaining(['metadata']),
  });
  await app.call('sandbox.acceptGaps');
  await app.quit();

  const again = await launch({ forbidNamespaces: true });
  expect(await again.call('sessions.run', { id: work.session.id, command: 'touch ran' })).toMatchObject({
    exitCode: 0,
  });
});

test('a bwrap that confines nothing fails the self-test', async ({ launch, disk }) => {
  disk.write(
    'bin/bwrap',
    '#!/bin/sh\nwhile [ "$1" != --drop-privileges ]; do shift; done; shift\nexec "$LAUNCHER" "$@"\n'.replace(
      '$LAUNCHER',
      staged('app/out/native/banyan-launch'),
    ),
    0o755,
  );
  const app = await launch({ env: { PATH: `${disk.path('bin')}:${process.env.PATH}` } });
  await expectRefused(
    app,
    await Work.create(app, [disk.folder('a')]),
    /failed its self-test: a file outside the workspace was changed/,
  );
});

test('without bwrap the remedy is named, and once it is applied a check finds it', async ({ launch, disk }) => {
  const bin = disk.folder('bin');
  disk.sh('ln -s $(type -P mv rm) bin');
  const app = await launch({ env: { PATH: bin } });
  const work = await Work.create(app, [disk.folder('a')]);
  await expectRefused(app, work, /not installed.*apt install bubblewrap/);
  disk.sh('ln -s $(type -P bwrap) bin');
  expect(await app.call('sandbox.recheck')).toMatchObject({ state: 'ready', backend: 'bubblewrap' });
});

test('a sandbox that stops starting is told apart from a command that fails', async ({ launch, disk }) => {
  disk.write('bin/bwrap', `#!/bin/sh\nexec ${disk.sh('type -P bwrap').trim()} "$@"\n`, 0o755);
  const app = await launch({ env: { PATH: `${disk.path('bin')}:${process.env.PATH}` } });
  const work = await Work.create(app, [disk.folder('a')]);
  await expect.poll(() => app.call('sandbox.status')).toMatchObject({ state: 'ready' });
  disk.write('bin/bwrap', '#!/bin/sh\necho "bwrap: out of namespaces" >&2; exit 1\n');
  const failure = {
    code: 'sandbox-failed',
    message: 'The sandbox failed to start, so nothing was run: bwrap: out of namespaces',
  };
  expect(await app.attempt('sessions.run', { id: work.session.id, command: 'true' })).toMatchObject(failure);
  expect(await app.attempt('terminals.open', { sessionId: work.session.id })).toMatchObject(failure);
  expect(await app.call('running.list')).toEqual([]);
});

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
