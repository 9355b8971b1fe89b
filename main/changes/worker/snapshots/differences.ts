import { type Change, type Entry, isUnchanged } from '../../entry.ts';
import { entriesByName, type Listing, prefixOf, type Tree } from './scan.ts';

/** Where the older tree did not look, what has changed since these times is taken to differ. */
export interface Unseen {
  /** For a folder that was ignored or unreadable. */
  readonly folder: number;
  /** For a new member. */
  readonly root: number;
}

/** What differs between two trees. That one of them did not look somewhere is no difference. */
export function differences(older: Tree, newer: Tree, roots: readonly string[], unseen: Unseen): Change[] {
  const changes: Change[] = [];

  function discover(folder: string, since: number): void {
    for (const [name, after] of entriesByName(newer.get(folder))) {
      const path = prefixOf(folder) + name;
      if (after) discoverEntry(path, after, since);
    }
  }

  /** A folder that has changed may have lost a file. */
  function discoverEntry(path: string, after: Entry, since: number): void {
    if (after.changedAt >= since) changes.push({ path, before: { ...after, skip: 'unseen' }, after });
    if (after.kind === 'folder') discover(path, since);
  }

  function compareEntries(path: string, before: Entry | undefined, after: Entry | undefined): void {
    if (!isUnchanged(before, after)) changes.push({ path, before, after });
    if (after?.kind !== 'folder') {
      if (before?.kind === 'folder' && !before.skip) compareFolders(path, older.get(path), undefined);
    } else if (!after.skip) {
      if (before?.kind === 'folder' && !older.has(path)) discoverEntry(path, after, unseen.folder);
      else compareFolders(path, older.get(path), newer.get(path));
    }
  }

  function compareFolders(folder: string, old: Listing | undefined, current: Listing | undefined): void {
    const prefix = prefixOf(folder);
    if (current && old === current) {
      current.entries.forEach((entry, index) => {
        if (entry?.kind === 'folder') compareEntries(prefix + current.names[index], entry, entry);
      });
      return;
    }
    const [before, after] = [entriesByName(old), entriesByName(current)];
    for (const name of new Set([...before.keys(), ...after.keys()])) {
      compareEntries(prefix + name, before.get(name) ?? undefined, after.get(name) ?? undefined);
    }
  }

  for (const root of roots.filter((path) => newer.has(path))) {
    if (older.has(root)) compareFolders(root, older.get(root), newer.get(root));
    else discover(root, unseen.root);
  }
  return changes;
}
