// Takes one snapshot: scans the disk to build the next tree, and saves a copy or backup of everything that the tree
// refers to.
import { basename, dirname } from 'node:path';
import { tryLstat } from '../../disk/read.ts';
import type { Remote } from '../../threads/remote.ts';
import { Copier } from '../copy/copier.ts';
import { HeldByGit } from '../copy/held-by-git.ts';
import { isObjectFile } from '../git/object-files.ts';
import type { HelperThreads } from '../helper-threads.ts';
import type { MainServices } from '../main-services.ts';
import { Repositories } from '../scan/repository.ts';
import type { SnapshotScope } from '../scan/scan.ts';
import { type FolderContexts, Scan } from '../scan/scan.ts';
import { findUnchangedListings } from '../scan/sweep.ts';
import { TableRefs } from '../scan/table-refs.ts';
import { ChangeWatch } from '../scan/watch.ts';
import type { ObjectBackup } from '../store/object-backup.ts';
import type { SnapshotStore } from '../store/store.ts';
import { type Listing, TreeDraft } from '../store/tree.ts';

/** The shares of the limit for current files and for Git objects. The rest, at least a quarter, holds past turns. */
export const SHARE = { files: 1 / 2, objects: 1 / 4 } as const;
/** The most entries scanned in one root. The same number again is allowed in its ignored folders. */
const MAX_ENTRIES = 1_500_000;

export interface SnapshotRequest {
  readonly scope: SnapshotScope;
  /** The storage limit in bytes. */
  readonly limit: number;
  /** Whether to scan every file, rather than only the folders in which the watcher reported a change. */
  readonly isFull: boolean;
  /** The paths that file tools write, and their parent folders. They are copied even if they look rebuildable. */
  readonly fileToolPaths: ReadonlySet<string>;
  /** Folders to scan even if the watcher did not report them. */
  readonly folders: readonly string[];
  readonly isInTurn: boolean;
  /** Whether a command is about to run. */
  readonly isBeforeCommand: boolean;
}

export interface Snapshot {
  readonly draft: TreeDraft;
  /** Whether every file was scanned, which can happen without being requested. */
  readonly isFull: boolean;
  readonly isUnreported: (path: string) => boolean;
}

/** The Git directories from which object files have been deleted. */
function findPrunedGitDirs({ updates, previous }: TreeDraft): Set<string> {
  const pruned = new Set<string>();
  for (const [folder, listing] of updates) {
    const old = previous.get(folder);
    if (!old?.gitDir || !old.unsaved || old.names === listing?.names || pruned.has(old.gitDir)) continue;
    const names = new Set(listing?.names);
    if (old.names.some((name) => !names.has(name) && isObjectFile(name))) pruned.add(old.gitDir);
  }
  return pruned;
}

export class SnapshotTaker {
  readonly watch = new ChangeWatch();
  readonly contexts: FolderContexts = new Map();
  private readonly repositories = new Repositories();
  private readonly heldByGit: HeldByGit;
  private readonly tableRefs: TableRefs;
  /**
   * The Git directories whose deleted objects some files still rely on, through the object backup. The next snapshot
   * checks those files again.
   */
  private stillPruned: ReadonlySet<string> = new Set();
  private readonly dependencyFolders = new Set<string>();
  private readonly clonePaths = new Set<string>();
  /** The scope of the last snapshot, if it was saved. Only then do `contexts` and the watcher match the stored tree. */
  private savedScope: string | undefined;

  constructor(
    private readonly store: SnapshotStore,
    private readonly objects: ObjectBackup,
    private readonly threads: HelperThreads,
    private readonly main: Remote<MainServices>,
    private readonly maxEntries: number = MAX_ENTRIES,
  ) {
    this.heldByGit = new HeldByGit(this.contexts, main);
    this.tableRefs = new TableRefs(main);
  }

  /** Takes a snapshot. `save` must store the draft. If it throws, the next snapshot is a full one. */
  async take<T>(request: SnapshotRequest, save: (snapshot: Snapshot) => Promise<T>): Promise<T> {
    const { store, objects, contexts, repositories, tableRefs, dependencyFolders, clonePaths, watch, maxEntries } =
      this;
    const { scope, limit, fileToolPaths, isInTurn, isBeforeCommand } = request;
    const folders = isBeforeCommand ? [...request.folders, ...dependencyFolders] : request.folders;
    const draft = new TreeDraft(store.tree());
    const { reported, isComplete } = watch.take();
    const isUnreported = (path: string): boolean => isComplete && !reported.get(dirname(path))?.has(basename(path));
    const isFirst = this.savedScope === undefined;
    const hasReappeared = (root: string): boolean => !draft.get(root) && tryLstat(root) !== undefined;
    const isFull =
      request.isFull || !isComplete || this.savedScope !== JSON.stringify(scope) || scope.roots.some(hasReappeared);
    if (!isFull && reported.size + folders.length === 0) return save({ draft, isFull, isUnreported });

    this.savedScope = undefined;
    if (isFirst) this.heldByGit.reset();
    objects.damaged = [];
    for (const repository of repositories.all()) repository.refresh();
    const scan = new Scan({
      draft,
      scope,
      contexts,
      repositories,
      tableRefs,
      dependencyFolders,
      clonePaths,
      findsClones: isBeforeCommand || (isFull && !isInTurn),
      watch,
      reported,
      objects,
      fileToolPaths,
      isInTurn,
      maxEntries,
    });
    if (isFull) tableRefs.retryUnreadable();
    if (isFull) scan.scanAll(await findUnchangedListings(draft.previous, this.threads));
    else scan.scanFolders([...reported.keys(), ...folders]);
    scan.scanFolders(await tableRefs.update());

    const copier = new Copier(draft, contexts, store.packs, this.main);
    if (isFirst) copier.findMissingCopies();
    const copy = async (pruned: ReadonlySet<string>): Promise<void> => {
      const newlyTracked = this.heldByGit.recheck(draft, repositories.all(), pruned);
      // An empty `rules` makes the scan classify the folder's files again.
      for (const folder of newlyTracked) draft.set(folder, { ...(draft.get(folder) as Listing), rules: '' });
      scan.scanFolders(newlyTracked);
      const pending = await this.heldByGit.resolve(draft, copier.pending(repositories.all()));
      await copier.copy(copier.applyBudget(pending, limit * SHARE.files, isFull && !isInTurn));
    };
    // Other threads may still be making hard links to back up Git's objects. The first `copy` assumes that they
    // succeed. If one fails, the second `copy` copies the files that relied on it.
    const pruned = new Set([
      ...this.stillPruned,
      ...findPrunedGitDirs(draft),
      ...objects.damaged.map(({ gitDir }) => gitDir),
    ]);
    await copy(pruned);
    if (!(await objects.finish(limit * SHARE.objects))) await copy(new Set());
    this.stillPruned = isInTurn && this.heldByGit.fallBackToBackup(draft) ? pruned : new Set();

    const saved = await save({ draft, isFull, isUnreported });
    this.savedScope = JSON.stringify(scope);
    return saved;
  }

  /** Discards cached state, after other code has changed the stored tree. */
  reset(): void {
    this.savedScope = undefined;
    this.contexts.clear();
    this.watch.close();
  }
}
