// What a snapshot knows of one path, and of a change to it.

import { createHash } from 'node:crypto';
import type { Stats } from 'node:fs';
import type { Doubt } from '../../app/undo.ts';
import type { FileStamp } from '../disk/file-stamp.ts';
import { chunksOf } from '../disk/read.ts';

/** What an undo puts back. */
export interface State {
  /** `ref`: a branch, a tag, a stash or HEAD, however Git stores it. `objects`: a repository's object files. */
  readonly kind: 'file' | 'link' | 'folder' | 'ref' | 'objects';
  readonly mode: number;
  /** A link's target, a ref's value, or a file's id: its SHA-256 or, if Git holds the same bytes, their blob id. */
  readonly content?: string;
  /** For a file that Git LFS holds: the blob id of its pointer. */
  readonly pointer?: string;
  /** For Git's index: a hash of what is staged. Unlike `content`, it stays the same when `git status` refreshes it. */
  readonly staged?: string;
  /** For a stash: its place in the list, counted from the oldest. */
  readonly position?: number;
}

/**
 * What kind of file it is, which decides how soon it gets a copy. Ordinary files have no rank. `committed`: Git has its
 * content, but not byte for byte. `output`: it lies in an ignored build folder. `extra`: in an extra writable path.
 */
export type Rank = 'git' | 'committed' | 'output' | 'extra';

/**
 * Why there is no copy of a file, or of what a folder holds. `ignored`: it can be rebuilt. `large`: there was no room.
 * `unseen`: it changed before any snapshot had looked. `outside`: it is hidden, read-only, or a root of its own.
 */
export type Skip = 'ignored' | 'large' | 'too-many' | 'unreadable' | 'unseen' | 'outside';

export interface Entry extends State, FileStamp {
  /** The birth time. */
  readonly bornAt: number;
  readonly rank?: Rank;
  readonly skip?: Skip;
}

/** Where in Git's data a change lies. */
export interface GitLocation {
  readonly gitDir: string;
  /** The value of that directory's HEAD just after the change. */
  readonly head?: string;
  /** The commits that HEAD led to just before and just after it. */
  readonly commitBefore?: string;
  readonly commitAfter?: string;
}

/** A side that is left out did not exist. */
export interface Change {
  readonly path: string;
  readonly before?: Entry;
  readonly after?: Entry;
  readonly git?: GitLocation;
  /** Set where somebody besides the turn made it, or may have. */
  readonly doubt?: Doubt;
  /** With the doubt `outside`: the turn changed this path too. */
  readonly isMixed?: boolean;
  /** Set if the turn had changed it earlier too, so that `before` is a version which somebody else saved in between. */
  readonly original?: { readonly entry?: Entry };
  /** How often it has been undone since the last redo. Counted only where it has a doubt or an original. */
  readonly undone?: number;
}

/** Whether somebody else made it while the turn ran, and the turn had no part in it. */
export const isOutsideChange = ({ doubt, isMixed }: Change): boolean => doubt === 'outside' && !isMixed;

const BLOB_ID_LENGTH = 40;

export const isBlobId = (id: string): boolean => id.length === BLOB_ID_LENGTH;

/** Whether an open file of this size has that id, which is a SHA-256 or a blob id. */
export function hasId(descriptor: number, size: number, id: string): boolean {
  const hash = isBlobId(id) ? createHash('sha1').update(`blob ${size}\0`) : createHash('sha256');
  for (const chunk of chunksOf(descriptor, size)) hash.update(chunk);
  return hash.digest('hex') === id;
}

/** Whether a file's bytes are in a repository's objects, and so need no copy of their own. */
export const isHeldByGit = ({ kind, content = '', pointer }: State): boolean =>
  kind === 'file' && (pointer !== undefined || isBlobId(content));

export const permissionsOf = (stats: Stats): number => (stats.isSymbolicLink() ? 0 : stats.mode & 0o7777);

/** Undefined for sockets, pipes and devices. */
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
    // Some file systems keep no time of birth.
    bornAt: stats.birthtimeMs || stats.mtimeMs,
    // Most entries get these later. V8 is much quicker with objects that have their fields from the start.
    content: undefined,
    skip: undefined,
  };
}

/** An entry for something that has no file of its own, or whose file could not be looked at. */
export function bareEntry(kind: State['kind'], fields: Partial<Entry> = {}): Entry {
  return { kind, mode: 0, size: 0, inode: 0, modifiedAt: 0, changedAt: 0, bornAt: 0, ...fields };
}

export function isSameState(a: State | undefined, b: State | undefined): boolean {
  return a?.kind === b?.kind && a?.mode === b?.mode && a?.content === b?.content;
}

/** Where two files have no ids of the same kind to compare, their sizes and times have to do. */
export function isUnchanged(a: Entry | undefined, b: Entry | undefined): boolean {
  if (a?.skip === 'unseen') return false;
  if (a?.staged && b?.staged) return a.staged === b.staged;
  if (a?.kind !== 'file' || b?.kind !== 'file') return isSameState(a, b);
  const haveIds = a.content !== undefined && b.content !== undefined;
  if (haveIds && a.content.length === b.content.length) return isSameState(a, b);
  const lookAlike = a.mode === b.mode && a.size === b.size && a.modifiedAt === b.modifiedAt && a.inode === b.inode;
  return lookAlike && (!haveIds || a.changedAt === b.changedAt);
}

/** The same for as long as a file exists, wherever it is moved on its drive. */
export const identityOf = ({ inode, bornAt }: Entry): string => `${inode} ${bornAt}`;

/** Returns a test for a deletion of a file without a copy that is in truth a move, to another of these paths. */
export function uncopiedMoveTest(changes: readonly Change[]): (change: Change) => boolean {
  const arrived = new Set(changes.flatMap(({ after }) => (after?.skip === 'large' ? [identityOf(after)] : [])));
  return ({ before, after }) =>
    !after && before?.kind === 'file' && before.skip === 'large' && arrived.has(identityOf(before));
}
