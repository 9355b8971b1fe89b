// What undo covers, and what an undo or a redo does. Paths are absolute.

/** The choices for how much disk space a workspace's undo data may take. */
export const UNDO_LIMITS_GB = [1, 10, 50, 200] as const;
export const DEFAULT_UNDO_LIMIT_GB = 10;

export interface RecordedTurn {
  readonly id: string;
  /** The start of the message that it answered. */
  readonly title: string;
  readonly at: number;
  /** All or part of it has been undone, so it can be redone. */
  readonly isUndone: boolean;
  /** Only part of it has been undone, so it can be undone again. */
  readonly isPartlyUndone?: boolean;
  /** Why it has no snapshot. */
  readonly fault?: string;
}

export type Direction = 'undo' | 'redo';

/** Reasons to skip a path that the user can overrule, by ticking it. */
export const DOUBTS = ['outside', 'shared', 'background', 'crash', 'only-copy'] as const;
export type Doubt = (typeof DOUBTS)[number];

/** Why an undo skips a path. Each has the message `changes.kept.<reason>`. */
export type SkipReason =
  | Doubt
  | 'changed'
  | 'ignored'
  | 'large'
  | 'lost'
  | 'no-copy'
  | 'pushed'
  | 'depends'
  | 'partly'
  | 'not-granted'
  | 'not-empty'
  | 'refused';

export const isDoubt = (reason: SkipReason | undefined): reason is Doubt => DOUBTS.some((doubt) => doubt === reason);

/** A part of a repository, such as a branch, that an undo changes or skips. */
export interface GitItem {
  readonly path: string;
  /** The repository's top folder or, if it has none, its Git directory. */
  readonly repository: string;
  readonly kind: 'branch' | 'tag' | 'ref' | 'stash' | 'head' | 'index' | 'objects' | 'file';
  readonly name: string;
  /** The short commit id or the branch that it would point to afterwards. */
  readonly target?: string;
  readonly isRemoved?: boolean;
}

export interface UndoReport {
  /** The files that were put back or removed. */
  readonly restored: readonly string[];
  /** Those of `restored` that were removed. */
  readonly removed: readonly string[];
  /** What was skipped: files, folders, and paths in `git`. */
  readonly kept: readonly string[];
  /** By path in `kept`. A path in `restored` that went back only as far as somebody else's edit has `partly`. */
  readonly reasons: Readonly<Record<string, SkipReason>>;
  /** Each was changed, unless its path is in `kept`. */
  readonly git: readonly GitItem[];
}

/** Files in one folder of the workspace that undo has no copy of, and that cannot be rebuilt. */
export interface Uncovered {
  readonly root: string;
  readonly reason: 'no-room' | 'too-many' | 'unreadable' | 'git-history';
  /** Of files; for `too-many`, of folders; for `git-history`, of repositories. */
  readonly count: number;
  readonly bytes: number;
  /** The first few, largest first. */
  readonly examples: readonly string[];
}

export interface UndoCoverage {
  readonly usedBytes: number;
  /** The user's choice. */
  readonly limitGb: number;
  /** The same, or less where the disk is nearly full. */
  readonly limitBytes: number;
  readonly uncovered: readonly Uncovered[];
}
