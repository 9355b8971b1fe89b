import type { Request } from '../../app/bridge.ts';
import { requireConsent, type StopRunning } from '../../app/consent.ts';
import type { Translate } from '../../app/messages/index.ts';
import type { RunningList } from '../session/running.ts';
import type { SessionStore } from '../store/session-store.ts';
import type { Leases } from '../workspace/leases.ts';
import type { TurnQueue } from './queue.ts';

interface Parts {
  readonly sessionStore: SessionStore;
  readonly leases: Leases;
  readonly running: RunningList;
  readonly turns: TurnQueue;
  readonly t: Translate;
}

/** Names the programs and turns that an act would end, so that the user can be asked first. */
export class LiveWork {
  constructor(private readonly parts: Parts) {}

  /** In one workspace, in one session or, with neither, everywhere. */
  names({ withTurns, ...scope }: Request<'running.names'>): string[] {
    const { sessionStore, leases, t } = this.parts;
    const turns = (withTurns ? Object.keys(this.parts.turns.activity()) : [])
      .flatMap((id) => sessionStore.find(id) ?? [])
      .filter(({ id }) => scope.sessionId === undefined || id === scope.sessionId)
      .filter(({ workspaceId }) => scope.workspaceId === undefined || workspaceId === scope.workspaceId);
    return [
      ...turns.map(({ title }) => t('quit.turn', { title: title || t('session.untitled') })),
      ...leases.liveWork(scope),
    ];
  }

  /** Stops a session's turn, unless something in the session, the turn included, may not be stopped. */
  async stopTurn(sessionId: string, stopRunning: StopRunning): Promise<void> {
    requireConsent(this.names({ sessionId, withTurns: true }), stopRunning);
    await this.parts.turns.stop((id) => id === sessionId, 'stopped');
  }

  /** Stops a session's turn, commands and terminals. The turn goes first, or it would start more. */
  async stopSession(sessionId: string, stopRunning: StopRunning): Promise<void> {
    const { running } = this.parts;
    await this.stopTurn(sessionId, stopRunning);
    requireConsent(this.names({ sessionId }), stopRunning);
    const own = running.list().filter((item) => item.sessionId === sessionId);
    await Promise.all(own.map(({ id }) => running.stop(id)));
  }
}
