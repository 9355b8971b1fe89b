// Main's end of one workspace's snapshots. A thread walks the roots and keeps the store. The members' files are read
// by confined workers, so the kernel judges every read.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import { MessageChannel } from 'node:worker_threads';
import { asFailure, Failure } from '../../app/failure.ts';
import type { UndoCoverage } from '../../app/undo.ts';
import type { MovedMember } from '../../app/workspace.ts';
import type { Admit } from '../sandbox/confined-service.ts';
import { type ConfinedWorker, type ReaderService, readerService } from '../sandbox/confined-worker.ts';
import type { Grant } from '../sandbox/grant.ts';
import { type Remote, serve } from '../threads/remote.ts';
import { startThread, type Thread } from '../threads/thread.ts';
import type { Activity } from './activity.ts';
import { type UndoReach, undoReach } from './reach.ts';
import type { ConfinedUndo } from './worker/confined.ts';
import type { MainServices } from './main-services.ts';
import type { Capture, Captured, Snapshots } from './record/snapshots.ts';

export type Store = Remote<Snapshots>;

interface Parts {
  /** The store's own folder. */
  readonly folder: string;
  readonly script: string;
  readonly admitReader: Admit<ConfinedWorker<ConfinedUndo>>;
  /** The agent's, in the default mode. */
  readonly grant: () => Grant;
  readonly limitGb: () => number;
  readonly activity: Activity;
  readonly onRecovered: (turn: Captured['recovered'][number]) => void;
  readonly onCoverage: (coverage: UndoCoverage) => void;
}

/** The thread holds an entry for every file, so it ends when it has been idle for this long. */
const IDLE_MS = 60_000;
/** Work that can wait starts after this long. */
const TIDY_MS = 5000;
const GB = 1e9;
/** A walk makes objects by the million, and spends a fifth of its time collecting them in a young generation of the usual size. */
const HEAP = { maxYoungGenerationSizeMb: 192 };

const failed = (detail: string): Failure => new Failure('store', 'changes.failed', { detail });

export class WorkspaceSnapshots {
  /** The running turns, each with a function that hears of the paths which it has destroyed without a copy. */
  readonly turns = new Map<string, (lost: readonly string[]) => void>();
  /** The turns that have ended and left a process running, each with a function that says whether it still is. */
  readonly lingering = new Map<string, () => boolean>();
  /** As of the last snapshot that looked. */
  coverage: UndoCoverage | undefined;
  private thread: Thread<Snapshots> | undefined;
  private readonly readers: ReaderService<ConfinedUndo>[] = [];
  private known: { readonly grant: Grant; readonly reach: UndoReach } | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private idle = new AbortController();
  /** A failure crosses to the thread and back as plain text, so the real one is kept here. */
  private readerFailure: Failure | undefined;
  private isClosed = false;

  constructor(private readonly parts: Parts) {}

  get exists(): boolean {
    return existsSync(this.parts.folder);
  }

  /** One piece of work at a time, so that no snapshot sees half of an undo. Turns that a crash cut short end first. */
  use<T>(work: (store: Store) => Promise<T>): Promise<T> {
    return this.enqueue(async (store) => {
      if (await store.call('hasOrphans')) await this.capture(store, { isFull: true });
      return work(store);
    });
  }

  /** The same, without a look at the disk. */
  enqueue<T>(work: (store: Store) => Promise<T>): Promise<T> {
    const result = this.queue.then(async () => {
      this.idle.abort();
      try {
        return await work(this.open());
      } finally {
        this.idle = new AbortController();
        // It rejects when more work comes, or when the thread is ended.
        this.whileIdle(this.idle.signal).catch(() => undefined);
      }
    });
    // The failure is the caller's to handle.
    this.queue = Promise.allSettled([result]);
    return result;
  }

