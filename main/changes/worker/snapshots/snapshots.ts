// What the snapshot thread serves. A snapshot is `scan`, then `wanted` and `keep` for each batch, then `settle`.
import { basename, dirname, join } from 'node:path';
import type { ChangeGroup, Direction, FileDiff, RecordedTurn } from '../../../../app/changes.ts';
import { afterMoves } from '../../../../app/member-set.ts';
import { ancestorsOf, isWithin } from '../../../../app/paths.ts';
import type { MovedMember } from '../../../../app/workspace.ts';
import { realPathOf } from '../../../disk/look.ts';
import type { Doings } from '../../doings.ts';
import type { Change, Entry } from '../../entry.ts';
import type { Reach } from '../../reach.ts';
import { type Chosen, type Plan, planReversal, type Step } from '../../undo-rules.ts';
import { ABSENT, compare, countLines, type Side } from '../compare.ts';
import type { Copy } from '../confined/copy.ts';
import type { LoadedStep } from '../confined/restore.ts';
import { unpack } from '../packing.ts';
import { combined, mayHaveMade, suspectsOf } from './attribution.ts';
import { blindSpots } from './blind-spots.ts';
import { differences, type Unseen } from './differences.ts';
import { entriesByName, Scan, type Wanted } from './scan.ts';
import type { SnapshotStore, StoredTurn } from './store.ts';
import type { Sweeper } from './sweep.ts';
import { Tracked } from './tracked.ts';
import { fileRows, groupRows } from './turn-files.ts';

/** Each batch passes through main, which must stay free for the window. */
const BATCH = { files: 1000, bytes: 2 * 2 ** 20 };
const HEARTBEAT_MS = 500;
const COUNTING_MS = 1500;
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

export class Snapshots {
  private readonly running = new Set<string>();
  private pending: { readonly scan: Scan; readonly batches: Wanted[][] } | undefined;
  private roots: readonly string[] = [];
  /** What the file tools of the running turns write, and the folders above it. */
  private readonly covered = new Set<string>();
  private tracked = new Tracked();
  private lastGrouped: { readonly key: string; readonly groups: ChangeGroup[] } | undefined;

  constructor(
    private readonly store: SnapshotStore,
    private readonly sweeper: Sweeper,
  ) {}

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

  turnsOf(sessionId: string): RecordedTurn[] {
    return this.ended()
      .filter((turn) => turn.sessionId === sessionId)
      .map(({ id, title, startedAt, state }) => ({ id, title, at: startedAt, isUndone: state === 'undone' }));
  }

  groupsOf(turnId: string, members: readonly string[]): ChangeGroup[] | undefined {
    if (!this.ended().some(({ id }) => id === turnId)) return undefined;
    const key = JSON.stringify([turnId, members]);
    if (this.lastGrouped?.key !== key) {
      const deadline = Date.now() + COUNTING_MS;
      const groups = groupRows(turnId, fileRows(this.store.changes(turnId)), members, ({ before, after }) =>
        Date.now() < deadline ? countLines(this.sideOf(before), this.sideOf(after)) : {},
      );
      this.lastGrouped = { key, groups };
    }
    return this.lastGrouped.groups;
  }

  /** Those of the last turn that changed something, unless it was undone, as far as they lie in the members. */
  lastGroups(members: readonly string[]): ChangeGroup[] {
    const [last] = this.ended().sort((a, b) => b.aliveAt - a.aliveAt);
    const groups = last?.state === 'done' ? this.groupsOf(last.id, members) : undefined;
    return groups?.filter(({ root }) => members.some((member) => isWithin(root, member))) ?? [];
  }

  diff(turnId: string, path: string, from: string = path): FileDiff {
    const [source, target] = [this.store.change(turnId, from), this.store.change(turnId, path)];
    return source && target
      ? compare(this.sideOf(source.before), this.sideOf(target.after))
      : { diff: '', form: 'no-copy' };
  }

  plan(turnId: string, sessionId: string, direction: Direction, chosen?: Chosen): Plan | undefined {
    const turn = this.ended().find((stored) => stored.id === turnId && stored.sessionId === sessionId);
    return turn && planReversal(this.store.changes(turnId), turn.startedAt, direction, chosen);
  }

  /** What an undo of the turn cannot put back, besides what its plan says. */
  blindSpots(reach: Reach, doings: Doings): Plan['kept'] {
    const spots = blindSpots(this.store.tree(), reach, doings);
    return [...spots].filter(([path]) => !this.store.change(doings.turnId, path));
  }

  /** As many of the first steps as make one batch. */
  withBytes(steps: readonly Step[]): LoadedStep[] {
    const loaded: LoadedStep[] = [];
    let bytes = 0;
    for (const step of steps) {
      if (bytes > BATCH.bytes) break;
      const packed = step.to?.kind === 'file' ? this.store.copy(step.to.content ?? '') : undefined;
      bytes += packed?.length ?? 0;
      loaded.push({ ...step, packed: packed && Buffer.from(packed).toString('base64') });
    }
    return loaded;
  }

  setUndone(turnId: string, isUndone: boolean): void {
    this.store.setState(turnId, isUndone ? 'undone' : 'done');
  }

  private credit(turnId: string, change: Change): void {
    this.store.saveChange(turnId, change.path, combined(this.store.change(turnId, change.path), change));
  }

  private ended(): StoredTurn[] {
    return this.store.turns().filter(({ state }) => state !== 'open');
  }

  /** Turns that were running when Banyan ended. */
  private orphans(): StoredTurn[] {
    return this.store.turns().filter(({ id, state }) => state === 'open' && !this.running.has(id));
  }

  private sideOf(entry: Entry | undefined): Side {
    if (!entry || entry.kind === 'folder') return ABSENT;
    if (entry.skip || !entry.content) return entry.skip === 'large' ? 'large' : 'no-copy';
    if (entry.kind === 'link') return Buffer.from(entry.content);
    const packed = this.store.copy(entry.content);
    return packed ? unpack(packed) : 'no-copy';
  }
}
