// Tells from a file's metadata alone whether the file has changed.
import type { Stats } from 'node:fs';

/** The clock that sets file times lags behind the system clock by up to this much. */
export const CLOCK_LAG_MS = 16;

/**
 * The resolution, in ms, of the clock that wrote this file time. It is a few ms on most file systems, and 2 s on FAT. A
 * time that is a multiple of 10 ms is assumed to come from FAT. Both results include a margin.
 */
export const clockTickOf = (time: number): number => (time % 10 === 0 ? 2100 : 40);

/**
 * Whether the file was written so shortly before `readAt` that the file system's clock may not have advanced yet. A
 * second write could then change the content and leave the same times.
 */
export const isRacy = ({ ctimeMs }: Stats, readAt: number): boolean => readAt - ctimeMs < clockTickOf(ctimeMs);

/** The metadata that changes whenever a file does. */
export interface FileStamp {
  readonly size: number;
  readonly inode: number;
  /** The mtime. */
  readonly modifiedAt: number;
  /** The ctime. No program can set it, so it reveals an edit that keeps the size and the mtime. */
  readonly changedAt: number;
  /** Whether the stamp was taken too soon after a write to be trusted. See `isRacy`. */
  readonly isRacy?: boolean;
}

/** Whether a file is certain to be unchanged since the stamp was taken. */
export const isUntouched = (stamp: FileStamp, stats: Stats): boolean =>
  stamp.changedAt === stats.ctimeMs &&
  stamp.modifiedAt === stats.mtimeMs &&
  stamp.size === stats.size &&
  stamp.inode === stats.ino &&
  !stamp.isRacy;

/** A file's or folder's stamp as a cache key, or undefined if the last write is too recent for the stamp to be trusted. */
export const stampOf = (stats: Stats): string | undefined =>
  isRacy(stats, Date.now()) ? undefined : `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
