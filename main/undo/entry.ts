// The types that all of undo shares: what a snapshot records about one path, and about a change to that path.
// These values are stored, so their field names and string values must not change.

import { createHash } from 'node:crypto';
import type { Stats } from 'node:fs';
import type { Doubt } from '../../app/undo.ts';
import type { FileStamp } from '../disk/file-stamp.ts';
import { chunksOf } from '../disk/read.ts';

/** The part of an entry that an undo restores. */
export interface State {
  /**
   * `ref` is a branch, tag, stash or HEAD, however Git stores it. `objects` stands for all of a repository's object
   * files.
   */
  readonly kind: 'file' | 'link' | 'folder' | 'ref' | 'objects';
  readonly mode: number;
  /**
   * A link's target, a ref's value or a file's content id. The id is a SHA-256, or the blob id if Git holds the same
   * bytes.
   */
  readonly content?: string;
  /** For a file that Git LFS holds: the blob id of its pointer. */
  readonly pointer?: string;
  /**
   * For Git's index: a hash of what is staged. Unlike `content`, it does not change when `git status` refreshes the
   * index.
   */
  readonly staged?: string;
  /** For a stash: its position in the stash list, counted from the oldest. */
  readonly position?: number;
}

/**
 * A file's category, which sets its priority for a copy. Ordinary files have no rank.
 * - `git`: the file is in a Git directory.
 * - `committed`: Git has its content, but not byte for byte.
 * - `output`: it is in a build folder.
 * - `extra`: it is in an extra writable path.
 */
export type Rank = 'git' | 'committed' | 'output' | 'extra';

/**
 * The reason why a file, or a folder's content, has no copy.
 * - `ignored`: a tool can rebuild it.
 * - `large`: the budget had no room for it.
 * - `too-many`: the limit on the number of entries was reached.
 * - `unreadable`: it could not be read, or has not been read yet.
 * - `unseen`: it changed before any snapshot had scanned it.
 * - `outside`: it is hidden, read-only, or a separate root.
 */
export type Skip = 'ignored' | 'large' | 'too-many' | 'unreadable' | 'unseen' | 'outside';

/** Everything that a snapshot records about one path. */
export interface Entry extends State, FileStamp {
  /** The birth time. */
  readonly bornAt: number;
  readonly rank?: Rank;
  readonly skip?: Skip;
}

/** The Git directory in which a change happened, and the state of its HEAD. */
export interface GitLocation {
  readonly gitDir: string;
  /** The value of HEAD just after the change. */
  readonly head?: string;
  /** The commits that HEAD resolved to just before and just after the change. */
  readonly commitBefore?: string;
  readonly commitAfter?: string;
}

/** A change to one path. `before` is missing if the path was created, and `after` is missing if it was deleted. */
export interface Change {
  readonly path: string;
  readonly before?: Entry;
  readonly after?: Entry;
  readonly git?: GitLocation;
  /** Set if somebody other than the turn made the change, or may have made it. */
  readonly doubt?: Doubt;
  /** Set only if `doubt` is `outside`: whether the turn also changed this path. */
  readonly isMixed?: boolean;
  /**
   * The state before the turn's first edit. It is set if somebody else saved the file between two of the turn's edits,
   * and `before` is then their version.
   */
  readonly original?: { readonly entry?: Entry };
  /**
   * How many times the change has been undone since the last redo: 1 means back to `before`, and 2 back to `original`.
   * It is counted only for a change that has a `doubt` or an `original`.
   */
  readonly undone?: number;
}

/** Whether somebody else made the change while the turn ran, and the turn had no part in it. */
export const isOutsideChange = ({ doubt, isMixed }: Change): boolean => doubt === 'outside' && !isMixed;

const BLOB_ID_LENGTH = 40;

export const isBlobId = (id: string): boolean => id.length === BLOB_ID_LENGTH;

/** Whether the content of an open file has this id, which is a SHA-256 or a blob id. */
export function hasId(descriptor: number, size: number, id: string): boolean {
  const hash = isBlobId(id) ? createHash('sha1').update(`blob ${size}\0`) : createHash('sha256');
  for (const chunk of chunksOf(descriptor, size)) hash.update(chunk);
  return hash.digest('hex') === id;
}

/** Whether a file's bytes are in a repository's objects, and so need no copy of their own. */
export const isHeldByGit = ({ kind, content = '', pointer }: State): boolean =>
  kind === 'file' && (pointer !== undefined || isBlobId(content));

export const permissionsOf = (stats: Stats): number => (stats.isSymbolicLink() ? 0 : stats.mode & 0o7777);

/** The kind of entry for these stats, or undefined for a socket, pipe or device. */
export function kindOf(stats: Stats): State['kind'] | undefined {
  if (stats.isFile()) return 'file';
  if (stats.isDirectory()) return 'folder';
  return stats.isSymbolicLink() ? 'link' : undefined;
}

export function entryOf(kind: State['kind'], stats: Stats): Entry {
  return {
    kind,
    mode: permissionsOf(stats),
    size: stats.size,
    inode: stats.ino,
    modifiedAt: stats.mtimeMs,
    changedAt: stats.ctimeMs,
    // Some file systems do not record a birth time.
    bornAt: stats.birthtimeMs || stats.mtimeMs,
    // Most entries get these fields later. V8 is much faster with objects whose fields exist from the start.
    content: undefined,
    skip: undefined,
  };
}

/** An entry without file metadata, for something that is not a file on disk or that could not be statted. */
export function bareEntry(kind: State['kind'], fields: Partial<Entry> = {}): Entry {
  return { kind, mode: 0, size: 0, inode: 0, modifiedAt: 0, changedAt: 0, bornAt: 0, ...fields };
}

/** Whether two states have the same kind, mode and content. */
export function isSameState(a: State | undefined, b: State | undefined): boolean {
  return a?.kind === b?.kind && a?.mode === b?.mode && a?.content === b?.content;
}

/** Whether two entries have the same state. Files without comparable content ids are compared by size and times. */
export function isUnchanged(a: Entry | undefined, b: Entry | undefined): boolean {
  if (a?.skip === 'unseen') return false;
  if (a?.staged && b?.staged) return a.staged === b.staged;
  if (a?.kind !== 'file' || b?.kind !== 'file') return isSameState(a, b);
  const haveIds = a.content !== undefined && b.content !== undefined;
  if (haveIds && a.content.length === b.content.length) return isSameState(a, b);
  const lookAlike = a.mode === b.mode && a.size === b.size && a.modifiedAt === b.modifiedAt && a.inode === b.inode;
  return lookAlike && (!haveIds || a.changedAt === b.changedAt);
}

/** A key that stays the same for as long as a file exists, wherever it is moved on its drive. */
export const identityOf = ({ inode, bornAt }: Entry): string => `${inode} ${bornAt}`;

/**
 * Returns a test for whether a seemingly deleted file that had no copy was really moved to another path among
 * `changes`.
 */
export function uncopiedMoveTest(changes: readonly Change[]): (change: Change) => boolean {
  const arrived = new Set(changes.flatMap(({ after }) => (after?.skip === 'large' ? [identityOf(after)] : [])));
  return ({ before, after }) =>
    !after && before?.kind === 'file' && before.skip === 'large' && arrived.has(identityOf(before));
}
