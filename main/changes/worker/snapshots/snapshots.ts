// What the snapshot thread serves. A snapshot is `scan`, then `wanted` and `keep` for each batch, then `settle`.
import { basename, dirname, join } from 'node:path';
import { afterMoves } from '../../../../app/member-set.ts';
import { ancestorsOf } from '../../../../app/paths.ts';
import type { MovedMember } from '../../../../app/workspace.ts';
import { realPathOf } from '../../../disk/look.ts';
import type { Doings } from '../../doings.ts';
import type { Change, Entry } from '../../entry.ts';
import type { Reach } from '../../reach.ts';
import type { Copy } from '../confined/copy.ts';
import { combined, mayHaveMade, suspectsOf } from './attribution.ts';
import { differences, type Unseen } from './differences.ts';
import { BATCH, RecordedTurns } from './recorded-turns.ts';
import { entriesByName, Scan, type Wanted } from './scan.ts';
import type { SnapshotStore, StoredTurn } from './store.ts';
import type { Sweeper } from './sweep.ts';
import { Tracked } from './tracked.ts';
import { fileRows } from './turn-files.ts';

const HEARTBEAT_MS = 500;
/** A member that went missing during a turn, with whatever the turn had done there. */
const VANISHED: Entry = {
  kind: 'folder',
  mode: 0,
  size: 0,
  inode: 0,
  modifiedAt: 0,
  changedAt: 0,
  bornAt: 0,
  skip: 'unreadable',
};

/** The real path of a file that may not exist yet. */
const landingPlaceOf = (path: string): string =>
  realPathOf(path) ?? (dirname(path) === path ? path : join(landingPlaceOf(dirname(path)), basename(path)));

function inBatches(wanted: readonly Wanted[]): Wanted[][] {
  const batches: Wanted[][] = [];
  let bytes = 0;
  for (const file of wanted) {
    const last = batches.at(-1);
    const fits = last && last.length < BATCH.files && bytes + file.size <= BATCH.bytes;
    if (fits) last.push(file);
    else batches.push([file]);
    bytes = file.size + (fits ? bytes : 0);
  }
  return batches;
}

export class Snapshots extends RecordedTurns {
  private readonly running = new Set<string>();
  private pending: { readonly scan: Scan; readonly batches: Wanted[][] } | undefined;
  private roots: readonly string[] = [];
  /** What the file tools of the running turns write, and the folders above it. */
  private readonly covered = new Set<string>();
  private tracked = new Tracked();

  constructor(
    store: SnapshotStore,
    private readonly sweeper: Sweeper,
  ) {
    super(store);
  }

  /** After a crash, only what changed before the last beat is a turn's own. */
  keepBeating(): void {
    setInterval(() => {
      for (const turnId of this.running) this.store.setAlive(turnId, Date.now());
    }, HEARTBEAT_MS);
  }

  hasOrphans(): boolean {
    return this.orphans().length > 0;
  }

  /** Gives the number of batches, or null if there are too many files. */
  async scan(reach: Reach): Promise<number | null> {
    // A member that a running turn has lost is still looked at, so that its changes there are named.
    const lost = this.running.size > 0 ? this.roots.filter((root) => realPathOf(root) === root) : [];
    const roots = [...new Set([...reach.roots, ...lost])];
    if (this.running.size === 0) this.covered.clear();
    this.tracked = new Tracked(this.tracked);
    const quiet = await this.sweeper.quietIn(this.store.tree());
    const scan = new Scan(
      this.store.tree(),
      quiet,
      { ...reach, roots },
      (path) => this.covered.has(path) || this.tracked.has(path),
      this.running.size > 0 || this.hasOrphans(),
    );
    this.pending = scan.isTooLarge ? undefined : { scan, batches: inBatches(scan.wanted) };
    return this.pending?.batches.length ?? null;
  }

  /** Takes these files in although they may be ignored. True if that needs a snapshot before they are written. */
  cover(paths: readonly string[]): boolean {
    const added = paths
      .map(landingPlaceOf)
      .flatMap((path) => [...ancestorsOf(path), path])
      .filter((path) => !this.covered.has(path));
    for (const path of added) this.covered.add(path);
    return added.some(
      (path) => entriesByName(this.store.tree().get(dirname(path))).get(basename(path))?.skip === 'ignored',
    );
  }

  wanted(batch: number): string[] {
    return this.pending?.batches[batch]?.map(({ path }) => path) ?? [];
  }

  keep(batch: number, copies: readonly (Copy | null)[]): void {
    this.store.transaction(() => {
      for (const [position, { entries, index }] of this.pending?.batches[batch]?.entries() ?? []) {
        const copy = copies[position];
        if (!copy?.entry.content) continue;
        this.store.saveCopy(copy.entry.content, Buffer.from(copy.packed, 'base64'));
        entries[index] = copy.entry;
      }
    });
  }

  settle(doings: readonly Doings[], unseen: Unseen): void {
    if (!this.pending) throw new Error('No scan to settle');
    const { tree, reach } = this.pending.scan;
    const [running, orphans] = [[...this.running], this.orphans()];
    const isWatched = running.length + orphans.length > 0;
    const starts = orphans.map(({ startedAt }) => startedAt);
    const unseenSince = Math.min(unseen.folder, ...doings.map(({ startedAt }) => startedAt));
    const since = { folder: Math.max(unseenSince, ...starts), root: Math.max(unseen.root, ...starts) };
    const changes = isWatched ? differences(this.store.tree(), tree, reach.roots, since) : [];
    for (const path of this.roots) if (!tree.has(path)) changes.push({ path, before: VANISHED });
    this.store.transaction(() => {
      for (const change of changes) {
        const suspects = suspectsOf(change, running, doings);
        const doubt = suspects.length + orphans.length > 1 ? 'shared' : undefined;
        const isOutside = doings.length > 0 && !doings.some((some) => mayHaveMade(some, change));
        for (const turnId of suspects) this.credit(turnId, { ...change, doubt: isOutside ? 'outside' : doubt });
        for (const { id, aliveAt } of orphans) {
          const isLater = change.after?.kind !== 'folder' && (change.after?.changedAt ?? 0) > aliveAt;
          this.credit(id, { ...change, doubt: isLater ? 'changed' : doubt });
        }
      }
      for (const { id } of orphans) this.end(id, true);
      this.store.saveTree(tree);
    });
    this.roots = reach.roots.filter((root) => tree.has(root));
    this.pending = undefined;
  }

  begin(turnId: string, sessionId: string, title: string): void {
    this.store.addTurn(turnId, sessionId, title, Date.now());
    this.running.add(turnId);
  }

  /** Gives the number of files that it changed. */
  end(turnId: string, isKept: boolean): number {
    this.running.delete(turnId);
    const changes = isKept ? this.store.changes(turnId) : [];
    this.store.setAlive(turnId, Date.now());
    if (changes.length > 0) this.store.setState(turnId, 'done');
    else this.store.dropTurn(turnId);
    return fileRows(changes).length;
  }

  /** After a Locate, what was recorded of a member holds for its new place. */
  relocate(members: readonly MovedMember[]): void {
    const placeOf = (path: string): string => afterMoves(path, members);
    this.store.relocate(placeOf);
    this.roots = this.roots.map(placeOf);
  }

  prune(): void {
    this.store.prune();
  }

  private credit(turnId: string, change: Change): void {
    this.store.saveChange(turnId, change.path, combined(this.store.change(turnId, change.path), change));
  }

  /** Turns that were running when Banyan ended. */
  private orphans(): StoredTurn[] {
    return this.store.turns().filter(({ id, state }) => state === 'open' && !this.running.has(id));
  }
}