  /** Brings the store up to date with the disk, and credits what differs to the turns that made it. */
  async capture(store: Store, options: Omit<Capture, 'reach' | 'limit' | 'startedAt' | 'lingering'>): Promise<void> {
    const { limitGb, onRecovered, onCoverage } = this.parts;
    // The reader starts while the thread walks. If it cannot, the first read says why.
    if (options.isFull) this.read(0, async () => undefined).catch(() => undefined);
    this.readerFailure = undefined;
    const lingering = [...this.lingering.keys()].at(-1);
    const finished = [...this.lingering].filter(([, isRunning]) => !isRunning());
    const { losses, recovered, coverage } = await store
      .call('capture', {
        ...options,
        lingering,
        reach: this.reach(),
        limit: limitGb() * GB,
        startedAt: this.parts.activity.now(),
      })
      .catch((error) => Promise.reject(this.readerFailure ?? error));
    for (const [turnId] of finished) this.lingering.delete(turnId);
    for (const [turnId, paths] of Object.entries(losses)) this.turns.get(turnId)?.(paths);
    for (const turn of recovered) onRecovered(turn);
    if (!coverage) return;
    this.coverage = { ...coverage, limitGb: limitGb() };
    onCoverage(this.coverage);
  }

  /** Starting the thread and taking a first snapshot are slow, so they may be done before a turn has to wait for them. */
  async warm(): Promise<void> {
    if (!this.thread) await this.use((store) => this.capture(store, { isFull: true }));
  }

  membersChanged(moves?: readonly MovedMember[]): void {
    this.known = undefined;
    if (moves && this.exists) this.enqueue((store) => store.call('relocate', moves)).catch(console.error);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.endThread();
  }

  async remove(): Promise<void> {
    await this.close();
    await rm(this.parts.folder, { recursive: true, force: true, maxRetries: 3 });
  }

  private async whileIdle(signal: AbortSignal): Promise<void> {
    await setTimeout(TIDY_MS, undefined, { signal, ref: false });
    if (this.turns.size > 0) return;
    await this.thread?.call('tidy');
    await setTimeout(IDLE_MS, undefined, { signal, ref: false });
    await this.endThread();
  }

  private reach(): UndoReach {
    if (!this.known?.grant.isCurrent()) {
      const grant = this.parts.grant();
      this.known = { grant, reach: undoReach(grant) };
    }
    return this.known.reach;
  }

  private read<T>(lane: number, work: (reader: ConfinedWorker<ConfinedUndo>) => Promise<T>): Promise<T> {
    this.readers[lane] ??= readerService(this.parts.admitReader);
    return this.readers[lane].use(work).catch((error) => {
      this.readerFailure = asFailure(error);
      throw error;
    });
  }

  private services(): MainServices {
    return {
      spans: (...since) => this.parts.activity.since(...since),
      copy: (files, lane) => this.read(lane, (reader) => reader.call('copy', reader.variables.TMPDIR ?? '', files)),
      conversionsIn: (gitDir) => this.read(0, (reader) => reader.call('conversionsIn', reader.variables, gitDir)),
      sourcesOf: (...request) => this.read(0, (reader) => reader.call('sourcesOf', reader.variables, ...request)),
      tableRefsIn: (gitDir) => this.read(0, (reader) => reader.call('tableRefsIn', reader.variables, gitDir)),
      readBlobs: (ids) => this.read(0, (reader) => reader.call('readBlobs', reader.variables, ids)),
    };
  }

  private open(): Store {
    if (this.isClosed) throw new Failure('stale', 'changes.interrupted');
    if (this.thread && !this.thread.isClosed) return this.thread;
    const { script, folder } = this.parts;
    const { port1, port2: toMain } = new MessageChannel();
    serve(this.services(), port1);
    this.thread = startThread<Snapshots>(script, failed, {
      workerData: { script, folder, toMain },
      transferList: [toMain],
      resourceLimits: HEAP,
    });
    return this.thread;
  }

  private async endThread(): Promise<void> {
    const { thread } = this;
    this.thread = undefined;
    await thread?.stop(new Failure('stale', 'changes.interrupted'));
  }
}
