import { copyFileSync } from 'node:fs';
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import { Failure } from '../../app/failure.ts';
import type { MessageKey } from '../../app/messages/index.ts';
import { flushFile, promoteToBackup, resetTempCopy } from './backup-files.ts';
import { isCorruptionError, isSqliteError } from './health.ts';
import { markDamaged, type Recovery, recover, wasLeftOpen } from './recovery.ts';

const FLUSH_DELAY_MS = 500;
/** SQLite's result code SQLITE_FULL. */
const DISK_FULL = 13;

interface Checkpoint {
  readonly busy: number;
  /** The number of pages in the write-ahead log. `checkpointed` is how many of them were copied to the store. */
  readonly log: number;
  readonly checkpointed: number;
}

function migrate(connection: DatabaseSync, file: string, version: number, migrations: readonly string[]): void {
  if (version > 0) {
    connection.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    const copy = resetTempCopy(file);
    copyFileSync(file, copy);
    promoteToBackup(file, copy);
  }
  connection.exec(`BEGIN; ${migrations.slice(version).join('')} PRAGMA user_version = ${migrations.length}; COMMIT`);
}

/** Main's connection to banyan.db. It caches prepared statements, and turns SQLite's errors into failures. */
export class Database {
  /** The number of transactions committed since the database was opened. */
  changes = 0;
  isDamaged = false;
  onDamage: (() => void) | undefined;
  private readonly statements = new Map<string, StatementSync>();
  private commitsWaitForFsync = true;
  private flushTimer: NodeJS.Timeout | undefined;

  private constructor(
    private readonly connection: DatabaseSync,
    readonly file: string,
    /** Whether the previous run ended without closing the database. */
    readonly wasLeftOpen: boolean,
    readonly recovery: Recovery | undefined,
  ) {}

  /** Opens the store. A damaged store is first restored from a backup, and an older one is migrated. */
  static open(file: string, migrations: readonly string[]): Database {
    let connection: DatabaseSync | undefined;
    try {
      const wasOpen = wasLeftOpen(file);
      const { version, recovery } = recover(file, migrations.length);
      connection = new DatabaseSync(file);
      connection.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON');
      // fullfsync: on macOS, a plain fsync stops at the drive's cache. secure_delete: deleted rows are overwritten with
      // zeros.
      connection.exec('PRAGMA fullfsync = ON; PRAGMA secure_delete = ON');
      if (version < migrations.length) migrate(connection, file, version, migrations);
      return new Database(connection, file, wasOpen, recovery);
    } catch (error) {
      connection?.close();
      if (error instanceof Failure) throw error;
      throw new Failure('store', 'failure.storeOpen', { path: file, detail: (error as Error).message });
    }
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    try {
      return this.prepare(sql).all(...values) as Row[];
    } catch (error) {
      throw this.failureOf(error);
    }
  }

  /** Yields rows one at a time, for a caller that may stop early. */
  *each<Row>(sql: string, ...values: SQLInputValue[]): Generator<Row> {
    try {
      yield* this.prepare(sql).iterate(...values) as Iterable<Row>;
    } catch (error) {
      throw this.failureOf(error);
    }
  }

  count(table: 'workspaces' | 'sessions'): number {
    return this.all<{ count: number }>(`SELECT count(*) AS count FROM ${table}`)[0]?.count ?? 0;
  }

  /** Runs a statement that writes. Call it only inside `transaction`. */
  run(sql: string, ...values: SQLInputValue[]): void {
    this.prepare(sql).run(...values);
  }

  /**
   * Runs `write` atomically. With `flush: false`, the commit does not wait for fsync. The data then survives a crash of
   * the app, but a power cut within FLUSH_DELAY_MS can lose it.
   */
  transaction<T>(write: () => T, { flush = true } = {}): T {
    try {
      if (flush !== this.commitsWaitForFsync) this.connection.exec(`PRAGMA synchronous = ${flush ? 'FULL' : 'NORMAL'}`);
      this.commitsWaitForFsync = flush;
      this.run('BEGIN IMMEDIATE');
      const value = write();
      this.run('COMMIT');
      this.changes++;
      if (!flush) this.flushSoon();
      return value;
    } catch (error) {
      if (this.connection.isTransaction) this.run('ROLLBACK');
      throw this.failureOf(error, 'failure.storeWrite');
    }
  }

  /** Rewrites the file without its unused space. This blocks for about as long as copying the file. */
  vacuum(): void {
    this.all('VACUUM');
  }

  /** Checkpoints the write-ahead log and truncates it. Returns false if a reader blocked the checkpoint. */
  truncateWal(): boolean {
    return this.all<Checkpoint>('PRAGMA wal_checkpoint(TRUNCATE)')[0]?.busy === 0;
  }

  /** Marks the store as damaged, so that the next start checks every page and restores a backup. */
  reportDamage(): void {
    if (this.isDamaged) return;
    this.isDamaged = true;
    markDamaged(this.file);
    this.onDamage?.();
  }

  close(): void {
    // SQLite does not flush on close while another connection is open.
    if (this.flushTimer) this.flushNow();
    clearTimeout(this.flushTimer);
    this.connection.close();
  }

  private failureOf(error: unknown, otherwise: MessageKey = 'failure.storeRead'): unknown {
    if (!isSqliteError(error)) return error;
    if (isCorruptionError(error)) this.reportDamage();
    return new Failure('store', error.errcode === DISK_FULL ? 'failure.diskFull' : otherwise, {
      detail: error.message,
    });
  }

  private flushSoon(): void {
    this.flushTimer ??= setTimeout(() => this.flushNow(), FLUSH_DELAY_MS);
  }

  private flushNow(): void {
    clearTimeout(this.flushTimer);
    this.flushTimer = undefined;
    try {
      // SQLite locks the store and its -shm file, but not the log, so opening the log here disturbs no lock.
      if (!this.checkpoint()) flushFile(`${this.file}-wal`);
    } catch (error) {
      console.error(error);
      this.flushSoon();
    }
  }

  /**
   * Checkpoints the write-ahead log, and returns true only if all of it was flushed. While another connection is
   * reading, as during a backup, a checkpoint may do nothing.
   */
  private checkpoint(): boolean {
    try {
      const [result] = this.all<Checkpoint>('PRAGMA wal_checkpoint(PASSIVE)');
      return result?.busy === 0 && result.checkpointed === result.log;
    } catch (error) {
      // On a full disk the pages stay in the log, and the next write reports the cause to the user.
      console.error(error);
      return false;
    }
  }

  private prepare(sql: string): StatementSync {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}
