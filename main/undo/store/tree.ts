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
export interface Slot {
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

  pathAt({ folder, index }: Slot): string {
    return prefixOf(folder) + this.get(folder)?.names[index];
  }

  entryAt({ folder, index }: Slot): Entry {
    return this.get(folder)?.entries[index] as Entry;
  }

  /** Changes some fields of an entry. */
  amend({ folder, index }: Slot, fields: Partial<Entry>): void {
    const old = this.previous.get(folder);
    if (old && !this.updates.has(folder)) this.updates.set(folder, { ...old, entries: [...old.entries] });
    const { entries } = this.get(folder) as Listing;
    const entry = entries[index] as Entry;
    // One that still waits for its copy is of no use to the last tree, and a first snapshot has a great many.
    entries[index] = entry.skip === 'unreadable' ? Object.assign(entry, fields) : { ...entry, ...fields };
  }
}
