// Wires undo together. Nothing starts until a message is typed, a turn begins or the pane asks.
import { join } from 'node:path';
import type { Handlers, Publish } from '../../app/bridge.ts';
import type { Translate } from '../../app/messages/index.ts';
import type { Actor } from '../../app/sandbox.ts';
import type { ConfinedMode, Mode, Session } from '../../app/session.ts';
import { DEFAULT_UNDO_LIMIT_GB, type UndoCoverage } from '../../app/undo.ts';
import type { MovedMember, Workspace } from '../../app/workspace.ts';
import type { Places } from '../disk/places.ts';
import { ConfinedWorker } from '../sandbox/confined-worker.ts';
import type { Grant } from '../sandbox/grant.ts';
import type { Grants } from '../sandbox/grants.ts';
import { writableRoots } from '../sandbox/policy.ts';
import type { Spawner } from '../sandbox/spawner.ts';
import type { SessionLog } from '../session/log.ts';
import type { Setting } from '../store/setting.ts';
import { Activity, USER } from './activity.ts';
import { filesFolderOf } from './backup-layout.ts';
import { NO_RECORDING, TurnRecording } from './recorder.ts';
import type { BeginRecording } from './recording.ts';
import { Undo } from './undo.ts';
import type { ConfinedUndo } from './worker/confined/index.ts';
import { WorkspaceSnapshots } from './workspace-snapshots.ts';

interface Parts {
  readonly sessionOf: (id: string) => Session;
  readonly hasSession: (id: string) => boolean;
  readonly workspaceOf: (id: string) => Workspace;
  /** By workspace id, in GB, where it is not the default. */
  readonly limits: Setting<Readonly<Record<string, number>>>;
  readonly grants: Grants;
  readonly spawner: Spawner;
  readonly places: Places;
  readonly outFolder: string;
  readonly log: SessionLog;
  readonly isInTurn: (sessionId: string) => boolean;
  readonly publish: Publish;
  readonly t: Translate;
}

type UndoCall = 'warm' | 'coverage' | 'setLimit' | 'turns' | 'undoTurn' | 'redoTurn';

export interface UndoService {
  readonly calls: Pick<Handlers, `changes.${UndoCall}`>;
  readonly beginRecording: BeginRecording;
  snapshotsOf(workspaceId: string): WorkspaceSnapshots;
  /** For a `!` command or a commit from the pane, so that what it changes is not taken for a running turn's. */
  asUser<T>(workspaceId: string | null, mode: Mode, work: () => T | Promise<T>): Promise<T>;
  /** The same for Enter in one of this session's terminals. */
  noteEnter(sessionId: string): void;
  /** At the start: records what the turns that a crash cut short in these sessions had done. */
  recover(sessionIds: readonly string[]): void;
  /** Deletes the turns of sessions that no longer exist, with their copies. */
  forgetDeletedSessions(workspaceId: string | null): Promise<void>;
  /** After a commit, and before its gate reopens. Without `workspace`, it was removed. */
  workspaceChanged(id: string, workspace: Workspace | undefined, moves?: readonly MovedMember[]): void;
  close(): Promise<void>;
}

