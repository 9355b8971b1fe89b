// Gets a copy of each file that needs one and fits in the budget.
import { availableParallelism } from 'node:os';
import { readIndex } from '../../git/index-file.ts';
import type { Remote } from '../../threads/remote.ts';
import { type Claim, chooseCopies } from './budget.ts';
import { hasOwnCopy, summaryOf } from './coverage.ts';
import { NEEDS_COPY, type Wanted } from './held-by-git.ts';
import type { MainServices } from '../main-services.ts';
import type { Packs } from '../store/packs.ts';
import type { Repository } from '../scan/repository.ts';
import type { Places } from '../scan/scan.ts';
import { entriesByName, type Slot, type TreeDraft } from '../store/tree.ts';

/** One request to a reader, and so one pack. */
const BATCH = { files: 1000, bytes: 8 * 2 ** 20 };
export const MAX_READERS = 4;
/** Starting another reader pays only with this much for it to do. */
const BATCHES_FOR_A_READER = 10;
/** When not everything fits, this share of the budget is filled, so that the next edits fit without more planning. */
const FILLED = 0.9;
/** During a turn nothing loses its copy, so the budget may be exceeded by this factor until the next turn. */
const OVERDRAFT = 1.25;

const NO_ROOM = { skip: 'large', content: undefined } as const;

export class Copier {
  constructor(
    private readonly draft: TreeDraft,
    private readonly places: Places,
    private readonly packs: Packs,
    private readonly main: Remote<MainServices>,
  ) {}

  /** The files that the scan has marked. An index that stages the same as before keeps its copy. */
  wanted(repositories: readonly Repository[]): Wanted[] {
    const { draft } = this;
    const wanted: Wanted[] = [];
    for (const [folder, listing] of draft.updates) {
      let before: ReturnType<typeof entriesByName> | undefined;
      for (const [index, entry] of listing?.entries.entries() ?? []) {
        if (entry?.kind !== 'file' || entry.skip !== 'unreadable') continue;
        before ??= entriesByName(draft.previous.get(folder));
        const name = listing?.names[index] as string;
        const was = before.get(name);
        const isCopied = hasOwnCopy(was) && this.packs.extentOf(was.content as string) !== undefined;
        if (name === 'index' && listing?.gitDir === folder) {
          const parsed = repositories.find(({ layout }) => layout.gitDir === folder)?.indexAs(entry);
          const staged = (parsed ?? readIndex(folder)?.file)?.digest();
          const isSame = isCopied && was.staged === staged;
          draft.amend({ folder, index }, { staged, ...(isSame && { content: was.content, skip: undefined }) });
          if (isSame) continue;
        }
        wanted.push({ folder, index, known: isCopied && was.size === entry.size ? [{ content: was.content }] : [] });
      }
    }
    return wanted;
  }

  /** Marks the files whose copy is gone, as after a power cut. */
  findMissingCopies(): void {
    for (const [folder, { entries }] of [...this.draft]) {
      for (const [index, entry] of entries.entries())
        if (hasOwnCopy(entry) && !this.packs.extentOf(entry.content as string))
          this.draft.amend({ folder, index }, NEEDS_COPY);
    }
  }

  /** Decides which files have a copy from now on, and returns those that have yet to be read. */
  fit(wanted: readonly Wanted[], limit: number, mayDropCopies: boolean): readonly Wanted[] {
    const { draft } = this;
    if (wanted.length === 0 && !mayDropCopies) return wanted;
    let copiedBytes = 0;
    let hasUncovered = false;
    for (const [folder, listing] of draft) {
      // A summary is remembered, and a listing in the draft may yet change.
      const summary = summaryOf(draft.updates.has(folder) ? { ...listing } : listing);
      copiedBytes += summary.copiedBytes;
      hasUncovered ||= summary.uncovered.some((index) => listing.entries[index]?.skip === 'large');
    }
    const wantedBytes = wanted.reduce((sum, file) => sum + draft.entryAt(file).size, 0);
    if (copiedBytes + wantedBytes <= limit && !(hasUncovered && mayDropCopies)) return wanted;

    const claims = wanted.map((file) => this.claimOf(file));
    for (const [folder, { entries }] of mayDropCopies ? draft : []) {
      for (const [index, entry] of entries.entries())
        if (entry?.skip === 'large' || hasOwnCopy(entry)) claims.push(this.claimOf({ folder, index, known: [] }));
    }
    const fitsWhole = claims.reduce((sum, { size }) => sum + size, 0) <= limit;
    const room = mayDropCopies ? limit * (fitsWhole ? 1 : FILLED) : limit * OVERDRAFT - copiedBytes;
    const chosen = chooseCopies(claims, room);
    const toRead: Wanted[] = [];
    for (const claim of claims) {
      const entry = draft.entryAt(claim);
      if (!chosen.has(claim) && entry.skip !== 'large') draft.amend(claim, NO_ROOM);
      if (!chosen.has(claim) || !entry.skip) continue;
      draft.amend(claim, NEEDS_COPY);
      toRead.push(claim);
    }
    return toRead;
  }

  /** A file that cannot be read keeps the entry that says so. */
  async copy(wanted: readonly Wanted[]): Promise<void> {
    const batches = this.inBatches(wanted);
    const waiting = batches.values();
    const work = async (lane: number): Promise<void> => {
      for (const batch of waiting) await this.copyBatch(batch, lane);
    };
    const readers = Math.min(MAX_READERS, availableParallelism(), Math.ceil(batches.length / BATCHES_FOR_A_READER));
    // Each reader has a second batch waiting. After a failure, none may still arrive during a later snapshot.
    const lanes = Array.from({ length: readers * 2 }, (_, lane) => work(lane % readers));
    await Promise.allSettled(lanes);
    await Promise.all(lanes);
  }

  private async copyBatch(batch: readonly Wanted[], lane: number): Promise<void> {
    const { draft } = this;
    const requests = batch.map((file) => ({
      path: draft.pathAt(file),
      known: file.known.map(({ content }) => content as string),
    }));
    const { pack, copies } = await this.main.call('copy', requests, lane);
    const stored = copies.flatMap((copy) => (copy?.length === undefined ? [] : [[copy.id, copy.length] as const]));
    if (pack) this.packs.add(pack, stored);
    for (const [at, file] of batch.entries()) {
      const copy = copies[at];
      if (!copy) continue;
      const pointer =
        copy.length === undefined ? file.known.find(({ content }) => content === copy.id)?.pointer : undefined;
      // Written again since the scan: the copy is of that later write, and the next snapshot has to look again.
      const later = copy.changedAt !== draft.entryAt(file).changedAt && { changedAt: copy.changedAt, isRacy: true };
      draft.amend(file, { content: copy.id, pointer, skip: undefined, ...later });
    }
  }

  private claimOf<T extends Slot>(file: T): T & Claim {
    const { size, rank } = this.draft.entryAt(file);
    return { ...file, size, rank, root: this.places.get(file.folder)?.place.root ?? '' };
  }

  private inBatches(wanted: readonly Wanted[]): Wanted[][] {
    const batches: Wanted[][] = [];
    let bytes = 0;
    for (const file of wanted) {
      const { size } = this.draft.entryAt(file);
      const last = batches.at(-1);
      const fits = last && last.length < BATCH.files && bytes + size <= BATCH.bytes;
      if (fits) last.push(file);
      else batches.push([file]);
      bytes = size + (fits ? bytes : 0);
    }
    return batches;
  }
}
