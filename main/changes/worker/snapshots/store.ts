// One workspace's snapshots on disk: the members as last seen, each turn's changes, and the bytes that both refer to.
import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import type { Change } from '../../entry.ts';
import type { Listing, Tree } from './scan.ts';

export interface StoredTurn {
  readonly id: string;
  readonly sessionId: string;
  readonly title: string;
  readonly startedAt: number;
  /** When it was last known to be running. */
  readonly aliveAt: number;
  readonly state: 'open' | 'done' | 'undone';
}

export interface Limits {
  readonly turns: number;
  /** Of copies that only past turns need. */
  readonly historyBytes: number;
  /** Finding what is no longer needed takes a look at every copy, so it waits until this much has been added. */
  readonly slackBytes: number;
}

const LIMITS: Limits = { turns: 200, historyBytes: 500 * 2 ** 20, slackBytes: 32 * 2 ** 20 };
const SQLITE_DAMAGED = [11, 26];

const SCHEMA = `
  PRAGMA auto_vacuum = INCREMENTAL;
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  PRAGMA cache_size = -16000;
  PRAGMA wal_autocheckpoint = 10000;
  PRAGMA journal_size_limit = 8000000;
  PRAGMA foreign_keys = ON;
  CREATE TABLE IF NOT EXISTS copies (hash TEXT PRIMARY KEY, packed BLOB NOT NULL) STRICT;
  CREATE TABLE IF NOT EXISTS folders (path TEXT PRIMARY KEY, listing TEXT NOT NULL) STRICT;
  CREATE TABLE IF NOT EXISTS turns (
    id TEXT PRIMARY KEY, sessionId TEXT NOT NULL, title TEXT NOT NULL,
    startedAt INTEGER NOT NULL, aliveAt INTEGER NOT NULL, state TEXT NOT NULL
  ) STRICT;
  CREATE TABLE IF NOT EXISTS changes (
    turnId TEXT NOT NULL REFERENCES turns ON DELETE CASCADE, path TEXT NOT NULL, change TEXT NOT NULL,
    PRIMARY KEY (turnId, path)
  ) STRICT;
  CREATE TABLE IF NOT EXISTS pruned (id INTEGER PRIMARY KEY, bytes INTEGER NOT NULL) STRICT;`;

/** A damaged store is set aside, so that later turns can be undone again. */
function open(file: string): DatabaseSync {
  const database = new DatabaseSync(file);
  try {
    database.exec(SCHEMA);
    return database;
  } catch (error) {
    database.close();
    if (!SQLITE_DAMAGED.includes((error as { errcode: number }).errcode)) throw error;
    renameSync(file, `${file}.damaged`);
    for (const ending of ['-wal', '-shm']) rmSync(file + ending, { force: true });
    return open(file);
  }
}

export class SnapshotStore {
  private readonly database: DatabaseSync;
  private readonly statements = new Map<string, StatementSync>();
  private loadedTree: Tree | undefined;

