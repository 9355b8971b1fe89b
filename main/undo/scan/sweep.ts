// The sweep: a parallel stat of every known file at the start of a full scan. Most of a scan's time goes to confirming
// that files have not changed, so that part is shared among threads.

import { type FileStamp, isUntouched } from '../../disk/file-stamp.ts';
import { lstatOf, tryFs } from '../../disk/read.ts';
import type { Entry } from '../entry.ts';
import { type HelperThreads, sharedCounter } from '../helper-threads.ts';
import { type Listing, prefixOf, type Tree } from '../store/tree.ts';

/** The number of files that justifies another thread. */
const FILES_PER_THREAD = 10_000;
const NUMBERS_PER_STAMP = 4;

/** A sweep in a form that is cheap to send to threads: one string for each folder, and numbers in shared memory. */
export interface SweepJob {
  /** For each folder: its path prefix and then its file names, separated by NULs. */
  readonly folders: readonly string[];
  /** For each folder: the index in `stamps` at which its files begin. */
  readonly starts: readonly number[];
  readonly stamps: Float64Array;
  /** A shared counter, which holds the index of the next unclaimed folder. */
  readonly next: Int32Array;
  readonly isUnchanged: Uint8Array;
}

interface FolderStamps {
  readonly names: string;
  readonly stamps: readonly number[];
}

/**
 * Whether the sweep checks an entry. It checks the files that need no further work as long as their stamp is unchanged.
 */
export const isSwept = (entry?: Entry | null): entry is Entry =>
  entry?.kind === 'file' && entry.skip !== 'unreadable' && !entry.isRacy;

/** A cache by listing, since few listings change between sweeps. */
const cachedStamps = new WeakMap<Listing, FolderStamps>();

function stampsOf(listing: Listing): FolderStamps {
  const { names, entries } = listing;
  const folderStamps = cachedStamps.get(listing) ?? {
    names: entries.map((entry, index) => (isSwept(entry) ? `\0${names[index]}` : '')).join(''),
    stamps: entries
      .filter(isSwept)
      .flatMap(({ changedAt, modifiedAt, size, inode }) => [changedAt, modifiedAt, size, inode]),
  };
  cachedStamps.set(listing, folderStamps);
  return folderStamps;
}

function jobFor(tree: Tree): SweepJob {
  const starts: number[] = [];
  let length = 0;
  const all = [...tree.values()].map(stampsOf);
  for (const folderStamps of all) {
    starts.push(length);
    length += folderStamps.stamps.length;
  }
  const stamps = new Float64Array(new SharedArrayBuffer(length * Float64Array.BYTES_PER_ELEMENT));
  for (const [folder, folderStamps] of all.entries()) stamps.set(folderStamps.stamps, starts[folder]);
  const folders = [...tree.keys()].map((path, folder) => prefixOf(path) + all[folder]?.names);
  return {
    folders,
    starts,
    stamps,
    next: sharedCounter(),
    isUnchanged: new Uint8Array(new SharedArrayBuffer(folders.length)),
  };
}

/** Claims and checks folders until none is left. Every thread runs this on the same job. */
export function sweepPart({ folders, starts, stamps, next, isUnchanged }: SweepJob): void {
  const stampAt = (at: number): FileStamp =>
    ({ changedAt: stamps[at], modifiedAt: stamps[at + 1], size: stamps[at + 2], inode: stamps[at + 3] }) as FileStamp;
  for (let folder = Atomics.add(next, 0, 1); folder < folders.length; folder = Atomics.add(next, 0, 1)) {
    const [prefix, ...names] = (folders[folder] as string).split('\0');
    const isFileUnchanged = (name: string, index: number): boolean => {
      const stats = lstatOf(prefix + name);
      return stats !== undefined && isUntouched(stampAt((starts[folder] as number) + index * NUMBERS_PER_STAMP), stats);
    };
    if (tryFs(() => names.every(isFileUnchanged))) isUnchanged[folder] = 1;
  }
}

/** The listings in which every file that the sweep checks is unchanged. */
export async function findUnchangedListings(tree: Tree, threads: HelperThreads): Promise<Set<Listing>> {
  const job = jobFor(tree);
  const helpersDone = threads.share(
    { sweep: job },
    Math.floor(job.stamps.length / NUMBERS_PER_STAMP / FILES_PER_THREAD) - 1,
  );
  sweepPart(job);
  await helpersDone;
  return new Set([...tree.values()].filter((_, folder) => job.isUnchanged[folder]));
}
