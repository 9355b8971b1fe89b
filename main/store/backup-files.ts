// The files in the data folder's backups/. In this file, `store` is the path of banyan.db.
import { closeSync, fsyncSync, mkdirSync, openSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { checkStore } from './health.ts';
import { MIGRATIONS } from './schema.ts';

export interface Backup {
  readonly file: string;
  readonly takenAt: number;
}

const DAY_MS = 86_400_000;
const RETENTION = { newest: 3, days: 4 };

const backupFolder = (store: string): string => join(dirname(store), 'backups');

/** Lists the store's backups, newest first. */
export function listBackups(store: string): Backup[] {
  mkdirSync(backupFolder(store), { recursive: true, mode: 0o700 });
  return readdirSync(backupFolder(store))
    .filter((name) => /^banyan-\d+\.db$/.test(name))
    .map((name) => ({ file: join(backupFolder(store), name), takenAt: Number(/\d+/.exec(name)) }))
    .sort((a, b) => b.takenAt - a.takenAt);
}

/**
 * Returns the backups to delete. The newest few are kept, and so is the last backup of each of a few earlier days, in
 * case a problem is noticed late.
 */
export function expiredBackups(newestFirst: readonly Backup[]): Backup[] {
  const older = newestFirst.slice(RETENTION.newest);
  const days = [...Map.groupBy(older, ({ takenAt }) => Math.floor(takenAt / DAY_MS)).values()];
  const kept = days.slice(0, RETENTION.days).map(([last]) => last);
  return older.filter((backup) => !kept.includes(backup));
}

/**
 * Returns the path for a temporary copy of the store, and deletes any earlier copy there. The copy becomes a backup
 * only when `promoteToBackup` has checked it.
 */
export function resetTempCopy(store: string): string {
  const copy = join(backupFolder(store), 'unchecked.db');
  mkdirSync(backupFolder(store), { recursive: true, mode: 0o700 });
  for (const suffix of ['', '-wal', '-shm', '-journal']) rmSync(copy + suffix, { force: true });
  return copy;
}

/** Calls fsync on a file. */
export function flushFile(file: string): void {
  const descriptor = openSync(file, 'r+');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Whether a store file passes SQLite's check of every page. */
export const isHealthy = (file: string): boolean =>
  checkStore(file, { knownVersion: MIGRATIONS.length, isThorough: true }) > 0;

/**
 * Turns a copy into the newest backup, and deletes expired backups. Returns false, and changes no backup, if the copy
 * shows that the store is damaged.
 */
export function promoteToBackup(store: string, copy: string): boolean {
  if (!isHealthy(copy)) return false;
  const connection = new DatabaseSync(copy);
  // A backup is a single file, with no write-ahead log beside it.
  connection.exec('PRAGMA journal_mode = DELETE');
  connection.close();
  flushFile(copy);
  // The new backup must sort as the newest, even if the clock was set back.
  const takenAt = Math.max(Date.now(), (listBackups(store)[0]?.takenAt ?? 0) + 1);
  renameSync(copy, join(backupFolder(store), `banyan-${takenAt}.db`));
  for (const { file } of expiredBackups(listBackups(store))) rmSync(file);
  return true;
}
