import type { ChangeGroup, Direction, FileDiff, RecordedTurn } from '../../../../app/changes.ts';
import { isWithin } from '../../../../app/paths.ts';
import type { Doings } from '../../doings.ts';
import type { Entry } from '../../entry.ts';
import type { Reach } from '../../reach.ts';
import { type Chosen, type Plan, planReversal, type Step } from '../../undo-rules.ts';
import { ABSENT, compare, countLines, type Side } from '../compare.ts';
import type { LoadedStep } from '../confined/restore.ts';
import { unpack } from '../packing.ts';
import { blindSpots } from './blind-spots.ts';
import type { SnapshotStore, StoredTurn } from './store.ts';
import { fileRows, groupRows } from './turn-files.ts';

/** Each batch passes through main, which must stay free for the window. */
export const BATCH = { files: 1000, bytes: 2 * 2 ** 20 };
const COUNTING_MS = 1500;

/** What the pane and undo ask of the turns that have ended. */
export class RecordedTurns {
  private lastGrouped: { readonly key: string; readonly groups: ChangeGroup[] } | undefined;

  constructor(protected readonly store: SnapshotStore) {}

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

  private ended(): StoredTurn[] {
    return this.store.turns().filter(({ state }) => state !== 'open');
  }

  private sideOf(entry: Entry | undefined): Side {
    if (!entry || entry.kind === 'folder') return ABSENT;
    if (entry.skip || !entry.content) return entry.skip === 'large' ? 'large' : 'no-copy';
    if (entry.kind === 'link') return Buffer.from(entry.content);
    const packed = this.store.copy(entry.content);
    return packed ? unpack(packed) : 'no-copy';
  }
}
