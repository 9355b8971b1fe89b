// What main and a workspace's index thread say to each other.
import type { FileHit } from '../../app/search.ts';

/** Neither listed nor watched. */
export const VERSION_CONTROL_FOLDERS: readonly string[] = ['.git', '.hg', '.svn'];

/** A member as it is indexed. */
export interface SearchRoot {
  readonly path: string;
  readonly label: string;
  /** Paths below it that are left out: other members, Banyan's data and credential stores. */
  readonly excluded: readonly string[];
}

/** `partial` answers at once, `current` catches up first, and `warm` also lists again what is merely old. */
export type Freshness = 'partial' | 'current' | 'warm';

export interface Index {
  search(roots: readonly SearchRoot[], query: string, freshness: Freshness): Promise<FileHit[]>;
}

export type ToWorker =
  /** Paths from the member, as `./a/b`, each ended by a NUL. A chunk can end anywhere. */
  | { readonly type: 'paths'; readonly id: number; readonly chunk: Uint8Array }
  | { readonly type: 'listed'; readonly id: number; readonly isComplete: boolean };

export type FromWorker =
  /** `skipped` are folders below `root`, with `/` and no character that is special in a glob. */
  | { readonly type: 'list'; readonly id: number; readonly root: string; readonly skipped: readonly string[] }
  | { readonly type: 'changed' };
