import { DatabaseSync } from 'node:sqlite';

const CORRUPT = 11;
const NOT_A_DATABASE = 26;

export const isSqliteError = (error: unknown): error is Error & { errcode: number } =>
  error instanceof Error && 'code' in error && error.code === 'ERR_SQLITE_ERROR';

/** Whether an error means that the file is damaged. A full disk, a lock or a missing permission does not. */
export const isCorruptionError = (error: unknown): boolean =>
  isSqliteError(error) && [CORRUPT, NOT_A_DATABASE].includes(error.errcode & 0xff);

/**
 * Checks a store file, and returns its schema version, or 0 if it is damaged or empty. The connection is read-only, so
 * that a store from a newer Banyan is left untouched.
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
    // Unless `isThorough`, only the tables that start-up reads whole are checked; damage elsewhere is reported when a
    // query meets it. A store that needs a migration is always checked in full, since a migration may read any table.
    const checks =
      isThorough || version < knownVersion
        ? ['quick_check(1)']
        : ['workspaces', 'settings'].map((table) => `quick_check(${table})`);
    return checks.every((check) => probe?.prepare(`PRAGMA ${check}`).get()?.quick_check === 'ok') ? version : 0;
  } catch (error) {
    if (isCorruptionError(error)) return 0;
    throw error;
  } finally {
    probe?.close();
  }
}
