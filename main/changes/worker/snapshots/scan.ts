// Walks the members, and finds which files must be read. It reads none, and follows no link.
import { hash } from 'node:crypto';
import { readdirSync, readlinkSync, type Stats } from 'node:fs';
import { sep } from 'node:path';
import { IgnoreRules } from '../../../workspace/ignore-rules.ts';
import { type Entry, entryOf, isRacy, isUntouched, kindOf, MAX_FILE_BYTES } from '../../entry.ts';
import type { Reach } from '../../reach.ts';
import { statsOf, unlessRefused } from '../disk.ts';

export interface Listing {
  /** While the folder has this stamp, it holds the same names. Empty if that cannot be relied on. */
  readonly stamp: string;
  /** The key of the ignore rules that its entries were judged by. */
  readonly rules: string;
  readonly names: readonly string[];
  /** In the order of `names`. Null for what is no file, link or folder. */
  readonly entries: (Entry | null)[];
}

/** By folder. A listing that has not changed is the same object from one tree to the next. */
export type Tree = ReadonlyMap<string, Listing>;

/** A file to be read. Its entry says `unreadable` until it has been. */
export interface Wanted {
  readonly path: string;
  readonly size: number;
  readonly entries: Listing['entries'];
  readonly index: number;
}

const MAX_ENTRIES = 500_000;
const MAX_COPIED_BYTES = 2 * 2 ** 30;

export const prefixOf = (folder: string): string => (folder.endsWith(sep) ? folder : folder + sep);

export function entriesByName(listing: Listing | undefined): Map<string, Entry | null | undefined> {
  return new Map(listing?.names.map((name, index) => [name, listing.entries[index]]));
}

/** Whether a sweep looks at it: a file with a copy, about which nothing is left to decide while it is untouched. */
export const isSwept = (entry?: Entry | null): entry is Entry => entry?.kind === 'file' && !entry.skip && !entry.isRacy;

const copiedBytes = (entry?: Entry | null): number => (entry?.kind === 'file' && !entry.skip ? entry.size : 0);

export class Scan {
  readonly tree = new Map<string, Listing>();
  readonly wanted: Wanted[] = [];
  private readonly boundaries: ReadonlySet<string>;
  private readonly boundariesKey: string;
  private readonly startedAt = Date.now();
  private count = 0;
  private room = MAX_COPIED_BYTES;

  /**
   * `quiet` is what a sweep of `previous` has just found, and `isCovered` overrules the ignore files. With `isInTurn`, what had a copy keeps one even if it is
   * ignored by now: the turn may have edited both.
   */
  constructor(
    private readonly previous: Tree,
    private readonly quiet: ReadonlySet<Listing>,
    readonly reach: Reach,
    private readonly isCovered: (path: string) => boolean,
    private readonly isInTurn: boolean,
  ) {
    this.boundaries = new Set([...reach.roots, ...reach.excluded]);
    this.boundariesKey = hash('sha1', [...this.boundaries].sort().join('\0'));
    for (const { entries } of previous.values()) for (const entry of entries) this.room -= copiedBytes(entry);
    for (const root of reach.roots) {
      const stats = unlessRefused(() => statsOf(root));
      if (stats?.isDirectory()) this.visit(root, stats, IgnoreRules.above(root));
    }
  }

  get isTooLarge(): boolean {
    return this.count > MAX_ENTRIES;
  }

  /** Leaves a folder that cannot be read out of the tree. */
  private visit(folder: string, stats: Stats, outer: IgnoreRules): void {
    const old = this.previous.get(folder);
    const stamp = `${stats.ino} ${stats.ctimeMs} ${stats.mtimeMs}`;
    // On Windows, FAT volumes do not stamp a folder when its names change.
    const hasSameNames = old?.stamp === stamp && process.platform !== 'win32';
    const listed = hasSameNames ? old.names : unlessRefused(() => readdirSync(folder));
    if (!listed) return;
    const names =
      old?.names.length === listed.length && listed.every((name, at) => name === old.names[at]) ? old.names : listed;
    this.count += names.length;
    if (this.isTooLarge) return;
    const prefix = prefixOf(folder);
    const rules = outer.inside(folder, names);
    let key = rules.key + this.boundariesKey;
    const hasSameRules = old?.rules === key;
    const settled = hasSameRules && names === old.names && this.quiet.has(old) ? old.entries : [];
    if (old?.stamp === stamp && settled === old.entries && settled.every(isSwept))
      return void this.tree.set(folder, old);
    const found = unlessRefused(() =>
      names.map((name, at) => (isSwept(settled[at]) ? undefined : statsOf(prefix + name))),
    );
    if (!found) return;

    const byName = names === old?.names ? undefined : entriesByName(old);
    const entries: Listing['entries'] = [];
    for (let index = 0; index < names.length; index++) {
      const [name, current] = [names[index] as string, found[index]];
      const was = byName ? byName.get(name) : old?.entries[index];
      const isAsItWas = current ? hasSameRules && was && isUntouched(was, current) : isSwept(settled[index]);
      let entry = (isAsItWas && was) || null;
      if (entry?.skip === 'ignored' && !this.isOutside(prefix, name, entry.kind) && this.isCovered(prefix + name))
        entry = null;
      if (current && (!entry || entry.skip === 'unreadable')) {
        const path = prefix + name;
        const isOutside = this.isOutside(prefix, name, kindOf(current));
        const isIgnored = !isOutside && rules.ignores(path, current.isDirectory()) && !this.isCovered(path);
        const isSpared = isIgnored && this.isInTurn && was && !was.skip;
        if (isSpared) key = '';
        entry = this.describe(path, current, was, isOutside || (isIgnored && !isSpared));
        if (entry?.kind === 'file' && entry.skip === 'unreadable')
          this.wanted.push({ path, size: entry.size, entries, index });
      }
      if (current && entry?.kind === 'folder' && !entry.skip) {
        this.visit(prefix + name, current, rules);
        if (!this.tree.has(prefix + name)) entry = { ...entry, skip: 'unreadable' };
      }
      entries.push(entry);
    }
    const isSame =
      old?.stamp === stamp && !byName && hasSameRules && entries.every((entry, at) => entry === old.entries[at]);
    this.tree.set(
      folder,
      isSame ? old : { stamp: isRacy(stats, this.startedAt) ? '' : stamp, rules: key, names, entries },
    );
  }

  private isOutside(prefix: string, name: string, kind: Entry['kind'] | undefined): boolean {
    return this.boundaries.has(prefix + name) || (name === '.git' && kind === 'folder');
  }

  private describe(path: string, stats: Stats, was: Entry | null | undefined, isIgnored: boolean): Entry | null {
    const kind = kindOf(stats);
    if (!kind) return null;
    const entry = entryOf(kind, stats);
    if (isIgnored) return { ...entry, skip: 'ignored' };
    if (kind === 'folder') return entry;
    if (kind === 'link') {
      const content = unlessRefused(() => readlinkSync(path));
      return { ...entry, content, isRacy: isRacy(stats, this.startedAt), skip: content ? undefined : 'unreadable' };
    }
    if (was && !was.skip && isUntouched(was, stats)) return was;
    const growth = stats.size - copiedBytes(was);
    if (stats.size > MAX_FILE_BYTES || growth > this.room) return { ...entry, skip: 'large' };
    this.room -= growth;
    return { ...entry, skip: 'unreadable' };
  }
}
