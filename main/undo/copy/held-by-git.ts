// Finds the files whose exact bytes are already in their repository's objects. The objects have a backup, so those
// files need no copy.
import { existsSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import ignore from 'ignore';
import { readSmallFile } from '../../disk/read.ts';
import type { Remote } from '../../threads/remote.ts';
import { lfsObjectName } from '../backup-layout.ts';
import { type Entry, isBlobId, isHeldByGit } from '../entry.ts';
import type { GitSource } from '../git/blobs.ts';
import type { MainServices } from '../main-services.ts';
import type { Repository, Staged } from '../scan/repository.ts';
import type { FolderContexts } from '../scan/scan.ts';
import { type EntryPosition, entriesByName, prefixOf, type TreeDraft } from '../store/tree.ts';
import { isUncovered } from './coverage.ts';

/** A file that is new or has changed, and may need a copy. */
export interface PendingFile extends EntryPosition {
  /**
   * The already saved versions that the file may be equal to: an earlier copy, or what Git holds. If the file matches
   * one, it needs no new copy.
   */
  readonly savedVersions: Pick<Entry, 'content' | 'pointer'>[];
}

/**
 * The number of files above which only a sample is checked. Asking Git for every blob's size could dominate the
 * snapshot.
 */
const MANY_FILES = 20_000;
const SAMPLE_SIZE = 1000;

/** The fields that mark an entry as waiting for a copy. Here `unreadable` means "not read yet". */
export const NEEDS_COPY = { skip: 'unreadable', content: undefined, pointer: undefined } as const;

type PathTest = (path: string) => boolean;

const ATTRIBUTES = '.gitattributes';

function readEncodingTests(folder: string): PathTest[] {
  const lines = readSmallFile(join(folder, ATTRIBUTES)).split('\n');
  const patterns = lines.flatMap((line) => /^\s*([^#\s]\S*)\s.*working-tree-encoding=/.exec(line)?.[1] ?? []);
  if (patterns.length === 0) return [];
  // Macros and quoted patterns are not parsed, so they are assumed to match every file.
  if (patterns.some((pattern) => /^("|\[attr\])/.test(pattern))) return [() => true];
  const matcher = ignore({ allowRelativePaths: true }).add(patterns);
  return [(path) => matcher.ignores(relative(folder, path).replaceAll(sep, '/'))];
}

/**
 * Returns a test for whether a `.gitattributes` under `top` may set `working-tree-encoding` on a file. Git converts
 * such a file, and its blob can have the same size with different bytes.
 */
function encodedFileTest(draft: TreeDraft, top: string): (folder: string, name: string) => boolean {
  const byFolder = new Map<string, PathTest[]>();
  function testsFor(folder: string): PathTest[] {
    let tests = byFolder.get(folder);
    if (!tests) {
      const outer = folder === top || dirname(folder) === folder ? [] : testsFor(dirname(folder));
      // A folder above the root has no listing, so its attributes file is always read.
      tests =
        draft.get(folder)?.names.includes(ATTRIBUTES) === false ? outer : [...outer, ...readEncodingTests(folder)];
      byFolder.set(folder, tests);
    }
    return tests;
  }
  return (folder, name) => testsFor(folder).some((test) => test(join(folder, name)));
}

export class HeldByGit {
  /** The state of each repository when its files were last checked. */
  private readonly checkedStates = new Map<Repository, string>();

  constructor(
    private readonly contexts: FolderContexts,
    private readonly main: Remote<MainServices>,
  ) {}

  /**
   * After a change to an index or to the objects, marks the files that Git may no longer hold as needing a copy.
   * `pruned` are the Git directories that have lost objects. Returns the folders in which Git now tracks a file that
   * has no copy.
   */
  recheck(draft: TreeDraft, repositories: readonly Repository[], pruned: ReadonlySet<string>): string[] {
    // The repositories to check again. The value is whether all of their objects are still there and have a backup.
    const outdated = new Map<Repository, boolean>();
    for (const repository of repositories) {
      const isBackedUp = hasBackedUpObjects(draft, repository);
      const state = `${repository.stamp} ${isBackedUp}`;
      const isPruned = pruned.has(repository.layout.commonDir);
      if (isPruned || this.checkedStates.get(repository) !== state) outdated.set(repository, isBackedUp && !isPruned);
      this.checkedStates.set(repository, state);
    }
    const newlyTracked = new Set<string>();
    for (const [folder, { context }] of outdated.size > 0 ? this.contexts : []) {
      const { repository } = context;
      const listing = draft.get(folder);
      if (!repository || !listing || !outdated.has(repository)) continue;
      const indexRecordOf = repository.recordLookupFor(folder);
      for (const [index, entry] of listing.entries.entries()) {
        const name = listing.names[index] as string;
        if (entry?.skip === 'ignored' && repository.tracks(prefixOf(folder) + name)) newlyTracked.add(folder);
        if (!entry || !(isHeldByGit(entry) || entry.skip === 'large')) continue;
        const staged = indexRecordOf(name, entry);
        const isStillHeld = outdated.get(repository) && staged?.blob === (entry.pointer ?? entry.content);
        if (entry.skip ? staged?.isClean : !isStillHeld) draft.updateEntry({ folder, index }, NEEDS_COPY);
      }
    }
    return [...newlyTracked];
  }

  /**
   * Handles files that Git has just stopped holding and that got no copy, because they were deleted first or did not
   * fit. Each gets its previous entry back, with the blob id, because the blob stays in the object backup while a turn
   * runs. Returns whether there was such a file.
   */
  fallBackToBackup(draft: TreeDraft): boolean {
    let hasAny = false;
    for (const [folder, listing] of draft.updates) {
      if (!listing?.entries.some(isUncovered)) continue;
      const previous = entriesByName(draft.previous.get(folder));
      for (const [index, entry] of listing.entries.entries()) {
        const was = previous.get(listing.names[index] as string);
        if (!was || !isHeldByGit(was) || !isUncovered(entry) || entry?.changedAt !== was.changedAt) continue;
        listing.entries[index] = was;
        // The backup does not keep the blob forever, so the next snapshot must classify the file again.
        draft.set(folder, { ...listing, rules: '' });
        hasAny = true;
      }
    }
    if (hasAny) this.reset();
    return hasAny;
  }

  /** Makes the next `recheck` check every repository, for example after a failed snapshot. */
  reset(): void {
    this.checkedStates.clear();
  }

  /** Sets the content id of each file that Git holds, and returns the files that still have to be read. */
  async resolve(draft: TreeDraft, pending: readonly PendingFile[]): Promise<PendingFile[]> {
    const remaining: PendingFile[] = [];
    const tracked = new Map<Repository, { file: PendingFile; staged: Staged; size: number }[]>();
    for (const [folder, files] of Map.groupBy(pending, (file) => file.folder)) {
      const repository = this.contexts.get(folder)?.context.repository;
      const indexRecordOf = repository?.recordLookupFor(folder);
      const names = draft.get(folder)?.names ?? [];
      for (const file of files) {
        const entry = draft.entryAt(file);
        const staged = indexRecordOf?.(names[file.index] as string, entry);
        // `git add -N` stages the id of an empty blob without storing one.
        if (!repository || !staged || entry.size === 0) remaining.push(file);
        else if (tracked.has(repository)) tracked.get(repository)?.push({ file, staged, size: entry.size });
        else tracked.set(repository, [{ file, staged, size: entry.size }]);
      }
    }
    for (const [repository, files] of tracked) {
      const { sources, mayDiffer } = await this.matchAgainstBlobs(draft, repository, files);
      const mayBeEncoded = encodedFileTest(draft, repository.top);
      for (const [at, { file, staged }] of files.entries()) {
        const source = sources[at];
        const held =
          source === true
            ? { content: staged.blob, skip: undefined }
            : source && { content: source, pointer: staged.blob, skip: undefined };
        // A file that already has a copy is read even so. If only its times changed, it then keeps the copy's id, and
        // does not look modified.
        const isTrusted = held && staged.isClean && !mayDiffer && file.savedVersions.length === 0;
        if (isTrusted && !mayBeEncoded(file.folder, draft.get(file.folder)?.names[file.index] as string)) {
          draft.updateEntry(file, held);
          continue;
        }
        if (held) file.savedVersions.push(held);
        else if (staged.isClean) draft.updateEntry(file, { rank: draft.entryAt(file).rank ?? 'committed' });
        remaining.push(file);
      }
    }
    return remaining;
  }

  /**
   * Finds out which files match their blobs, by comparing sizes. Line ending conversion and LFS change the size.
   * Encodings and custom filters may keep the size, so `mayDiffer` is true if any is configured.
   */
  private async matchAgainstBlobs(
    draft: TreeDraft,
    repository: Repository,
    files: readonly { staged: Staged; size: number }[],
  ): Promise<{ sources: GitSource[]; mayDiffer: boolean }> {
    const { gitDir, commonDir } = repository.layout;
    const isWorthAsking = files.some(({ staged, size }) => staged.isClean || staged.size === size);
    if (!isWorthAsking || !hasBackedUpObjects(draft, repository) || !isBlobId(files[0]?.staged.blob ?? ''))
      return { sources: [], mayDiffer: true };
    const { mayKeepSize, isConfigured } = await this.main.call('readConversions', gitDir);
    const converts = isConfigured || repository.hasAttributesFile || existsSync(join(repository.top, '.gitattributes'));
    const ask = (some: typeof files): Promise<GitSource[]> =>
      this.main.call(
        'compareWithBlobs',
        commonDir,
        some.map(({ staged }) => staged.blob),
        some.map(({ size }) => size),
      );
    if (files.length > MANY_FILES && !converts) {
      // Even with no conversion configured now, one such as core.autocrlf may have applied at checkout. A sample
      // reveals that.
      const step = Math.ceil(files.length / SAMPLE_SIZE);
      const sample = await ask(files.filter(({ staged }, at) => staged.isClean && at % step === 0));
      if (sample.every((source) => source === true)) return { sources: files.map(() => true), mayDiffer: false };
    }

    const hasLfsObject = (id: string): boolean => {
      const listing = draft.get(dirname(join(commonDir, lfsObjectName(id))));
      return Boolean(listing?.names.includes(id) && !listing.unsaved?.length);
    };
    const sources = await ask(files);
    return {
      sources: sources.map((source) => (typeof source === 'string' && !hasLfsObject(source) ? false : source)),
      mayDiffer: mayKeepSize,
    };
  }
}

/**
 * Whether all of a repository's objects have a backup. With alternates, some objects are in another repository, which
 * may have none.
 */
function hasBackedUpObjects(draft: TreeDraft, { layout }: Repository): boolean {
  const top = join(layout.commonDir, 'objects');
  const folders = draft.get(top)?.names.map((name) => draft.get(join(top, name)));
  return (
    folders?.every((listing) => listing && !listing.unsaved?.length && !listing.names.includes('alternates')) ?? false
  );
}
