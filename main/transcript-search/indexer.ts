import { setImmediate } from 'node:timers/promises';
import { parseStoredEvent } from '../../app/events/upgrades.ts';
import type { Database } from '../store/database.ts';
import { passageOf, tokensOf } from './tokens.ts';

/** Logging an event only starts this timer, so a command never waits for its own indexing. */
const DELAY_MS = 2000;
/** About how long main is held at a time. */
const SLICE_MS = 3;

/**
 * Follows the logs. Every event gets a row, with or without text, so the index's last row says how far it has come,
 * even after a crash.
 */
export class Indexer {
  private timer: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(private readonly database: Database) {}

  schedule(): void {
    this.timer ??= setTimeout(() => void this.catchUp(), DELAY_MS);
  }

  async catchUp(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    try {
      while (!this.isClosed && this.indexSlice()) await setImmediate();
    } catch (error) {
      // On a full disk, what is indexed can still be found. The rest is tried again with the next event or search.
      console.error(error);
    }
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
  }

  /** False if there was nothing to do. */
  private indexSlice(): boolean {
    const [last] = this.database.all<{ rowid: number }>('SELECT rowid FROM passages ORDER BY rowid DESC LIMIT 1');
    let row = this.eventAfter(last?.rowid ?? 0);
    if (!row) return false;
    const deadline = performance.now() + SLICE_MS;
    const write = (): void => {
      while (row) {
        const tokens = tokensOf(passageOf(parseStoredEvent(row.event))).join(' ');
        this.database.run('INSERT INTO passages (rowid, tokens) VALUES (?, ?)', BigInt(row.id), tokens);
        row = performance.now() < deadline ? this.eventAfter(row.id) : undefined;
      }
    };
    this.database.transaction(write, { flush: false });
    return true;
  }

  private eventAfter(id: number): { readonly id: number; readonly event: string } | undefined {
    const sql = 'SELECT id, event FROM events WHERE id > ? ORDER BY id LIMIT 1';
    return this.database.all<{ id: number; event: string }>(sql, id)[0];
  }
}
