// Most of a walk is asking the system about files that have not changed. That part is shared out among threads.

import { type FileStamp, isUntouched } from '../../disk/file-stamp.ts';
import { lstatOf, tryFs } from '../../disk/read.ts';
import type { Entry } from '../entry.ts';
import { type HelperThreads, sharedCounter } from '../helper-threads.ts';
import { type Listing, prefixOf, type Tree } from '../store/tree.ts';

/** With fewer, a thread saves less than it costs. */
const FILES_FOR_A_THREAD = 10_000;
const MARKS = 4;

/** In a form that is cheap to send: a string for each folder, and numbers that all threads share. */
export interface SweepJob {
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

/** Whether a sweep looks at it: a file about which nothing is left to decide while it is untouched. */
export const isSwept = (entry?: Entry | null): entry is Entry =>
  entry?.kind === 'file' && entry.skip !== 'unreadable' && !entry.isRacy;

/** Few listings change from one sweep to the next. */
const parts = new WeakMap<Listing, Part>();

function partFor(listing: Listing): Part {
  const { names, entries } = listing;
  const part = parts.get(listing) ?? {
    names: entries.map((entry, index) => (isSwept(entry) ? `\0${names[index]}` : '')).join(''),
    marks: entries
      .filter(isSwept)
      .flatMap(({ changedAt, modifiedAt, size, inode }) => [changedAt, modifiedAt, size, inode]),
  };
  parts.set(listing, part);
  return part;
}

function jobFor(tree: Tree): SweepJob {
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
  return {
    folders,
    starts,
    marks,
    next: sharedCounter(),
    isQuiet: new Uint8Array(new SharedArrayBuffer(folders.length)),
  };
}

export function sweepPart({ folders, starts, marks, next, isQuiet }: SweepJob): void {
  const marksAt = (at: number): FileStamp =>
    ({ changedAt: marks[at], modifiedAt: marks[at + 1], size: marks[at + 2], inode: marks[at + 3] }) as FileStamp;
  for (let folder = Atomics.add(next, 0, 1); folder < folders.length; folder = Atomics.add(next, 0, 1)) {
    const [prefix, ...names] = (folders[folder] as string).split('\0');
    const isAsItWas = (name: string, index: number): boolean => {
      const stats = lstatOf(prefix + name);
      return stats !== undefined && isUntouched(marksAt((starts[folder] as number) + index * MARKS), stats);
    };
    if (tryFs(() => names.every(isAsItWas))) isQuiet[folder] = 1;
  }
}

/** The listings in which everything that `isSwept` is untouched. */
export async function quietListings(tree: Tree, threads: HelperThreads): Promise<Set<Listing>> {
  const job = jobFor(tree);
  const helped = threads.share({ sweep: job }, Math.floor(job.marks.length / MARKS / FILES_FOR_A_THREAD) - 1);
  sweepPart(job);
  await helped;
  return new Set([...tree.values()].filter((_, folder) => job.isQuiet[folder]));
}
