import { DatabaseSync } from 'node:sqlite';

const CORRUPT = 11;
const NOT_A_DATABASE = 26;

export const isSqliteError = (error: unknown): error is Error & { errcode: number } =>
  error instanceof Error && 'code' in error && error.code === 'ERR_SQLITE_ERROR';

/** As opposed to a full disk, a lock or a permission, which say nothing against the file. */
export const isDamage = (error: unknown): boolean =>
  isSqliteError(error) && [CORRUPT, NOT_A_DATABASE].includes(error.errcode & 0xff);

/**
 * The format version of a store, or 0 if it is damaged. An empty file is a valid database to SQLite, and has version 0
 * too. The connection is read-only, so it cannot checkpoint or otherwise touch a store that is then refused.
 */
export function examine(
  file: string,
  { knownVersion, isThorough }: { knownVersion: number; isThorough: boolean },
): number {
  let probe: DatabaseSync | undefined;
  try {
    probe = new DatabaseSync(file, { readOnly: true });
    const version = Number(probe.prepare('PRAGMA user_version').get()?.user_version);
    if (version === 0 || version > knownVersion) return version;
    // At the least, what a start reads whole, and a migration may read anything. Other damage is reported when it is met.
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
