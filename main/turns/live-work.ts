import type { Request } from '../../app/bridge.ts';
import { requireConsent, type StopRunning } from '../../app/consent.ts';
import type { Translate } from '../../app/messages/index.ts';
import type { RunningList } from '../session/running.ts';
import type { SessionStore } from '../store/session-store.ts';
import type { Leases } from '../workspace/leases.ts';
import type { TurnQueue } from './queue.ts';

interface Dependencies {
  readonly sessionStore: SessionStore;
  readonly leases: Leases;
  readonly running: RunningList;
  readonly turns: TurnQueue;
  readonly t: Translate;
}

/** Lists the programs and turns that an action would end, so that the user can be asked first. */
export class LiveWork {
  constructor(private readonly deps: Dependencies) {}

  /** The names of what is running in one workspace, in one session or, if neither is given, everywhere. */
  names({ withTurns, ...scope }: Request<'running.names'>): string[] {
    const { sessionStore, leases, t } = this.deps;
    const turns = (withTurns ? Object.keys(this.deps.turns.activity()) : [])
      .flatMap((id) => sessionStore.find(id) ?? [])
      .filter(({ id }) => scope.sessionId === undefined || id === scope.sessionId)
      .filter(({ workspaceId }) => scope.workspaceId === undefined || workspaceId === scope.workspaceId);
    return [
      ...turns.map(({ title }) => t('quit.turn', { title: title || t('session.untitled') })),
      ...leases.liveWork(scope),
    ];
  }

  /** Stops a session's turn. Throws `busy` unless `stopRunning` covers all that runs in the session, including the turn. */
  async stopTurn(sessionId: string, stopRunning: StopRunning): Promise<void> {
    requireConsent(this.names({ sessionId, withTurns: true }), stopRunning);
    await this.deps.turns.stop((id) => id === sessionId, 'stopped');
  }

  /** Stops a session's turn, commands and terminals. The turn is stopped first, or it would start more commands. */
  async stopSession(sessionId: string, stopRunning: StopRunning): Promise<void> {
    const { running } = this.deps;
    await this.stopTurn(sessionId, stopRunning);
    requireConsent(this.names({ sessionId }), stopRunning);
    const own = running.list().filter((item) => item.sessionId === sessionId);
    await Promise.all(own.map(({ id }) => running.stop(id)));
  }
}
