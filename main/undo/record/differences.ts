// Compares the previous tree with the next one. A folder that only one of them scanned does not count as a difference.
import { dirname, join, relative, sep } from 'node:path';
import { tryLstat } from '../../disk/read.ts';
import { commonDirOf } from '../../git/layout.ts';
import { bareEntry, type Change, type Entry, type GitLocation, isUnchanged } from '../entry.ts';
import { branchOf } from '../git/items.ts';
import { isObjectFile } from '../git/object-files.ts';
import { readGitFile } from '../git/refs.ts';
import type { DeletedGitObject } from '../store/store.ts';
import { entriesByName, type Listing, prefixOf, type TreeDraft } from '../store/tree.ts';

export interface Difference {
  readonly change: Change;
  /**
   * The ctime (NaN if unknown) of the nearest parent folder that both trees have. The path was created or deleted no
   * later than that.
   */
  readonly folderChangedAt: number;
  /** Whether the path is in a Git directory whose HEAD `git commit` has just moved. */
  readonly isAfterCommit?: boolean;
}

export interface Comparison {
  /** In folders that the previous tree did not scan, anything with a ctime after this time counts as changed. */
  readonly unseenSince: number;
  /** The roots that the next tree should hold. */
  readonly roots: readonly string[];
  /**
   * Whether a command has run that could have deleted a root. If none has, a missing root is assumed to have been moved
   * or to be on an unplugged drive.
   */
  readonly mayDeleteRoots: boolean;
  /** The roots that commands have deleted. The comparison updates this set. */
  readonly deletedRoots: Set<string>;
}

/** The entry for a root that disappeared without being deleted. The changes made in it are unknown. */
const VANISHED = bareEntry('folder', { skip: 'unreadable' });

/** A Git directory's HEAD in a tree, and the commit that HEAD resolves to. */
function headStateOf(tree: Pick<TreeDraft, 'get'>, gitDir: string): { head?: string; commit?: string } {
  const refValue = (folder: string, name: string): string | undefined => {
    const listing = tree.get(folder);
    return listing?.entries[listing.names.indexOf(name.replaceAll('/', sep))]?.content;
  };
  const head = refValue(gitDir, 'HEAD');
  const branch = branchOf(head);
  return { head, commit: branch ? refValue(commonDirOf(gitDir), branch) : head };
}

export class Differences {
  readonly found: Difference[] = [];
  readonly deletedObjects: (DeletedGitObject & { readonly folderChangedAt: number })[] = [];
  private readonly heads = new Map<string, { git: GitLocation; isAfterCommit: boolean }>();

  constructor(
    private readonly draft: TreeDraft,
    private readonly comparison: Comparison,
  ) {
    for (const [folder, listing] of draft.updates) {
      const old = draft.previous.get(folder);
      if (old && listing) this.compareFolders(folder, old, listing, listing.changedAt ?? 0);
      else if (listing?.root) this.addRoot(folder, listing, listing.root.entry);
      else if (old?.root && comparison.roots.includes(folder)) this.removeRoot(folder, old, old.root);
    }
  }

  private addRoot(root: string, listing: Listing, after: Entry): void {
    if (!this.comparison.deletedRoots.delete(root)) return;
    this.add({ path: root, after }, listing.gitDir, after.changedAt);
    this.compareFolders(root, undefined, listing, after.changedAt);
  }

  private removeRoot(root: string, old: Listing, { entry, device }: NonNullable<Listing['root']>): void {
    const [stats, parent] = [root, dirname(root)].map((path) => tryLstat(path));
    const isDeleted = this.comparison.mayDeleteRoots && !stats?.isDirectory() && (!parent || parent.dev === device);
    const time = parent?.ctimeMs ?? 0;
    this.add({ path: root, before: isDeleted ? entry : VANISHED }, isDeleted ? old.gitDir : undefined, time);
    if (!isDeleted) return;
    this.comparison.deletedRoots.add(root);
    this.compareFolders(root, old, undefined, time);
  }

  /** Finds the recent changes in a folder that the previous tree did not scan. */
  private discover(folder: string): void {
    const listing = this.draft.get(folder);
    if (listing?.gitDir) return;
    for (const [name, after] of entriesByName(listing)) if (after) this.discoverEntry(prefixOf(folder) + name, after);
  }

