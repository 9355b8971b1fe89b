// Most of a walk is asking the system about files that have not changed. That part is shared out among threads.
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { type MessagePort, Worker } from 'node:worker_threads';
import { isUntouched, type Marks } from '../../entry.ts';
import { statsOf, unlessRefused } from '../disk.ts';
import { isSwept, type Listing, prefixOf, type Tree } from './scan.ts';

const MAX_THREADS = 4;
/** With fewer, a thread saves less than it costs. */
const FILES_FOR_A_THREAD = 10_000;
const MARKS = 4;

/** In a form that is cheap to send: a string for each folder, and numbers that all threads share. */
interface Job {
  /** Each folder's prefix and then its files' names, with NULs between them. */
  readonly folders: readonly string[];
  /** By folder, where in `marks` those of its files begin. */
  readonly starts: readonly number[];
  readonly marks: Float64Array;
  /** Holds the number of the next folder that nobody has taken. */
  readonly next: Int32Array;
  readonly isQuiet: Uint8Array;
}

interface Part {
  readonly names: string;
  readonly marks: readonly number[];
}

/** Few listings change from one sweep to the next. */
const parts = new WeakMap<Listing, Part>();

function partFor(listing: Listing): Part {
  const { names, entries } = listing;
  const part = parts.get(listing) ?? {
    names: names.map((name, index) => (isSwept(entries[index]) ? `\0${name}` : '')).join(''),
    marks: entries
      .filter(isSwept)
      .flatMap(({ changedAt, modifiedAt, size, inode }) => [changedAt, modifiedAt, size, inode]),
  };
  parts.set(listing, part);
  return part;
}

function jobFor(tree: Tree): Job {
  const starts: number[] = [];
  let length = 0;
  const all = [...tree.values()].map(partFor);
  for (const part of all) {
    starts.push(length);
    length += part.marks.length;
  }
  const marks = new Float64Array(new SharedArrayBuffer(length * Float64Array.BYTES_PER_ELEMENT));
  for (const [folder, part] of all.entries()) marks.set(part.marks, starts[folder]);
  const folders = [...tree.keys()].map((path, folder) => prefixOf(path) + all[folder]?.names);
  const next = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  return { folders, starts, marks, next, isQuiet: new Uint8Array(new SharedArrayBuffer(folders.length)) };
}

function takePart({ folders, starts, marks, next, isQuiet }: Job): void {
  const marksAt = (at: number): Marks =>
    ({ changedAt: marks[at], modifiedAt: marks[at + 1], size: marks[at + 2], inode: marks[at + 3] }) as Marks;
  for (let folder = Atomics.add(next, 0, 1); folder < folders.length; folder = Atomics.add(next, 0, 1)) {
    const [prefix, ...names] = (folders[folder] as string).split('\0');
    const isAsItWas = (name: string, index: number): boolean => {
      const stats = statsOf(prefix + name);
      return stats !== undefined && isUntouched(marksAt((starts[folder] as number) + index * MARKS), stats);
    };
    if (unlessRefused(() => names.every(isAsItWas))) isQuiet[folder] = 1;
  }
}

/** What the other threads run. */
export function serveSweeps(port: MessagePort): void {
  port.on('message', (job: Job) => port.postMessage(takePart(job)));
}

export class Sweeper {
  private readonly threads: Worker[] = [];

  /** `script` calls `serveSweeps`. */
  constructor(private readonly script: string) {}

  /** The listings in which everything that `isSwept` is untouched. */
  async quietIn(tree: Tree): Promise<Set<Listing>> {
    const job = jobFor(tree);
    const wanted = Math.min(MAX_THREADS, availableParallelism(), job.marks.length / MARKS / FILES_FOR_A_THREAD);
    while (this.threads.length + 2 <= wanted) this.threads.push(new Worker(this.script));
    for (const thread of this.threads) thread.postMessage(job);
    takePart(job);
    await Promise.all(this.threads.map((thread) => once(thread, 'message'))).catch((error) => {
      for (const thread of this.threads.splice(0)) void thread.terminate();
      throw error;
    });
    return new Set([...tree.values()].filter((_, folder) => job.isQuiet[folder]));
  }
}
