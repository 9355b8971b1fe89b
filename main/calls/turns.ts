import type { Handlers } from '../../app/bridge.ts';
import type { turnCalls as declared } from '../../app/calls/turns.ts';
import { requireConsent, scopeStoppedByApproval } from '../../app/consent.ts';
import type { Masking } from '../secrets/masking.ts';
import type { SessionStore } from '../store/session-store.ts';
import type { Approvals } from '../turns/approvals.ts';
import type { LiveWork } from '../turns/live-work.ts';
import type { TurnQueue } from '../turns/queue.ts';

interface Dependencies {
  readonly turns: TurnQueue;
  readonly approvals: Approvals;
  readonly liveWork: LiveWork;
  readonly sessionStore: SessionStore;
  readonly masking: Masking;
}

export type TurnCallName = keyof typeof declared;

export function turnCalls(deps: Dependencies): Pick<Handlers, TurnCallName> {
  const { turns, approvals, liveWork, sessionStore, masking } = deps;

  /** Starts the scan for secrets early, so that it runs while the tool host starts. The turn reports any failure. */
  function scanAhead(sessionId: string): void {
    masking.firstScan(sessionId).catch(() => undefined);
  }

  return {
    'sessions.send': ({ id, ...input }) => {
      scanAhead(id);
      return turns.send(id, input);
    },
    'sessions.retry': ({ id }) => turns.retry(id),
    'sessions.stop': ({ id }) => turns.stop((sessionId) => sessionId === id, 'stopped'),
    'sessions.stopAll': ({ id, stopRunning }) => liveWork.stopSession(id, stopRunning),
    'sessions.answer': ({ id, callId, isAllowed, stopRunning }) => {
      const { request, answer } = approvals.require(id, callId);
      const scope = isAllowed && scopeStoppedByApproval(request, sessionStore.require(id).workspaceId);
      // The commit checks consent too, but by then the request has been answered, and the user could not be asked again.
      if (scope) requireConsent(liveWork.names(scope), stopRunning);
      answer(isAllowed ? { stopRunning } : undefined);
    },
    'sessions.activity': () => turns.activity(),

    'queue.submit': ({ id, ...input }) => {
      scanAhead(id);
      return turns.submit(id, input);
    },
    'queue.list': () => turns.list(),
    'queue.update': ({ id, message }) => turns.update(id, message),
    'queue.remove': ({ id, messageId }) => turns.remove(id, messageId),
    'queue.setEditing': ({ messageId }) => turns.setEditing(messageId),
    'queue.resume': ({ id }) => {
      scanAhead(id);
      turns.resume(id);
    },
    'queue.import': ({ id, messages }) => turns.add(sessionStore.require(id).id, messages),
  };
}
