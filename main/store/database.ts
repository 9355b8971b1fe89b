import { existsSync } from 'node:fs';
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import { Failure } from '../../app/failure.ts';
import { MIGRATIONS } from './schema.ts';

const FLUSH_DELAY_MS = 500;

const isSqliteError = (error: unknown): error is Error =>
  error instanceof Error && 'code' in error && error.code === 'ERR_SQLITE_ERROR';

/** Read through a read-only connection, which cannot checkpoint or otherwise touch a store that is then refused. */
function versionOf(file: string): number {
  if (!existsSync(file)) return 0;
  const probe = new DatabaseSync(file, { readOnly: true });
  try {
    return Number(probe.prepare('PRAGMA user_version').get()?.user_version);
  } finally {
    probe.close();
  }
}

export class Database {
  private readonly statements = new Map<string, StatementSync>();
  private isFlushing = true;
  private flushTimer: NodeJS.Timeout | undefined;

  private constructor(private readonly connection: DatabaseSync) {}

  static open(file: string): Database {
    try {
      const found = versionOf(file);
      if (found > MIGRATIONS.length) {
        throw new Failure('store', 'failure.storeNewer', { path: file, found, supported: MIGRATIONS.length });
      }
      const connection = new DatabaseSync(file);
      connection.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON');
      if (found < MIGRATIONS.length) {
        connection.exec(
          `BEGIN; ${MIGRATIONS.slice(found).join('')} PRAGMA user_version = ${MIGRATIONS.length}; COMMIT`,
        );
      }
      return new Database(connection);
    } catch (error) {
      throw isSqliteError(error)
        ? new Failure('store', 'failure.storeOpen', { path: file, detail: error.message })
        : error;
    }
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.prepare(sql).all(...values) as Row[];
  }

  /** Only inside `transaction`. */
  run(sql: string, ...values: SQLInputValue[]): void {
    this.prepare(sql).run(...values);
  }

  /**
   * All of `write` happens, or none. Without `flush` it survives a crash of the app at once, and a power cut after
   * FLUSH_DELAY_MS.
   */
  transaction<T>(write: () => T, { flush = true } = {}): T {
    try {
      if (flush !== this.isFlushing) this.connection.exec(`PRAGMA synchronous = ${flush ? 'FULL' : 'NORMAL'}`);
      this.isFlushing = flush;
      this.run('BEGIN IMMEDIATE');
      const value = write();
      this.run('COMMIT');
      if (!flush) this.flushTimer ??= setTimeout(() => this.flushNow(), FLUSH_DELAY_MS);
      return value;
    } catch (error) {
      if (this.connection.isTransaction) this.run('ROLLBACK');
      throw isSqliteError(error) ? new Failure('store', 'failure.storeWrite', { detail: error.message }) : error;
    }
  }

  close(): void {
    clearTimeout(this.flushTimer);
    this.connection.close();
  }

  private flushNow(): void {
    this.flushTimer = undefined;
    try {
      this.connection.exec('PRAGMA wal_checkpoint(PASSIVE)');
    } catch (error) {
      // What it would have moved stays in the write-ahead log, and the next write reports the cause to the user.
      console.error(error);
    }
  }

  private prepare(sql: string): StatementSync {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}
