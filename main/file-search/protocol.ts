// The messages between main and a checkout's index thread.
import type { FileHit } from '../../app/search.ts';

/** Folders that are neither listed nor watched. */
export const VERSION_CONTROL_FOLDERS: readonly string[] = ['.git', '.hg', '.svn'];

/** A member to index. */
export interface SearchRoot {
  readonly path: string;
  readonly label: string;
  /** Paths inside the member that are not indexed: other members, Banyan's data and credential stores. */
  readonly excluded: readonly string[];
}

/**
 * How up to date the index must be for a search. `partial` answers at once from the index as it is. `current` first
 * applies the changes that the watches reported. `warm` also lists a member again if its index is old.
 */
export type Freshness = 'partial' | 'current' | 'warm';

export interface Index {
  search(roots: readonly SearchRoot[], query: string, freshness: Freshness): Promise<FileHit[]>;
}

export type ToWorker =
  /** Paths relative to the member, as `./a/b`, each ending in a NUL. A chunk can end in the middle of a path. */
  | { readonly type: 'paths'; readonly id: number; readonly chunk: Uint8Array }
  | { readonly type: 'listed'; readonly id: number; readonly isComplete: boolean };

export type FromWorker =
  /** `skipped` are folders below `root`, with `/` and no character that is special in a glob. */
  | { readonly type: 'list'; readonly id: number; readonly root: string; readonly skipped: readonly string[] }
  | { readonly type: 'changed' };
