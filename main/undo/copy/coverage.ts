// Totals the size of a tree's copies, and lists the uncovered files: those that have no copy and cannot be rebuilt.
import type { Uncovered } from '../../../app/undo.ts';
import { type Entry, isHeldByGit } from '../entry.ts';
import type { FolderContexts } from '../scan/scan.ts';
import { type Listing, prefixOf, type Tree } from '../store/tree.ts';

const EXAMPLES = 3;
const REASONS: Partial<Record<NonNullable<Entry['skip']>, Uncovered['reason']>> = {
  large: 'no-room',
  'too-many': 'too-many',
  unreadable: 'unreadable',
};

export const hasOwnCopy = (entry?: Entry | null): entry is Entry =>
  entry?.kind === 'file' && entry.content !== undefined && !isHeldByGit(entry);

/** Whether an entry has no copy even though it cannot be rebuilt. */
export const isUncovered = (entry?: Entry | null): boolean => entry?.skip !== undefined && entry.skip in REASONS;

interface Summary {
  readonly copiedBytes: number;
  /** The indexes of the uncovered entries. */
  readonly uncovered: readonly number[];
}

/** A cache of summaries. It is valid only for saved listings, which never change. */
const summaries = new WeakMap<Listing, Summary>();

export function summaryOf(listing: Listing): Summary {
  let summary = summaries.get(listing);
  if (!summary) {
    const uncovered: number[] = [];
    let copiedBytes = 0;
    for (const [index, entry] of listing.entries.entries()) {
      if (isUncovered(entry)) uncovered.push(index);
      else if (hasOwnCopy(entry)) copiedBytes += entry.size;
    }
    summary = { copiedBytes, uncovered };
    summaries.set(listing, summary);
  }
  return summary;
}

/** The uncovered files, as one item for each root and reason. */
export function listUncovered(tree: Tree, contexts: FolderContexts): Uncovered[] {
  const found = new Map<string, { root: string; reason: Uncovered['reason']; path: string; size: number }>();
  for (const [folder, listing] of tree) {
    const root = contexts.get(folder)?.context.root ?? folder;
    if (listing.gitDir && listing.unsaved?.length)
      found.set(listing.gitDir, { root, reason: 'git-history', path: listing.gitDir, size: 0 });
    for (const index of summaryOf(listing).uncovered) {
      const { kind, size, skip = 'large' } = listing.entries[index] as Entry;
      const path = prefixOf(folder) + listing.names[index];
      found.set(path, { root, reason: REASONS[skip] ?? 'no-room', path, size: kind === 'file' ? size : 0 });
    }
  }
  return [...Map.groupBy(found.values(), ({ root, reason }) => `${root}\0${reason}`)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, items]) => {
      items.sort((a, b) => b.size - a.size || (a.path < b.path ? -1 : 1));
      const { root, reason } = items[0] as (typeof items)[number];
      const bytes = items.reduce((sum, { size }) => sum + size, 0);
      return { root, reason, count: items.length, bytes, examples: items.slice(0, EXAMPLES).map(({ path }) => path) };
    });
}