export function startUndo(parts: Parts): UndoService {
  const { sessionOf, hasSession, workspaceOf, limits, grants, spawner, places, outFolder, log, isInTurn, publish, t } =
    parts;
  const script = join(outFolder, 'undo-worker', 'index.cjs');
  const activity = new Activity();
  const byWorkspace = new Map<string, WorkspaceSnapshots>();
  const folderOf = (id: string): string => join(places.data, 'snapshots', id);
  const limitOf = (id: string): number => limits.get()[id] ?? DEFAULT_UNDO_LIMIT_GB;
  const grantOf = (id: string): Grant => grants.forWorkspace(workspaceOf(id), 'workspace-write', 'agent');
  const rootsOf = (id: string | null, mode: Mode): string[] =>
    id === null ? [] : writableRoots({ ...workspaceOf(id), mode }).map(({ path }) => path);

  function startWorker(
    id: string,
    mode: ConfinedMode,
    actor: Actor,
    isLive = (): boolean => false,
  ): Promise<ConfinedWorker<ConfinedUndo>> {
    return spawner.spawnInWorkspace(id, { mode, actor, temp: filesFolderOf(folderOf(id)) }, (launch) =>
      Object.assign(new ConfinedWorker<ConfinedUndo>(launch, script), {
        liveWork: () => (isLive() ? [t('changes.undoTurn')] : []),
      }),
    );
  }

  function assemble(id: string): WorkspaceSnapshots {
    return new WorkspaceSnapshots({
      folder: folderOf(id),
      script,
      activity,
      startReader: () => startWorker(id, 'read-only', 'agent'),
      grant: () => grantOf(id),
      limitGb: () => limitOf(id),
      onCoverage: (coverage) => publish('changes.coverage', { workspaceId: id, coverage }),
      onRecovered({ sessionId, turnId, count, repositories }) {
        if (count + repositories > 0 && hasSession(sessionId))
          log.append(sessionId, {
            type: 'notice',
            about: 'turn-changed',
            turnId,
            count,
            ...(repositories > 0 && { repositories }),
          });
      },
    });
  }

  function snapshotsOf(id: string): WorkspaceSnapshots {
    const found = byWorkspace.get(id) ?? assemble(workspaceOf(id).id);
    byWorkspace.set(id, found);
    return found;
  }

  async function measure(id: string): Promise<UndoCoverage> {
    const snapshots = snapshotsOf(id);
    const coverage = await snapshots.use(async (store) => {
      await snapshots.capture(store, { isFull: true });
      await store.call('prune', true);
      return store.call('coverage');
    });
    return { ...coverage, limitGb: limitOf(id) };
  }

  const undo = new Undo({
    ...{ sessionOf, snapshotsOf, grantOf, isInTurn, activity, log },
    startWriter: (id, actor, isLive) => startWorker(id, 'workspace-write', actor, isLive),
  });
  return {
    snapshotsOf,
    calls: {
      'changes.warm': ({ workspaceId }) => snapshotsOf(workspaceId).warm(),
      'changes.coverage': ({ workspaceId }) => measure(workspaceId),
      'changes.setLimit': ({ workspaceId, limitGb }) => {
        limits.set({ ...limits.get(), [workspaceOf(workspaceId).id]: limitGb });
        return measure(workspaceId);
      },
      'changes.turns': ({ sessionId }) => undo.turnsOf(sessionId),
      'changes.undoTurn': (request) => undo.reverse('undo', request),
      'changes.redoTurn': (request) => undo.reverse('redo', request),
    },
    beginRecording(turn) {
      const { workspaceId } = sessionOf(turn.sessionId);
      if (workspaceId === null) return NO_RECORDING;
      const roots = (isUnconfined: boolean): string[] => {
        const session = sessionOf(turn.sessionId);
        return rootsOf(session.workspaceId, isUnconfined ? 'full-access' : session.mode);
      };
      return new TurnRecording(turn, { snapshots: snapshotsOf(workspaceId), writableRoots: roots, activity, log, t });
    },
    asUser: (workspaceId, mode, work) => activity.during({ owner: USER, roots: rootsOf(workspaceId, mode) }, work),
    noteEnter: (sessionId) =>
      activity.noteEnter(() => rootsOf(sessionOf(sessionId).workspaceId, sessionOf(sessionId).mode)),
    recover(sessionIds) {
      for (const id of new Set(sessionIds.flatMap((sessionId) => sessionOf(sessionId).workspaceId ?? [])))
        if (snapshotsOf(id).exists)
          snapshotsOf(id)
            .use(async () => undefined)
            .catch(console.error);
    },
    async forgetDeletedSessions(workspaceId) {
      const snapshots = workspaceId === null ? undefined : snapshotsOf(workspaceId);
      if (!snapshots?.exists) return;
      await snapshots.enqueue(async (store) => {
        const deleted = (await store.call('sessionIds')).filter((id) => !hasSession(id));
        // It finds what has left the members since. Without it, the turns and their own copies go all the same.
        if (deleted.length > 0) await snapshots.capture(store, {}).catch(console.error);
        // Even with none: turns that were dropped earlier have left titles in the write-ahead log, and copies in packs.
        await store.call('forgetSessions', deleted);
      });
    },
    workspaceChanged(id, workspace, moves) {
      if (workspace) return snapshotsOf(id).membersChanged(moves);
      (byWorkspace.get(id) ?? assemble(id)).remove().catch(console.error);
      byWorkspace.delete(id);
    },
    async close() {
      await Promise.all([...byWorkspace.values()].map((snapshots) => snapshots.close()));
    },
  };
}
