import { DatabaseSync } from 'node:sqlite';

const CORRUPT = 11;
const NOT_A_DATABASE = 26;

export const isSqliteError = (error: unknown): error is Error & { errcode: number } =>
  error instanceof Error && 'code' in error && error.code === 'ERR_SQLITE_ERROR';

/** Whether an error means that the file is damaged. A full disk, a lock or a missing permission does not. */
export const isDamage = (error: unknown): boolean =>
  isSqliteError(error) && [CORRUPT, NOT_A_DATABASE].includes(error.errcode & 0xff);

/**
 * Checks a store file, and returns its schema version, or 0 if it is damaged. An empty file is a valid database to
 * SQLite, and also has version 0. The connection is read-only, so it cannot change a store that is then refused.
 */
export function checkStore(
  file: string,
  { knownVersion, isThorough }: { knownVersion: number; isThorough: boolean },
): number {
  let probe: DatabaseSync | undefined;
  try {
    probe = new DatabaseSync(file, { readOnly: true });
    const version = Number(probe.prepare('PRAGMA user_version').get()?.user_version);
    if (version === 0 || version > knownVersion) return version;
    // The quick form checks only the tables that start-up reads whole; damage elsewhere is reported when a query meets
    // it. A migration may read any table, so it needs the thorough form.
    const checks =
      isThorough || version < knownVersion
        ? ['quick_check(1)']
        : ['workspaces', 'settings'].map((table) => `quick_check(${table})`);
    return checks.every((check) => probe?.prepare(`PRAGMA ${check}`).get()?.quick_check === 'ok') ? version : 0;
  } catch (error) {
    if (isDamage(error)) return 0;
    throw error;
  } finally {
    probe?.close();
  }
}
