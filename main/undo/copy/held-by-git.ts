// Finds the files whose bytes are in their repository's objects already. Those have a backup, so the files need no copy.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Remote } from '../../threads/remote.ts';
import { lfsObjectName } from '../backup-layout.ts';
import { type Entry, isBlobId, isHeldByGit } from '../entry.ts';
import type { GitSource } from '../git/blobs.ts';
import { encodedFileTest } from './encoded-files.ts';
import type { MainServices } from '../main-services.ts';
import type { Repository, Staged } from '../scan/repository.ts';
import type { Places } from '../scan/scan.ts';
import { prefixOf, type Slot, type TreeDraft } from '../store/tree.ts';

/** A file that is new or has changed, and may need a copy. */
export interface Wanted extends Slot {
  /** Ids that it may still have, for which no copy is needed, each with the LFS pointer that goes with it. */
  readonly known: Pick<Entry, 'content' | 'pointer'>[];
}

/** With this many files, asking Git for every blob's size can take longer than all the rest of a snapshot. */
const MANY_FILES = 20_000;
const SAMPLED = 1000;

export const NEEDS_COPY = { skip: 'unreadable', content: undefined, pointer: undefined } as const;

export class HeldByGit {
  /** By repository, the state in which its files were last checked. */
  private readonly checked = new Map<Repository, string>();

  constructor(
    private readonly places: Places,
    private readonly main: Remote<MainServices>,
  ) {}

  /**
   * After a change to an index or to the objects, marks the files that Git may no longer hold as needing a copy.
   * `pruned` are Git directories that have lost objects. Returns the folders in which Git now tracks a file that has none.
   */
  recheck(draft: TreeDraft, repositories: readonly Repository[], pruned: ReadonlySet<string>): string[] {
    const outdated = new Map<Repository, boolean>();
    for (const repository of repositories) {
      const isBackedUp = hasBackedUpObjects(draft, repository);
      const state = `${repository.stamp} ${isBackedUp}`;
      const isPruned = pruned.has(repository.layout.commonDir);
      if (isPruned || this.checked.get(repository) !== state) outdated.set(repository, isBackedUp && !isPruned);
      this.checked.set(repository, state);
    }
    const newlyTracked = new Set<string>();
    for (const [folder, { place }] of outdated.size > 0 ? this.places : []) {
      const { repository } = place;
      const listing = draft.get(folder);
      if (!repository || !listing || !outdated.has(repository)) continue;
      const stagedAs = repository.stagedIn(folder);
      for (const [index, entry] of listing.entries.entries()) {
        const name = listing.names[index] as string;
        if (entry?.skip === 'ignored' && repository.tracks(prefixOf(folder) + name)) newlyTracked.add(folder);
        if (!entry || !(isHeldByGit(entry) || entry.skip === 'large')) continue;
        const staged = stagedAs(name, entry);
        const isStillHeld = outdated.get(repository) && staged?.blob === (entry.pointer ?? entry.content);
        if (entry.skip ? staged?.isClean : !isStillHeld) draft.amend({ folder, index }, NEEDS_COPY);
      }
    }
    return [...newlyTracked];
  }

  /** Has everything checked again, as after a snapshot that failed. */
  reset(): void {
    this.checked.clear();
  }

  /** Gives an id to each file that Git holds, and returns the others. */
  async resolve(draft: TreeDraft, wanted: readonly Wanted[]): Promise<Wanted[]> {
    const left: Wanted[] = [];
    const tracked = new Map<Repository, { file: Wanted; staged: Staged; size: number }[]>();
    for (const [folder, files] of Map.groupBy(wanted, (file) => file.folder)) {
      const repository = this.places.get(folder)?.place.repository;
      const stagedAs = repository?.stagedIn(folder);
      const names = draft.get(folder)?.names ?? [];
      for (const file of files) {
        const entry = draft.entryAt(file);
        const staged = stagedAs?.(names[file.index] as string, entry);
        // `git add -N` stages the id of an empty blob without storing one.
        if (!repository || !staged || entry.size === 0) left.push(file);
        else if (tracked.has(repository)) tracked.get(repository)?.push({ file, staged, size: entry.size });
        else tracked.set(repository, [{ file, staged, size: entry.size }]);
      }
    }
    for (const [repository, files] of tracked) {
      const { sources, mayDiffer } = await this.sourcesIn(draft, repository, files);
      const mayBeEncoded = encodedFileTest(draft, repository.top);
      for (const [at, { file, staged }] of files.entries()) {
        const source = sources[at];
        const held =
          source === true
            ? { content: staged.blob, skip: undefined }
            : source && { content: source, pointer: staged.blob, skip: undefined };
        // One that has a copy already is read, so that it keeps its id if it has only been touched.
        const isTrusted = held && staged.isClean && !mayDiffer && file.known.length === 0;
        if (isTrusted && !mayBeEncoded(file.folder, draft.get(file.folder)?.names[file.index] as string)) {
          draft.amend(file, held);
          continue;
        }
        if (held) file.known.push(held);
        else if (staged.isClean) draft.amend(file, { rank: draft.entryAt(file).rank ?? 'committed' });
        left.push(file);
      }
    }
    return left;
  }

  /** Line ends, LFS and other filters make a file differ from its blob. Only encodings and the user's own filters can keep its size. */
  private async sourcesIn(
    draft: TreeDraft,
    repository: Repository,
    files: readonly { staged: Staged; size: number }[],
  ): Promise<{ sources: GitSource[]; mayDiffer: boolean }> {
    const { gitDir, commonDir } = repository.layout;
    const isWorthAsking = files.some(({ staged, size }) => staged.isClean || staged.size === size);
    if (!isWorthAsking || !hasBackedUpObjects(draft, repository) || !isBlobId(files[0]?.staged.blob ?? ''))
      return { sources: [], mayDiffer: true };
    const { mayKeepSize, isConfigured } = await this.main.call('conversionsIn', gitDir);
    const converts = isConfigured || repository.hasAttributesFile || existsSync(join(repository.top, '.gitattributes'));
    const ask = (some: typeof files): Promise<GitSource[]> =>
      this.main.call(
        'sourcesOf',
        commonDir,
        some.map(({ staged }) => staged.blob),
        some.map(({ size }) => size),
      );
    if (files.length > MANY_FILES && !converts) {
      // A setting that has been removed since the checkout, such as core.autocrlf, still shows in a sample.
      const step = Math.ceil(files.length / SAMPLED);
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

/** A repository with alternates has some of its objects in another, which may have no backup. */
function hasBackedUpObjects(draft: TreeDraft, { layout }: Repository): boolean {
  const top = join(layout.commonDir, 'objects');
  const folders = draft.get(top)?.names.map((name) => draft.get(join(top, name)));
  return (
    folders?.every((listing) => listing && !listing.unsaved?.length && !listing.names.includes('alternates')) ?? false
  );
}
