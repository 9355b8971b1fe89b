import { statSync } from 'node:fs';
import { setImmediate, setTimeout } from 'node:timers/promises';
import PQueue from 'p-queue';
import type { Backups } from './backups.ts';
import type { Database } from './database.ts';
import { pendingErasures, removePendingErasures, rewriteIndex } from './deleted-sessions.ts';

/**
 * How long a delete waits for erasure. This is enough for a small store; unfinished work continues in the background.
 */
const DELETE_TIMEOUT_MS = 500;
/** How long a quit waits for erasure. Unfinished work resumes after the next start. */
const QUIT_TIMEOUT_MS = 10_000;
/** How often to retry work that a crash, a full disk or a reader interrupted. */
const RETRY_MS = 15_000;
/**
 * VACUUM blocks main, so a store above this size is vacuumed only at quit, and a delete does not wait for its erasure.
 */
const SMALL_STORE_BYTES = 8 * 2 ** 20;

const waitAtMost = (ms: number, work: Promise<unknown>): Promise<unknown> =>
  Promise.race([work, setTimeout(ms, undefined, { ref: false })]);

/**
 * Removes what a deleted session leaves on disk: its words in the transcript index, its bytes in the store's unused
 * space and write-ahead log, and its rows in the backups.
 */
export class Erasure {
  private readonly timer = setInterval(() => this.enqueue(), RETRY_MS).unref();
  private readonly abortController = new AbortController();
  private readonly queue = new PQueue({ concurrency: 1 });
  /** The sessions that are gone from the index and the backups, and only wait for the VACUUM. */
  private awaitingVacuum = new Set<string>();
  private isWalDirty = false;

  constructor(
    private readonly database: Database,
    private readonly backups: Backups,
  ) {}

  /** Starts erasure after a session was deleted. It never rejects: the delete has succeeded, and erasure is retried. */
  async erase(): Promise<void> {
    const working = this.enqueue();
    if (this.storeSize <= SMALL_STORE_BYTES) await waitAtMost(DELETE_TIMEOUT_MS, working);
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    await waitAtMost(QUIT_TIMEOUT_MS, this.enqueue(Number.POSITIVE_INFINITY));
    this.abortController.abort();
    await this.queue.onIdle();
  }

  private get storeSize(): number {
    return statSync(this.database.file, { throwIfNoEntry: false })?.size ?? 0;
  }

  private enqueue(maxVacuumBytes = SMALL_STORE_BYTES): Promise<void> {
    return this.queue.add(() => this.erasePending(maxVacuumBytes)).catch(console.error);
  }

  private async erasePending(maxVacuumBytes: number): Promise<void> {
    const { database, backups } = this;
    const { signal } = this.abortController;
    // If the store is damaged, its backups are about to be needed, so they are not touched.
    if (database.isDamaged || signal.aborted) return;
    const ids = pendingErasures(database);
    if (ids.some((id) => !this.awaitingVacuum.has(id))) {
      // Clear the deleted rows from the write-ahead log first, since the remaining steps are slower.
      await setImmediate();
      database.truncateWal();
      // A thread rewrites the backups while main rewrites the index. If one fails, still wait for the other.
      const results = await Promise.allSettled([this.rewriteIndex(), backups.erase(ids, signal)]);
      for (const result of results) if (result.status === 'rejected') throw result.reason;
      if (signal.aborted) return;
      this.awaitingVacuum = new Set(ids);
      this.isWalDirty = true;
    }
    // SQLite overwrites deleted rows, but old copies can remain where it once moved a row between pages. VACUUM removes
    // those.
    const shouldVacuum = ids.length > 0 && this.storeSize <= maxVacuumBytes;
    if (shouldVacuum) database.vacuum();
    if (shouldVacuum || this.isWalDirty) this.isWalDirty = !database.truncateWal();
    if (shouldVacuum && !this.isWalDirty) database.transaction(() => removePendingErasures(database, ids));
  }

  private async rewriteIndex(): Promise<void> {
    const steps = rewriteIndex(this.database);
    const step = (): boolean => !this.database.transaction(() => steps.next(), { flush: false }).done;
    while (!this.abortController.signal.aborted && step()) await setImmediate();
  }
}
