// What changed in a workspace's members. Paths are absolute.

/** A larger file is not compared. */
export const MAX_FILE_MB = 10;
export const MAX_FILE_BYTES: number = MAX_FILE_MB * 2 ** 20;
/** A commit's message is one argument, and Windows allows a command line 32,767 characters. */
export const MAX_COMMIT_LENGTH = 10_000;

export const STATUSES = ['added', 'untracked', 'modified', 'deleted', 'renamed', 'conflicted'] as const;
export type Status = (typeof STATUSES)[number];

/** Why a file has no lines to show. */
export const FORMS = ['binary', 'not-utf8', 'large', 'submodule', 'no-copy'] as const;
export type Form = (typeof FORMS)[number];

export interface ChangedFile {
  readonly path: string;
  readonly status: Status;
  /** Where a renamed file was. */
  readonly from?: string;
  readonly added?: number;
  readonly removed?: number;
  readonly form?: Form;
  /** Differs whenever its diff may. */
  readonly version: string;
}

const isNew = ({ status }: ChangedFile): number => Number(status === 'added' || status === 'untracked');

/** By path, with new files last: a build can make thousands, which would bury the few that were edited. */
export const inListOrder = (a: ChangedFile, b: ChangedFile): number =>
  isNew(a) - isNew(b) || (a.path < b.path ? -1 : 1);

/** The changes in one repository, or in a member's files outside any. */
export interface ChangeGroup {
  /** The repository's top, or the member where that is deeper. */
  readonly root: string;
  readonly files: readonly ChangedFile[];
  /** Set where the files are a turn's, and not Git's. */
  readonly turnId?: string;
  readonly branch?: string;
  /** What Git said, if it could not read the repository. */
  readonly fault?: string;
}

export interface FileDiff {
  /** Unified hunks. Empty with a `form`, and where only the name, the mode or the line ends differ. */
  readonly diff: string;
  readonly form?: Form;
}

export interface GitCommitResult {
  readonly root: string;
  /** The new commit's short name. Without one, `fault` says why. With one, it names what was left out. */
  readonly commit?: string;
  readonly fault?: string;
}
