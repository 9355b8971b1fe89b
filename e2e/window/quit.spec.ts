import { once } from 'node:events';
import { expect, test } from '../support/fixtures.ts';
import { Work } from '../support/work.ts';

/** The system's dialog cannot be driven, so its answer is set instead. Gives the text that it was to show. */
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

test('closing the window names what is at work, and ends it only if the user agrees', async ({ app, disk }) => {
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
  // Stands in for the last backup of a large store: the quit goes on until the next launch has knocked.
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
