import { readdirSync } from 'node:fs';
import { expect, test } from '../support/fixtures.ts';
import { Work } from '../support/work.ts';

test('after a restart, tabs are back with their scrollback, and a shell starts where the old one was', async ({
  launch,
  disk,
}) => {
  const app = await launch();
  const work = await Work.create(app, [disk.folder('a')]);
  const [kept, closed] = [await work.terminal(), await work.terminal()];
  await kept.run(`echo before-$((6 * 7)); cd ${disk.folder('a/deep')}`);
  await app.call('terminals.close', { id: closed.id });
  await app.quit();

  const again = await launch();
  expect(await again.call('terminals.list')).toMatchObject([
    { id: kept.id, sessionId: work.session.id, state: 'running' },
  ]);
  await again.call('terminals.write', { id: kept.id, data: 'touch here\n' });
  await expect.poll(() => disk.has('a/deep/here')).toBe(true);
  await expect(again.page.locator('.xterm-rows')).toContainText(/before-42.*Banyan was restarted/);

  await again.call('sessions.delete', { id: work.session.id, stopRunning: true });
  expect([await again.call('terminals.list'), readdirSync(disk.path('data/terminals'))]).toEqual([[], []]);
});

test('a crashed window reloads, with its terminals still running', async ({ app, disk }) => {
  const terminal = await (await Work.create(app, [disk.folder('a')])).terminal();
  await terminal.run('KEPT=same-shell; echo before-$((6 * 7))');
  // Playwright does not follow a page through a crash, so from here on it is reached through main.
  const inPage = (script: string) =>
    app.electron.evaluate(
      ({ webContents }, script) => webContents.getAllWebContents()[0].executeJavaScript(script),
      script,
    );
  await app.electron.evaluate(({ webContents }) => {
    const [contents] = webContents.getAllWebContents();
    const reloaded = new Promise((resolve) => contents.once('did-finish-load', resolve));
    process.kill(contents.getOSProcessId(), 'SIGKILL');
    return reloaded.then(() => undefined);
  });
  await inPage(`banyan.terminals.write({ id: '${terminal.id}', data: 'echo $KEPT > kept\\n' })`);
  await expect.poll(() => disk.read('a/kept')).toBe('same-shell\n');
  await expect.poll(() => inPage("document.querySelector('.xterm-rows')?.textContent ?? ''")).toContain('before-42');
  expect(disk.read('data/logs/banyan.log')).toContain('window: killed');
});

test('a terminal loses no output at exit, even while the window holds it back', async ({ app, disk }) => {
  const terminal = await (await Work.create(app, [disk.folder('a')])).terminal();
  await terminal.run('true');
  await app.page.evaluate(async (id) => {
    await window.banyan.terminals.write({ id, data: 'exec seq 70000\n' });
    // A busy window acknowledges nothing, for longer than node-pty waits after an exit.
    for (const until = Date.now() + 1000; Date.now() < until; );
  }, terminal.id);
  await expect.poll(() => terminal.text()).toContain('The shell exited with code 0');
  const numbers = (await terminal.text()).split(/[\r\n]+/).filter((line) => /^\d+$/.test(line));
  expect([numbers.length, numbers.at(-1)]).toEqual([70000, '70000']);
  expect(await app.call('running.list')).toEqual([]);
});
