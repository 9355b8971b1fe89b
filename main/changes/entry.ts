// What a snapshot knows of one path.
import type { Stats } from 'node:fs';
import { MAX_FILE_MB } from '../../app/changes.ts';

export const MAX_FILE_BYTES: number = MAX_FILE_MB * 2 ** 20;

/** What an undo puts back. */
export interface State {
  readonly kind: 'file' | 'link' | 'folder';
  readonly mode: number;
  /** A file's SHA-256, or a link's target. */
  readonly content?: string;
}

export interface Entry extends State {
  readonly size: number;
  readonly inode: number;
  readonly modifiedAt: number;
  readonly changedAt: number;
  readonly bornAt: number;
  /** Why there is no copy of it, or of what it holds. `unseen`: it was changed before any snapshot had looked. */
  readonly skip?: 'ignored' | 'large' | 'unreadable' | 'unseen';
  /** It was read so soon after a write that another could have left the same times. */
  readonly isRacy?: boolean;
}

/** A side that is left out did not exist. */
export interface Change {
  readonly path: string;
  readonly before?: Entry;
  readonly after?: Entry;
  /** Set where someone besides the turn may have had a hand in it. */
  readonly doubt?: 'shared' | 'changed' | 'outside';
}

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
  };
}

/** File times advance in ticks: a few milliseconds on most file systems, and up to two seconds on old ones. */
export const tickAt = (time: number): number => (time % 10 === 0 ? 2100 : 40);

export const isRacy = ({ ctimeMs }: Stats, lookedAt: number): boolean => lookedAt - ctimeMs < tickAt(ctimeMs);

export type Marks = Pick<Entry, 'changedAt' | 'modifiedAt' | 'size' | 'inode' | 'isRacy'>;

/** No program can set the time of change, so an edit that keeps the size and the time of modification still shows. */
export const isUntouched = (marks: Marks, stats: Stats): boolean =>
  marks.changedAt === stats.ctimeMs &&
  marks.modifiedAt === stats.mtimeMs &&
  marks.size === stats.size &&
  marks.inode === stats.ino &&
  !marks.isRacy;

export function isSameState(a: State | undefined, b: State | undefined): boolean {
  return a?.kind === b?.kind && a?.mode === b?.mode && a?.content === b?.content;
}

/** Where there is no copy to compare, size and time have to do. */
export function isUnchanged(a: Entry | undefined, b: Entry | undefined): boolean {
  if (a?.skip === 'unseen') return false;
  if (a?.kind !== 'file' || b?.kind !== 'file' || !(a.skip || b.skip)) return isSameState(a, b);
  return a.mode === b.mode && a.size === b.size && a.modifiedAt === b.modifiedAt && a.inode === b.inode;
}