  constructor(
    folder: string,
    private readonly limits: Limits = LIMITS,
  ) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.database = open(join(folder, 'v1.db'));
  }

  transaction(work: () => void): void {
    this.database.exec('BEGIN');
    try {
      work();
      this.database.exec('COMMIT');
    } catch (error) {
      this.loadedTree = undefined;
      if (this.database.isTransaction) this.database.exec('ROLLBACK');
      throw error;
    }
  }

  tree(): Tree {
    this.loadedTree ??= new Map(
      this.run<{ path: string; listing: string }>('SELECT * FROM folders').map(({ path, listing }) => [
        path,
        JSON.parse(listing) as Listing,
      ]),
    );
    return this.loadedTree;
  }

  saveTree(tree: Tree): void {
    const old = this.tree();
    for (const path of old.keys()) if (!tree.has(path)) this.run('DELETE FROM folders WHERE path = ?', path);
    for (const [path, listing] of tree) {
      if (listing !== old.get(path)) this.run('REPLACE INTO folders VALUES (?, ?)', path, JSON.stringify(listing));
    }
    this.loadedTree = tree;
  }

  copy(hash: string): Uint8Array | undefined {
    return this.run<{ packed: Uint8Array }>('SELECT packed FROM copies WHERE hash = ?', hash)[0]?.packed;
  }

  saveCopy(hash: string, packed: Uint8Array): void {
    this.run('INSERT OR IGNORE INTO copies VALUES (?, ?)', hash, packed);
  }

  /** Newest first. */
  turns(): StoredTurn[] {
    return this.run('SELECT * FROM turns ORDER BY rowid DESC');
  }

  addTurn(id: string, sessionId: string, title: string, at: number): void {
    this.run("INSERT INTO turns VALUES (?, ?, ?, ?, ?, 'open')", id, sessionId, title, at, at);
  }

  setState(turnId: string, state: StoredTurn['state']): void {
    this.run('UPDATE turns SET state = ? WHERE id = ?', state, turnId);
  }

  setAlive(turnId: string, at: number): void {
    this.run('UPDATE turns SET aliveAt = ? WHERE id = ?', at, turnId);
  }

  dropTurn(turnId: string): void {
    this.run('DELETE FROM turns WHERE id = ?', turnId);
  }

  changes(turnId: string): Change[] {
    return this.parsed('SELECT change FROM changes WHERE turnId = ? ORDER BY path', turnId);
  }

  change(turnId: string, path: string): Change | undefined {
    return this.parsed('SELECT change FROM changes WHERE turnId = ? AND path = ?', turnId, path)[0];
  }

  saveChange(turnId: string, path: string, change: Change | undefined): void {
    if (change) this.run('REPLACE INTO changes VALUES (?, ?, ?)', turnId, path, JSON.stringify(change));
    else this.run('DELETE FROM changes WHERE turnId = ? AND path = ?', turnId, path);
  }

  /** Gives every stored path its new place. Where two then have the same, the one that moved there stays. */
  relocate(placeOf: (path: string) => string): void {
    const hasMoved = (path: string): boolean => placeOf(path) !== path;
    this.transaction(() => {
      const folders = [...this.tree()].sort(([a], [b]) => Number(hasMoved(a)) - Number(hasMoved(b)));
      this.saveTree(new Map(folders.map(([path, listing]) => [placeOf(path), listing])));
      for (const { id } of this.turns()) {
        const moved = this.changes(id).filter(({ path }) => hasMoved(path));
        for (const { path } of moved) this.saveChange(id, path, undefined);
        for (const change of moved)
          this.saveChange(id, placeOf(change.path), { ...change, path: placeOf(change.path) });
      }
    });
  }

  /** Drops the oldest turns until the rest are within the limits. The newest and the running ones always stay. */
  prune(): void {
    const ended = this.turns().filter(({ state }) => state !== 'open');
    for (const { id } of ended.slice(this.limits.turns)) this.dropTurn(id);
    const [last] = this.run<{ bytes: number }>('SELECT bytes FROM pruned');
    if (this.size() - (last?.bytes ?? 0) < this.limits.slackBytes) return;

    const rows = this.run<{ hash: string; size: number }>('SELECT hash, length(packed) AS size FROM copies');
    const spare = new Map(rows.map(({ hash, size }) => [hash, size]));
    for (const { entries } of this.tree().values()) for (const entry of entries) spare.delete(entry?.content ?? '');
    this.transaction(() => {
      let bytes = 0;
      for (const { id, state } of this.turns()) {
        const hashes = new Set(
          this.changes(id).flatMap(({ before, after }) => [before?.content ?? '', after?.content ?? '']),
        );
        for (const hash of hashes) bytes += spare.get(hash) ?? 0;
        if (bytes > this.limits.historyBytes && state !== 'open' && id !== ended[0]?.id) this.dropTurn(id);
        else for (const hash of hashes) spare.delete(hash);
      }
      for (const hash of spare.keys()) this.run('DELETE FROM copies WHERE hash = ?', hash);
    });
    this.database.exec('PRAGMA incremental_vacuum');
    this.run('REPLACE INTO pruned VALUES (1, ?)', this.size());
  }

  private size(): number {
    const sql = 'SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size';
    return this.run<{ bytes: number }>(sql)[0]?.bytes ?? 0;
  }

  private parsed(sql: string, ...values: SQLInputValue[]): Change[] {
    return this.run<{ change: string }>(sql, ...values).map(({ change }) => JSON.parse(change));
  }

  private run<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    const statement = this.statements.get(sql) ?? this.database.prepare(sql);
    this.statements.set(sql, statement);
    return statement.all(...values) as Row[];
  }
}
