import { readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from '../support/fixtures.ts';
import { call, KEY } from '../support/model.ts';
import { launchOnSmallDisk } from '../support/user-namespace.ts';
import { Work } from '../support/work.ts';
import { backupsIn, runAndQuit } from './store.ts';

const namesIn = async (app) => (await app.call('workspaces.list')).map(({ name }) => name);
const zeroFill = (file: string, from = 0) => writeFileSync(file, readFileSync(file).fill(0, from));

const DAMAGE = {
  'zero-filled': zeroFill,
  'zero-filled after its first page': (file) => zeroFill(file, 4096),
  truncated: (file) => truncateSync(file, statSync(file).size / 2),
  empty: (file) => truncateSync(file, 0),
};

for (const [kind, damage] of Object.entries(DAMAGE)) {
  test(`a store that is ${kind} is set aside, its backup is restored, and the user is told what that covers`, async ({
    launch,
    disk,
  }) => {
    await runAndQuit(launch, disk, 'first');
    damage(disk.path('data/banyan.db'));
    const damaged = readFileSync(disk.path('data/banyan.db'));

    const app = await launch();
    expect(await namesIn(app)).toEqual(['first']);
    const [{ id }] = await app.sessions();
    expect((await app.call('sessions.log', { id })).events.at(-1)).toMatchObject({ output: 'first\n' });
    expect(readFileSync(`${(await app.call('store.notice')).setAside}/banyan.db`).equals(damaged)).toBe(true);
    const notice = app.page.getByRole('alertdialog');
    await expect(notice).toContainText(/restored from a backup made on .*\d.* 1 workspace and 1 session\./);
    await expect(notice.getByRole('button', { name: 'OK' })).toBeFocused();
    await app.page.keyboard.press('Enter');
    await expect.poll(() => app.call('store.notice')).toBe(null);
  });
}

test('a bad backup is skipped, a missing store is restored too, and with no good backup the user is told', async ({
  launch,
  disk,
}) => {
  await runAndQuit(launch, disk, 'first');
  await runAndQuit(launch, disk, 'second');
  zeroFill(backupsIn(disk).at(-1), 4096);
  rmSync(disk.path('data/banyan.db'));
  const app = await launch();
  expect(await namesIn(app)).toEqual(['first']);
  await app.quit();

  for (const file of [...backupsIn(disk), disk.path('data/banyan.db')]) zeroFill(file);
  const again = await launch();
  await expect(again.page.getByRole('alertdialog')).toContainText('No usable backup');
  expect(await namesIn(again)).toEqual([]);
});

test('damage that start-up does not check for is reported when it is found, and repaired by the next start', async ({
  launch,
  disk,
}) => {
  await runAndQuit(launch, disk, 'first');
  const file = disk.path('data/banyan.db');
  const store = new DatabaseSync(file);
  // This makes the store too large for start-up to check every page.
  store.exec('CREATE TABLE ballast AS SELECT zeroblob(5000000)');
  const { rootpage } = store.prepare("SELECT rootpage FROM sqlite_schema WHERE name = 'sessions'").get();
  store.close();
  writeFileSync(file, readFileSync(file).fill(0, (rootpage - 1) * 4096, rootpage * 4096));

  const app = await launch();
  await expect(app.page.getByRole('alertdialog')).toContainText('Restart Banyan');
  await app.quit();
  expect(await (await launch()).sessions()).toMatchObject([{ title: 'echo first' }]);
});

test('a backup is taken in the background', async ({ app, disk }) => {
  await Work.create(app, [disk.folder('a')]);
  await expect.poll(() => backupsIn(disk).join(), { timeout: 30_000 }).toMatch(/banyan-\d+\.db/);
});

test('on a full disk an action fails clearly and keeps the old state, and works again once there is room', async ({
  launch,
  disk,
}) => {
  const { app, fill, makeRoom } = await launchOnSmallDisk(launch, disk);
  const [a, b] = ['a', 'b'].map((name) => disk.folder(name));
  const work = await Work.create(app, [a, b]);
  const terminal = await work.terminal();
  fill();

  const full = { ok: false, code: 'store', message: expect.stringContaining('the disk is full') };
  expect(await work.tryCommit([a])).toMatchObject(full);
  expect(await app.attempt('sessions.run', { id: work.session.id, command: 'touch ran' })).toMatchObject(full);
  expect([await app.call('workspaces.list'), disk.has('a/ran')]).toEqual([[work.workspace], false]);
  expect(await terminal.run(`touch ${b}/still`)).toMatchObject({ exitCode: 0 });

  makeRoom();
  await work.commit([a]);
  expect((await work.run(`touch ${b}/no`)).exitCode).toBe(1);
});

test('the log file and the diagnostics name what failed, and hold no key and no text', async ({
  launch,
  disk,
  model,
}) => {
  const app = await launch({ env: model.env });
  const work = await Work.create(app, [disk.folder('a')]);
  model.play(call('shell', { command: 'echo private-command' }), {
    error: { status: 400, message: `private-answer ${KEY}` },
  });
  await work.send('private-message');
  await work.terminal();
  await app.electron.evaluate(() => console.error(new TypeError('private-error\n    at private-frame')));
  await app.call('desktop.copyDiagnostics');
  const copied = await app.call('desktop.readClipboard');
  expect(copied).toMatch(
    /Electron \d+[\s\S]*"bubblewrap"[\s\S]*sessions.send: model model.other[\s\S]*TypeError\n +at /,
  );
  expect(copied + disk.read('data/logs/banyan.log')).not.toMatch(new RegExp(`private-|${KEY}`));
});
