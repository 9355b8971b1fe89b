// Migrates a store from format version 1, which was a single SQLite file that also held the copies.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { inflateRawSync } from 'node:zlib';
import { openUnlessDamaged, type SnapshotDatabase } from './database.ts';
import type { Packs } from './packs.ts';
import { rowOf } from './tree.ts';

const PACK_BYTES = 8 * 2 ** 20;

function moveCopies(old: DatabaseSync, packs: Packs): void {
  let copies: [string, Buffer][] = [];
  let bytes = 0;
  for (const row of old.prepare('SELECT hash, packed FROM copies').iterate()) {
    const packed = row.packed as Uint8Array;
    // The first byte says whether the rest is deflated.
    const copy = packed[0] ? inflateRawSync(packed.subarray(1)) : Buffer.from(packed.subarray(1));
    copies.push([row.hash as string, copy]);
    bytes += copy.length;
    if (bytes < PACK_BYTES) continue;
    packs.write(copies);
    [copies, bytes] = [[], 0];
  }
  if (copies.length > 0) packs.write(copies);
}

function moveRows(old: DatabaseSync, database: SnapshotDatabase): void {
  const rowsOf = (table: string): Iterable<Record<string, string>> =>
    old.prepare(`SELECT * FROM ${table} ORDER BY rowid`).iterate() as Iterable<Record<string, string>>;
  for (const { path = '', listing = '' } of rowsOf('folders')) {
    const row = rowOf(JSON.parse(listing));
    database.run('INSERT OR IGNORE INTO folders VALUES (?, ?, ?)', path, row.listing, row.numbers);
  }
  for (const { id = '', sessionId = '', title = '', startedAt = '', aliveAt = '', state = '' } of rowsOf('turns')) {
    // Version 1 did not record a turn's tools, so a turn is assumed to have run one command from start to end.
    const unsettled = state === 'open' ? JSON.stringify({ owner: id, from: startedAt }) : null;
    const sql = 'INSERT OR IGNORE INTO turns VALUES (?, ?, ?, ?, ?, ?, ?, ?)';
    database.run(sql, id, sessionId, title, startedAt, aliveAt, state, startedAt, unsettled);
  }
  for (const { turnId = '', path = '', change = '' } of rowsOf('changes')) {
    // In version 1, the doubt `crash` was named `changed`.
    const { doubt, ...rest } = JSON.parse(change);
    const upgraded = JSON.stringify({ ...rest, doubt: doubt === 'changed' ? 'crash' : doubt });
    database.run('INSERT OR IGNORE INTO changes VALUES (?, ?, ?)', turnId, path, upgraded);
  }
}

/** Migrates `v1.db` if it exists. The old file is deleted last, so an interrupted migration simply runs again. */
export function migrateVersion1(folder: string, database: SnapshotDatabase, packs: Packs): void {
  const file = join(folder, 'v1.db');
  if (!existsSync(file)) return;
  openUnlessDamaged(file, (old) => {
    if (old.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'changes'").get()) {
      moveCopies(old, packs);
      database.transaction(() => moveRows(old, database));
      database.shrink();
    }
    old.close();
  });
  for (const ending of ['', '-wal', '-shm']) rmSync(file + ending, { force: true });
}
