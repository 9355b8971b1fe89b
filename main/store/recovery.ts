// What happens to the store's file before it is opened.
import { copyFileSync, existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Failure } from '../../app/failure.ts';
import { backupsOf, flushFile } from './backup-files.ts';
import { examine } from './health.ts';

/** Below this, reading every page costs a start less than it could save. Larger stores are read through by backups. */
const ALWAYS_THOROUGH_BYTES = 4 * 2 ** 20;

export interface Recovery {
  /** The folder that the damaged files were moved to. Undefined if the store was missing. */
  readonly setAside?: string;
  /** When the backup that was restored was taken. Undefined if there was no good one. */
  readonly restoredFrom?: number;
}

const markOf = (file: string): string => `${file}-suspect`;

/** Has the next start look at every page. */
export function markDamaged(file: string): void {
  writeFileSync(markOf(file), '');
}

export const wasLeftOpen = (file: string): boolean =>
  (statSync(`${file}-wal`, { throwIfNoEntry: false })?.size ?? 0) > 0;

function setAside(file: string): string | undefined {
  // The log goes too, even without its store: it would be played into the next one.
  const parts = [`${file}-wal`, `${file}-shm`, file].filter((part) => existsSync(part));
  if (parts.length === 0) return undefined;
  const folder = join(dirname(file), `damaged-${new Date().toISOString().replace(/[:.]/g, '-')}`);
  mkdirSync(folder);
  for (const part of parts) renameSync(part, join(folder, basename(part)));
  return folder;
}

/** Leaves `file` sound or absent, and gives its version, which is 0 if it is absent. Nothing is ever deleted. */
export function recover(file: string, knownVersion: number): { version: number; recovery?: Recovery } {
  const size = statSync(file, { throwIfNoEntry: false })?.size;
  const isThorough = (size ?? 0) < ALWAYS_THOROUGH_BYTES || wasLeftOpen(file) || existsSync(markOf(file));
  // Opening an empty file would make SQLite delete the log beside it.
  const found = size ? examine(file, { knownVersion, isThorough }) : 0;
  if (found > knownVersion)
    throw new Failure('store', 'failure.storeNewer', { path: file, found, supported: knownVersion });
  rmSync(markOf(file), { force: true });
  if (found > 0) return { version: found };

  const backups = backupsOf(file);
  if (size === undefined && backups.length === 0) return { version: 0 };
  for (const backup of backups) {
    const version = examine(backup.file, { knownVersion, isThorough: true });
    if (version === 0) continue;
    if (version > knownVersion)
      throw new Failure('store', 'failure.storeNewer', { path: backup.file, found: version, supported: knownVersion });
    const restored = `${file}-restored`;
    copyFileSync(backup.file, restored);
    flushFile(restored);
    const recovery = { setAside: setAside(file), restoredFrom: backup.takenAt };
    renameSync(restored, file);
    return { version, recovery };
  }
  return { version: 0, recovery: { setAside: setAside(file) } };
}
