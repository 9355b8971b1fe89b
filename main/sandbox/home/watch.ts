import { type Dirent, existsSync, readdirSync, readlinkSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { ancestorsOf, isNetworkPath, isWithin, samePath } from '../../../app/paths.ts';
import { readSmallFile, realPathOf } from '../../disk/read.ts';

export interface Link {
  readonly path: string;
  readonly target: string;
}

const MAX_LINK_DEPTH = 8;

function versionOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.ctimeMs} ${stats.size}` : '';
  } catch {
    return '';
  }
}

export function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** The absolute path that a symbolic link names. Undefined for anything else. */
export function targetOf(link: string): string | undefined {
  try {
    return resolve(dirname(link), readlinkSync(link));
  } catch {
    return undefined;
  }
}

/** Every symbolic link that is followed on the way to a path. */
export function linksOnWayTo(path: string, depth = 0): Link[] {
  if (depth === MAX_LINK_DEPTH || isNetworkPath(path) || realPathOf(path) === path) return [];
  return [...ancestorsOf(path), path].flatMap((step) => {
    const link = join(realPathOf(dirname(step)) ?? dirname(step), basename(step));
    const target = targetOf(link);
    return target ? [{ path: link, target }, ...linksOnWayTo(target, depth + 1)] : [];
  });
}

/**
 * Reads the home, and remembers which folders and files the answers came from. Hundreds of places are tried and most
 * are missing, so watching their few parent folders is much cheaper than trying them all again before each command.
 */
export class HomeWatch {
  private readonly versions = new Map<string, string>();
  private readonly existing = new Map<string, boolean>();

  constructor(private readonly home: string) {}

  /** Where a path leads now, if anywhere. */
  resolve(path: string): string | undefined {
    return this.exists(path) ? realPathOf(path) : undefined;
  }

  list(folder: string): Dirent[] {
    if (!this.exists(folder)) return [];
    this.watch(folder);
    return entriesIn(folder);
  }

  read(file: string): string {
    this.watch(file);
    return readSmallFile(file);
  }

  hasChanged(): boolean {
    return this.versions.entries().some(([path, version]) => versionOf(path) !== version);
  }

  private exists(path: string): boolean {
    if (samePath(path, this.home)) return true;
    // A network share that is offline would block main.
    if (!isWithin(path, this.home)) return !isNetworkPath(path) && existsSync(path);
    if (!this.existing.has(path)) {
      const hasParent = this.exists(dirname(path));
      if (hasParent) this.watch(dirname(path));
      this.existing.set(path, hasParent && existsSync(path));
    }
    return this.existing.get(path) === true;
  }

  private watch(path: string): void {
    if (!this.versions.has(path)) this.versions.set(path, versionOf(path));
  }
}
