import { dirname } from 'node:path';
import type { Request } from '../../app/bridge.ts';
import type { Direction, KeptReason, RecordedTurn, UndoReport } from '../../app/changes.ts';
import { Failure } from '../../app/failure.ts';
import type { Translate } from '../../app/messages/index.ts';
import { deepestAt } from '../../app/paths.ts';
import type { Spawner } from '../sandbox/spawner.ts';
import type { SessionLog } from '../session/log.ts';
import { ConfinedWorker } from './confined-worker.ts';
import { doingsOf } from './doings.ts';
import { writableReach } from './reach.ts';
import type { Plan } from './undo-rules.ts';
import type { Store, WorkspaceSnapshots } from './workspace-snapshots.ts';

interface Parts {
  readonly snapshotsOf: (sessionId: string) => WorkspaceSnapshots | undefined;
  readonly isInTurn: (sessionId: string) => boolean;
  readonly spawner: Spawner;
  readonly script: string;
  readonly log: SessionLog;
  readonly t: Translate;
}

const LOGGED_PATHS = 50;
/** These speak of all that is in a folder. */
const WHOLE_FOLDER: readonly KeptReason[] = ['ignored', 'unchecked', 'lost', 'no-copy'];
const NOTHING: UndoReport = { restored: [], removed: [], kept: [], reasons: {} };

/** A folder is named only if nothing that is named inside it explains why it stays. */
function keptFor(reasons: ReadonlyMap<string, KeptReason>): Pick<UndoReport, 'kept' | 'reasons'> {
  const parents = new Set([...reasons.keys()].map((path) => dirname(path)));
  const named = [...reasons].filter(([path, reason]) => WHOLE_FOLDER.includes(reason) || !parents.has(path));
  return { kept: named.map(([path]) => path).sort(), reasons: Object.fromEntries(named) };
}

async function carryOut(plan: Plan, worker: ConfinedWorker, store: Store, isPreview: boolean): Promise<UndoReport> {
  const { roots, excluded } = writableReach(worker.grant);
  const areas = [
    ...excluded.map((path) => ({ path, isOpen: false })),
    ...roots.map((path) => ({ path, isOpen: true })),
  ];
  const reasons = new Map(plan.kept);
  const restored: string[] = [];
  const removed: string[] = [];
  // The kernel has the last word. In full access it allows everything, and a former member must still be left alone.
  const { open = [], closed = [] } = Object.groupBy(plan.steps, ({ path }) =>
    deepestAt(areas, path)?.isOpen ? 'open' : 'closed',
  );
  for (const { path } of closed) reasons.set(path, 'not-granted');
  for (let done = 0; done < open.length; ) {
    const next = open.slice(done, done + 500);
    const steps = isPreview ? next : await store.call('withBytes', next);
    const outcomes = await worker.call('restore', steps, isPreview);
    for (const [index, { path, from, to }] of steps.entries()) {
      const outcome = outcomes[index] ?? 'refused';
      // A folder can take several steps, and the last one says how it ends up.
      if (outcome === 'done' || outcome === 'needless') reasons.delete(path);
      else reasons.set(path, outcome);
      if (outcome !== 'done' || [from, to].every((state) => !state || state.kind === 'folder')) continue;
      restored.push(path);
      if (!to) removed.push(path);
    }
    done += steps.length;
  }
  return { restored: restored.sort(), removed: removed.sort(), ...keptFor(reasons) };
}

/** Takes a turn's changes back, or makes them again, through a worker under the session's grant as it is now. */
export class Undo {
  constructor(private readonly parts: Parts) {}

  async turnsOf(sessionId: string): Promise<RecordedTurn[]> {
    const snapshots = this.parts.snapshotsOf(sessionId);
    const recorded = snapshots?.exists ? await snapshots.use((store) => store.call('turnsOf', sessionId)) : [];
    return [...recorded, ...this.unrecorded(sessionId)].sort((a, b) => b.at - a.at);
  }

  async reverse(direction: Direction, request: Request<'changes.undoTurn'>): Promise<UndoReport> {
    const { sessionId, isPreview } = request;
    const { snapshotsOf, isInTurn, log } = this.parts;
    const snapshots = snapshotsOf(sessionId);
    if (!snapshots) throw new Failure('invalid', 'changes.noWorkspace');
    if (isInTurn(sessionId)) throw new Failure('busy', 'changes.inTurn');
    const events = log.follow(sessionId)();
    const turnId = request.turnId ?? events.findLast((event) => event.type === 'turn-end')?.callId;
    if (!turnId) return NOTHING;
    const fault = this.unrecorded(sessionId).find(({ id }) => id === turnId)?.fault;
    if (fault) throw new Failure('not-found', 'changes.unrecorded', { detail: fault });

    return snapshots.use(async (store) => {
      const plan = await store.call('plan', turnId, sessionId, direction, request.chosen);
      const hadChanges = events.some((event) => 'turnId' in event && event.turnId === turnId);
      if (!plan && (request.turnId || hadChanges)) throw new Failure('not-found', 'changes.pruned');
      const blind =
        direction === 'undo' ? await store.call('blindSpots', snapshots.reach, doingsOf(log, sessionId, turnId)) : [];
      if (!plan) return { ...NOTHING, ...keptFor(new Map(blind)) };
      const worker = await this.startWorker(sessionId, isPreview);
      const report = await worker.once(() =>
        carryOut({ ...plan, kept: [...plan.kept, ...blind] }, worker, store, isPreview),
      );
      const { restored, kept } = report;
      if (isPreview || (restored.length === 0 && kept.length > 0)) return report;
      await store.call('setUndone', turnId, direction === 'undo');
      if (restored.length > 0) {
        log.append(sessionId, {
          type: 'notice',
          about: direction === 'undo' ? 'turn-undone' : 'turn-redone',
          turnId,
          restored: restored.length,
          kept: kept.length,
          paths: restored.slice(0, LOGGED_PATHS),
        });
      }
      return report;
    });
  }

  private unrecorded(sessionId: string): RecordedTurn[] {
    return this.parts.log
      .follow(sessionId)()
      .flatMap((event) =>
        event.type === 'notice' && event.about === 'turn-unrecorded'
          ? [{ id: event.turnId, title: '', at: event.at, isUndone: false, fault: event.message }]
          : [],
      );
  }

  private startWorker(sessionId: string, isPreview: boolean): Promise<ConfinedWorker> {
    const { spawner, script, t } = this.parts;
    return spawner.admit(sessionId, (session, spawn) =>
      spawn('agent', session.directory, (launch) => {
        const worker = new ConfinedWorker(launch, script);
        const liveWork = (): string[] => (isPreview ? [] : [t('changes.undoTurn')]);
        return Object.assign(worker, { sessionId, liveWork, revoke: worker.stop });
      }),
    );
  }
}
