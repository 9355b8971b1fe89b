import { once } from 'node:events';
import { expect, test } from '../support/fixtures.ts';
import { Work } from '../support/work.ts';

/** Sets the answer of the system's dialog, which a test cannot click. Gives the text that the dialog would show. */
const closeWindow = ({ electron }, response) =>
  electron.evaluate(({ BrowserWindow, dialog }, response) => {
    const asked = Promise.withResolvers();
    dialog.showMessageBox = async (_window, { detail }) => {
      asked.resolve(detail);
      return { response };
    };
    BrowserWindow.getAllWindows()[0].close();
    return asked.promise;
  }, response);

test('closing the window names the running work, and ends it only if the user agrees', async ({ app, disk }) => {
  const work = await Work.create(app, [disk.folder('game')]);
  const terminal = await work.terminal();
  await app.call('terminals.write', { id: terminal.id, data: `bash -c 'touch ready; read; touch read; read'\r` });
  await work.run('sleep 600 &');
  await expect.poll(() => disk.has('game/ready')).toBe(true);
  expect(await closeWindow(app, 1)).toMatch(/• bash -c touch ready.*\n• sleep 600 &$/);
  await app.call('terminals.write', { id: terminal.id, data: '\r' });
  await expect.poll(() => disk.has('game/read')).toBe(true);

  await app.call('terminals.write', { id: terminal.id, data: '\x1a' });
  await terminal.run('jobs');
  expect(await closeWindow(app, 1)).toContain('• bash -c touch ready');

  await Promise.all([once(app.electron.process(), 'exit'), Promise.allSettled([closeWindow(app, 0)])]);
});

test('a program that starts while the question is open is asked about too', async ({ app, disk }) => {
  const work = await Work.create(app, [disk.folder('game')]);
  await work.run('sleep 601 &');
  const questions = await app.electron.evaluateHandle(({ BrowserWindow, dialog }) => {
    const asked = [];
    dialog.showMessageBox = (_window, { detail }) => new Promise((answer) => asked.push({ detail, answer }));
    BrowserWindow.getAllWindows()[0].close();
    return asked;
  });
  await work.run('sleep 602 &');
  await questions.evaluate(([first]) => first.answer({ response: 0 }));
  await expect.poll(() => questions.evaluate((asked) => asked[1]?.detail)).toMatch(/sleep 601 &\n• sleep 602 &$/);
  expect(await app.call('running.list')).toHaveLength(2);
});

test('on macOS, simulated, Quit in the Dock asks too', async ({ app, disk }) => {
  await (await Work.create(app, [disk.folder('game')])).run('sleep 601 &');
  const detail = await app.electron.evaluate(({ app, dialog }) => {
    const asked = Promise.withResolvers();
    dialog.showMessageBox = async (_window, { detail }) => {
      asked.resolve(detail);
      return { response: 1 };
    };
    const { platform } = process;
    Object.defineProperty(process, 'platform', { value: 'darwin' });
    app.quit();
    Object.defineProperty(process, 'platform', { value: platform });
    return asked.promise;
  });
  expect(detail).toContain('• sleep 601 &');
  expect(await app.call('running.list')).toHaveLength(1);
});

test('a terminal at its prompt does not hold up the quit', async ({ app, disk }) => {
  const work = await Work.create(app, [disk.folder('game')]);
  await (await work.terminal()).run('true');
  const [[exitCode]] = await Promise.all([
    once(app.electron.process(), 'exit'),
    Promise.allSettled([closeWindow(app, 1)]),
  ]);
  expect(exitCode).toBe(0);
});

test('a launch while Banyan is quitting waits for it, and opens', async ({ app, launch, disk }) => {
  await Work.create(app, [disk.folder('game')]);
  // Stands in for the last backup of a large store: the quit lasts until the next launch has signalled this one.
  await app.electron.evaluate(({ app }) => {
    const exit = app.exit.bind(app);
    app.exit = (code) => void app.once('second-instance', () => setTimeout(exit, 0, code));
  });
  const quitting = app.quit();
  await expect.poll(() => disk.has('data/quitting')).toBe(true);
  const next = await launch();
  await quitting;
  expect(await next.call('workspaces.list')).toHaveLength(1);
});
