import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { vi } from 'vitest';
import { call } from '../support/model.ts';
import { expect, test } from '../support/windowless.ts';
import { Work } from '../support/work.ts';
import { change, found, GONE, KEPT, twoSessions, untilErased } from './erasure.ts';
import { backupsIn } from './store.ts';

test('a deleted session leaves the store, its index and its backups, and each backup still restores', async ({
  launch,
  disk,
}) => {
  const { gone, kept } = await twoSessions(launch, disk);
  const backups = backupsIn(disk);
  const app = launch();
  await app.call('sessions.delete', { id: gone.id });
  await untilErased(disk);
  expect([await found(app, KEPT), backupsIn(disk)]).toEqual([[kept.id], backups]);
  await app.quit();
  expect(disk.filesWith(GONE, 'data')).toEqual([]);

  for (const backup of backupsIn(disk).reverse()) {
    writeFileSync(disk.path('data/banyan.db'), 'damaged');
    const later = launch();
    expect(await later.call('store.notice')).toMatchObject({
      restoredFrom: Number(/(\d+)\.db$/.exec(backup)[1]),
      sessions: 1,
    });
    expect(await found(later, KEPT)).toEqual([kept.id]);
    await later.quit();
    for (const newer of backupsIn(disk).filter((file) => file >= backup)) rmSync(newer);
  }
});

test('the logs of a deleted session’s background commands are removed, and those of other sessions stay', async ({
  launch,
  disk,
  model,
}) => {
  const app = launch({ env: model.env });
  const { workspace, session } = await Work.create(app, [disk.folder('a')]);
  const other = await app.call('sessions.create', { workspaceId: workspace.id });
  for (const [{ id }, word] of [
    [session, GONE],
    [other, KEPT],
  ]) {
    model.play(call('shell', { command: `echo ${word}; sleep 100`, background: true }), { text: 'Started.' });
    await app.call('sessions.send', { id, text: 'Serve' });
    await vi.waitFor(() => expect(disk.filesWith(word, 'data/scratch')).toHaveLength(1), { timeout: 30_000 });
  }
  await app.call('sessions.delete', { id: session.id, stopRunning: true });
  await untilErased(disk);
  expect(disk.filesWith(KEPT, 'data/scratch')).toHaveLength(1);
});

test('another reader of the store only delays the erasure', async ({ launch, disk }) => {
  const { gone } = await twoSessions(launch, disk);
  const app = launch();
  {
    using reader = new DatabaseSync(disk.path('data/banyan.db'), { readOnly: true });
    reader.exec('BEGIN; SELECT * FROM sessions');
    await app.call('sessions.delete', { id: gone.id });
    expect(disk.filesWith(GONE, 'data')).toContain('data/banyan.db');
  }
  await untilErased(disk);
});

test('a damaged backup that holds the session is replaced by a new one', async ({ launch, disk }) => {
  const { gone } = await twoSessions(launch, disk);
  for (const file of backupsIn(disk)) writeFileSync(file, readFileSync(file).fill(0, 0, 4096));
  await launch().call('sessions.delete', { id: gone.id });
  await untilErased(disk);
  expect(disk.filesWith(KEPT, 'data/backups')).toHaveLength(1);
});

test.for([0, 10_000_000])(
  'what an older version left in unused space is erased too, beside %i other bytes',
  async (size, { launch, disk }) => {
    const { gone, kept } = await twoSessions(launch, disk);
    // Without secure_delete, as version 0.1.0 wrote it.
    const titles = [90_000, 3, 700, 1].map((length) => `${GONE} `.repeat(length));
    const renames = titles.map((title) => `UPDATE sessions SET title = '${title}' WHERE id = '${gone.id}';`);
    change(disk, `CREATE TABLE ballast AS SELECT zeroblob(${size}); ${renames.join('')}`);
    const app = launch();
    await app.call('sessions.delete', { id: gone.id });
    if (size === 0) await untilErased(disk);
    await app.quit();
    expect(disk.filesWith(GONE, 'data')).toEqual([]);
    expect(await found(launch(), KEPT)).toEqual([kept.id]);
  },
);
