// The roots as a snapshot saw them: one listing for each folder.
import { sep } from 'node:path';
import type { Entry } from '../entry.ts';

export interface Listing {
  /** While the folder has this stamp, it holds the same names. Empty if that cannot be relied on. */
  readonly stamp: string;
  /** The key of the `Place` by which its entries were judged. Empty if they are to be judged again. */
  readonly rules: string;
  /** In a Git directory, each ref is listed here by its whole name, such as `refs/heads/main`. */
  readonly names: readonly string[];
  /** In the order of `names`. Null for what is no file, link or folder. Empty in a folder of Git objects but for subfolders. */
  readonly entries: (Entry | null)[];
  /** When a name last came or went. */
  readonly changedAt?: number;
  /** The Git directory that it is, or lies in. */
  readonly gitDir?: string;
  /** Set in a folder of Git objects: those of its files that have no backup. */
  readonly unsaved?: string[];
  /** For a root: the folder itself, and the device that it is on. */
  readonly root?: { readonly entry: Entry; readonly device: number };
}

/** By folder. A listing that has not changed is the same object from one snapshot to the next. */
export type Tree = ReadonlyMap<string, Listing>;

/** One entry of a listing. */
export interface EntryPosition {
  readonly folder: string;
  readonly index: number;
}

export const prefixOf = (folder: string): string => (folder.endsWith(sep) ? folder : folder + sep);

export function entriesByName(listing: Listing | undefined): Map<string, Entry | null | undefined> {
  return new Map(listing?.names.map((name, index) => [name, listing.entries[index]]));
}

/** The next tree, as the listings that differ from the last one. */
export class TreeDraft {
  /** Undefined for a folder that has left the tree. */
  readonly updates = new Map<string, Listing | undefined>();

  constructor(readonly previous: Tree) {}

  get(folder: string): Listing | undefined {
    return this.updates.has(folder) ? this.updates.get(folder) : this.previous.get(folder);
  }

  set(folder: string, listing: Listing | undefined): void {
    if (listing === this.previous.get(folder)) this.updates.delete(folder);
    else this.updates.set(folder, listing);
  }

  *[Symbol.iterator](): Generator<[string, Listing]> {
    for (const pair of this.previous) if (!this.updates.has(pair[0])) yield pair;
    for (const [folder, listing] of this.updates) if (listing) yield [folder, listing];
  }

  pathAt({ folder, index }: EntryPosition): string {
    return prefixOf(folder) + this.get(folder)?.names[index];
  }

  entryAt({ folder, index }: EntryPosition): Entry {
    return this.get(folder)?.entries[index] as Entry;
  }

  /** Changes some fields of an entry. */
  updateEntry({ folder, index }: EntryPosition, fields: Partial<Entry>): void {
    const old = this.previous.get(folder);
    if (old && !this.updates.has(folder)) this.updates.set(folder, { ...old, entries: [...old.entries] });
    const { entries } = this.get(folder) as Listing;
    const entry = entries[index] as Entry;
    // One that still waits for its copy is of no use to the last tree, and a first snapshot has a great many.
    entries[index] = entry.skip === 'unreadable' ? Object.assign(entry, fields) : { ...entry, ...fields };
  }
}

export interface ListingRow {
  /** JSON. An entry is its `content` if it is a file with nothing else to say, and otherwise its fields that are no numbers. */
  readonly listing: string;
  /** For each entry, six 64-bit floats: mode, size, inode, mtime, ctime and time of birth. */
  readonly numbers: Uint8Array;
}

const NUMBERS = 6;

export function rowOf(listing: Listing): ListingRow {
  const numbers = new Float64Array(listing.entries.length * NUMBERS);
  const entries = listing.entries.map((entry, index) => {
    if (!entry) return null;
    const { kind, content, pointer, staged, position, rank, skip, isRacy } = entry;
    numbers.set(
      [entry.mode, entry.size, entry.inode, entry.modifiedAt, entry.changedAt, entry.bornAt],
      index * NUMBERS,
    );
    const isPlain = kind === 'file' && content && !(pointer || staged || rank || skip || isRacy);
    return isPlain ? content : { kind, content, pointer, staged, position, rank, skip, isRacy };
  });
  return { listing: JSON.stringify({ ...listing, entries }), numbers: new Uint8Array(numbers.buffer) };
}

export function listingOf(row: ListingRow): Listing {
  const listing: Omit<Listing, 'entries'> & { entries: (string | Partial<Entry> | null)[] } = JSON.parse(row.listing);
  // A copy, because a Float64Array must start at a multiple of eight bytes.
  const numbers = new Float64Array(new Uint8Array(row.numbers).buffer);
  const entries = listing.entries.map((stored, index) => {
    if (stored === null) return null;
    const at = index * NUMBERS;
    const file = {
      kind: 'file',
      mode: numbers[at],
      size: numbers[at + 1],
      inode: numbers[at + 2],
      modifiedAt: numbers[at + 3],
      changedAt: numbers[at + 4],
      bornAt: numbers[at + 5],
      content: typeof stored === 'string' ? stored : undefined,
    };
    return (typeof stored === 'string' ? file : { ...file, ...stored }) as Entry;
  });
  return { ...listing, entries };
}
