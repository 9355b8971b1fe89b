// Main's end of one workspace's snapshots. A thread walks the members and keeps the store; the bytes of files reach it
// only from a confined worker, so the kernel judges every read.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { Failure } from '../../app/failure.ts';
import type { MovedMember } from '../../app/workspace.ts';
import { Remote } from '../threads/remote.ts';
import type { StandingWorker } from './confined-worker.ts';
import type { Doings } from './doings.ts';
import type { Reach } from './reach.ts';
import type { Snapshots } from './worker/snapshots/snapshots.ts';

export type Store = Remote<Snapshots>;

interface Parts {
  /** The store's own folder. */
  readonly folder: string;
  readonly script: string;
  readonly newReader: () => StandingWorker;
  readonly reach: () => Reach;
}

/** The thread holds an entry for every file. */
const IDLE_MS = 60_000;

const MAX_READERS = 4;
/** Starting another reader pays only with this much for it to do. */
const BATCHES_FOR_A_READER = 10;

const failed = (detail: string): Failure => new Failure('store', 'changes.failed', { detail });

export class WorkspaceSnapshots {
  /** By turn id, what a running turn has done since a given time. */
  readonly running = new Map<string, (since: number) => Doings>();
  membersCaptured: Promise<unknown> = Promise.resolve();
  private thread: { readonly worker: Worker; readonly store: Store } | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private idleTimer: NodeJS.Timeout | undefined;
  private capturedAt = 0;
  /** Of the first change of members since the last capture. */
  private committedAt: number | undefined;
  private isClosed = false;

  private readonly readers: readonly [StandingWorker, ...StandingWorker[]];

  constructor(private readonly parts: Parts) {
    this.readers = [parts.newReader(), ...Array.from({ length: MAX_READERS - 1 }, parts.newReader)];
  }

  get exists(): boolean {
    return existsSync(this.parts.folder);
  }

  /** One piece of work at a time, so that no snapshot sees half of an undo. Turns that a crash cut short end first. */
  use<T>(work: (store: Store) => Promise<T>): Promise<T> {
    return this.enqueue(async (store) => {
      if (await store.call('hasOrphans')) await this.capture(store);
      return work(store);
    });
  }

  get reach(): Reach {
    return this.parts.reach();
  }

  /** Brings the store up to date with the disk, and credits what differs to the running turns. */
  async capture(store: Store): Promise<void> {
    const startedAt = Date.now();
    const unseen = { folder: this.capturedAt, root: this.committedAt ?? this.capturedAt };
    // The reader starts while the thread walks.
    const [batches] = await Promise.all([store.call('scan', this.reach), this.readers[0].use(async () => undefined)]);
    if (batches === null) throw new Failure('store', 'changes.tooManyFiles');
    const waiting = Array.from({ length: batches }).keys();
    const copyBatches = async (reader: StandingWorker): Promise<void> => {
      for (const batch of waiting) {
        const files = await store.call('wanted', batch);
        await store.call('keep', batch, await reader.use((worker) => worker.call('copy', files)));
      }
    };
    const readers = this.readers.slice(0, Math.min(availableParallelism(), Math.ceil(batches / BATCHES_FOR_A_READER)));
    // One batch is stored while the next is read. After a failure, none may still arrive during a later capture.
    const lanes = [...readers, ...readers].map(copyBatches);
    await Promise.allSettled(lanes);
    await Promise.all(lanes);
    const doings = [...this.running.values()].map((since) => since(this.capturedAt));
    await store.call('settle', doings, unseen);
    this.capturedAt = startedAt;
    this.committedAt = undefined;
  }

  /** The first snapshot reads every file, so it may be taken before a turn has to wait for it. */
  async warm(): Promise<void> {
    if (!this.exists && !this.thread) await this.use((store) => this.capture(store));
  }

  /** A running turn can now write in any new member. If that is not captured first, its changes there have no copy. */
  membersChanged(moves?: readonly MovedMember[]): void {
    if (moves && this.exists) this.enqueue((store) => store.call('relocate', moves)).catch(console.error);
    else if (!this.thread) return;
    this.committedAt ??= Date.now();
    this.membersCaptured = this.use(async (store) => this.running.size > 0 && this.capture(store)).catch(console.error);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.endThread();
  }

  async remove(): Promise<void> {
    await this.close();
    await rm(this.parts.folder, { recursive: true, force: true, maxRetries: 3 });
  }

  private enqueue<T>(work: (store: Store) => Promise<T>): Promise<T> {
    const result = this.queue.then(async () => {
      clearTimeout(this.idleTimer);
      try {
        return await work(this.open());
      } finally {
        this.idleTimer = setTimeout(() => this.running.size === 0 && this.endThread(), IDLE_MS).unref();
      }
    });
    // The failure is the caller's to handle.
    this.queue = Promise.allSettled([result]);
    return result;
  }

  private open(): Store {
    if (this.isClosed) throw new Failure('stale', 'changes.interrupted');
    if (this.thread && !this.thread.store.isBroken) return this.thread.store;
    const { script, folder } = this.parts;
    const worker = new Worker(script, { workerData: { script, folder } });
    const store: Store = new Remote((question) => worker.postMessage(question), failed);
    worker.on('message', (reply) => store.receive(reply));
    worker.on('error', (error) => store.break(failed(error.message)));
    worker.on('exit', () => store.break(new Failure('stale', 'changes.interrupted')));
    this.thread = { worker, store };
    return store;
  }

  private async endThread(): Promise<void> {
    const worker = this.thread?.worker;
    this.thread = undefined;
    await worker?.terminate();
  }
}