  /**
   * Records a newly scanned entry if it changed recently. A recently changed folder is recorded too, because a file may
   * have been deleted from it. A clone counts as one change, however many of its files changed.
   */
  private discoverEntry(path: string, after: Entry): void {
    const listing = after.kind === 'folder' ? this.draft.get(path) : undefined;
    const isClone = listing?.names.includes('.git');
    const ownTime = after.kind === 'folder' ? (listing?.changedAt ?? 0) : after.changedAt;
    const changedAt = isClone ? this.lastChangeIn(path) : ownTime;
    if (changedAt >= this.comparison.unseenSince && after.skip !== 'outside')
      this.add({ path, before: { ...after, skip: 'unseen' }, after }, undefined, changedAt);
    if (after.kind === 'folder' && !after.skip && !isClone) this.discover(path);
  }

  /** The newest ctime in a folder, at any depth. */
  private lastChangeIn(folder: string): number {
    const listing = this.draft.get(folder);
    let newest = listing?.changedAt ?? 0;
    for (const [name, entry] of entriesByName(listing)) {
      const time = entry?.kind === 'folder' ? this.lastChangeIn(prefixOf(folder) + name) : entry?.changedAt;
      newest = Math.max(newest, time ?? 0);
    }
    return newest;
  }

  private compareFolders(folder: string, old: Listing | undefined, current: Listing | undefined, time: number): void {
    const prefix = prefixOf(folder);
    const gitDir = (current ?? old)?.gitDir;
    const holdsObjects = Boolean((current ?? old)?.unsaved);
    if (old && old.names === current?.names) {
      for (const [index, after] of current.entries.entries()) {
        const before = old.entries[index];
        if (before !== after) this.compareEntries(prefix + old.names[index], before, after, gitDir, time, holdsObjects);
      }
      return;
    }
    const [before, after] = [entriesByName(old), entriesByName(current)];
    for (const [name, entry] of before) {
      if (old?.unsaved && old.gitDir && isObjectFile(name) && !after.has(name))
        this.deletedObjects.push({
          gitDir: old.gitDir,
          name: relative(old.gitDir, prefix + name),
          folderChangedAt: time,
        });
      else this.compareEntries(prefix + name, entry, after.get(name), gitDir, time, holdsObjects);
    }
    // Refs that Git could not read until now do not count as new.
    const wereRefsUnknown = gitDir === folder && before.get('reftable')?.skip && !before.has('HEAD');
    for (const [name, entry] of after)
      if (!before.has(name) && !(wereRefsUnknown && entry?.kind === 'ref'))
        this.compareEntries(prefix + name, undefined, entry, gitDir, time, holdsObjects);
  }

  private compareEntries(
    path: string,
    was: Entry | null | undefined,
    is: Entry | null | undefined,
    outerGitDir: string | undefined,
    time: number,
    isAmongObjects: boolean,
  ): void {
    const [before, after] = [was ?? undefined, is ?? undefined];
    if (before === after || before?.skip === 'outside' || after?.skip === 'outside') return;
    const [old, current] = [
      before?.kind === 'folder' && !before.skip ? this.draft.previous.get(path) : undefined,
      after?.kind === 'folder' && !after.skip ? this.draft.get(path) : undefined,
    ];
    const inner = current ?? old;
    const isObjectFolder = isAmongObjects && inner?.unsaved;
    if (!isObjectFolder && !isUnchanged(before, after))
      this.add({ path, before, after }, inner?.gitDir ?? outerGitDir, time);
    // If both trees have a listing for this folder, the constructor compares the two.
    if (old && current) return;
    if (current && before?.kind === 'folder') {
      if (!this.draft.previous.has(path)) this.discoverEntry(path, after as Entry);
    } else if (current || (old && after?.kind !== 'folder')) {
      this.compareFolders(path, old, current, time);
    }
  }

  private add(change: Change, gitDir: string | undefined, folderChangedAt: number): void {
    if (gitDir === undefined) this.found.push({ change, folderChangedAt });
    else {
      const { git, isAfterCommit } = this.headOf(gitDir);
      this.found.push({ change: { ...change, git }, folderChangedAt, isAfterCommit });
    }
  }

  private headOf(gitDir: string): { git: GitLocation; isAfterCommit: boolean } {
    let found = this.heads.get(gitDir);
    if (!found) {
      const [before, after] = [headStateOf(this.draft.previous, gitDir), headStateOf(this.draft, gitDir)];
      const hasMoved = before.commit !== undefined && before.commit !== after.commit;
      const lastMove = hasMoved
        ? readGitFile(join(gitDir, 'logs', 'HEAD'))
            .text.trimEnd()
            .split('\n')
            .at(-1)
        : '';
      found = {
        git: { gitDir, head: after.head, commitBefore: before.commit, commitAfter: after.commit },
        isAfterCommit: /\tcommit\b/.test(lastMove ?? ''),
      };
      this.heads.set(gitDir, found);
    }
    return found;
  }
}
