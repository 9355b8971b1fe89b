import { asFailure, Failure } from '../../app/failure.ts';
import type { FileHit } from '../../app/search.ts';
import { startThread, type Thread } from '../threads/thread.ts';
import type { Listings } from './listing.ts';
import type { FromWorker, Index, ToWorker } from './protocol.ts';

/** After this long without a search, the thread stops, which frees its memory and its watches. */
const IDLE_MS = 2 * 60_000;
/** With V8's default young generation, a listing's short-lived strings take more memory than the index. */
const YOUNG_GENERATION_MB = 1;

interface Listeners {
  onChanged(): void;
  onClosed(): void;
}

/** Main's handle on one checkout's index thread. It closes after a failure, and the next search starts a new thread. */
export class IndexThread {
  private readonly thread: Thread<Index>;
  private isClosed = false;
  private readonly idleTimer = setTimeout(() => void this.close(), IDLE_MS);

  constructor(
    script: string,
    private readonly listings: Listings,
    private readonly listeners: Listeners,
  ) {
    this.thread = startThread(script, (detail) => new Failure('internal', 'failure.searchIndex', { detail }), {
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
    });
    this.thread.worker
      .on('message', (message: FromWorker) => this.receive(message))
      .on('error', (error) => void this.close(asFailure(error)));
  }

  search(...args: Parameters<Index['search']>): Promise<FileHit[]> {
    this.idleTimer.refresh();
    return this.thread.call('search', ...args);
  }

  async close(reason = new Failure('not-found', 'failure.searchClosed')): Promise<void> {
    if (this.isClosed) return;
    this.isClosed = true;
    clearTimeout(this.idleTimer);
    this.listeners.onClosed();
    this.listings.stop();
    await this.thread.stop(reason);
  }

  private send(message: ToWorker): void {
    this.thread.worker.postMessage(message);
  }

  /**
   * Sends a chunk of a listing to the thread. The buffer is transferred, not copied: main collects garbage so rarely
   * that it would hold the whole listing.
   */
  private transferChunk(id: number, chunk: Buffer): void {
    const isWhole = chunk.byteLength === chunk.buffer.byteLength;
    const message: ToWorker = { type: 'paths', id, chunk };
    this.thread.worker.postMessage(message, isWhole ? [chunk.buffer as ArrayBuffer] : []);
  }

  private receive(message: FromWorker): void {
    if (message.type === 'changed') {
      this.listeners.onChanged();
    } else if (message.type === 'list') {
      const { id, root, skipped } = message;
      this.listings
        .list(root, skipped, (chunk) => this.transferChunk(id, chunk))
        .then(
          (isComplete) => this.send({ type: 'listed', id, isComplete }),
          (error: unknown) => this.close(asFailure(error)),
        );
    }
  }
}
