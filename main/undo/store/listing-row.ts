// A listing as it is stored. Its numbers are kept in binary: writing and parsing them as JSON takes most of a first snapshot.
import type { Entry } from '../entry.ts';
import type { Listing } from './tree.ts';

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
