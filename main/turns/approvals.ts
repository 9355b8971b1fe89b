import type { AccessRequest } from '../../app/events/events.ts';
import { Failure } from '../../app/failure.ts';
import type { SessionLog } from '../session/log.ts';
import type { Permission } from '../tools/tool.ts';

/** A question that is not answered in this time is declined. */
const ANSWER_TIMEOUT_MS = 30 * 60_000;

interface Question {
  readonly request: AccessRequest;
  /** Pass undefined to decline. */
  readonly answer: (permission: Permission | undefined) => void;
}

/** Questions that wait for the user. Only `sessions.answer`, from the window, can say yes. */
export class Approvals {
  private readonly waiting = new Map<string, Question>();

  constructor(
    private readonly log: SessionLog,
    private readonly onWaiting: (sessionId: string, isWaiting: boolean) => void,
  ) {}

  /** Logs the question and its answer. Resolves to undefined if the user declines or the turn is stopped. */
  async ask(
    sessionId: string,
    callId: string,
    request: AccessRequest,
    reason: string,
    signal: AbortSignal,
  ): Promise<Permission | undefined> {
    if (signal.aborted) return undefined;
    this.log.append(sessionId, { type: 'approval', callId, request, reason });
    const answer = Promise.withResolvers<Permission | undefined>();
    const decline = (): void => answer.resolve(undefined);
    const timer = setTimeout(decline, ANSWER_TIMEOUT_MS);
    signal.addEventListener('abort', decline);
    this.waiting.set(`${sessionId} ${callId}`, { request, answer: answer.resolve });
    this.onWaiting(sessionId, true);

    const permission = await answer.promise;
    clearTimeout(timer);
    signal.removeEventListener('abort', decline);
    this.waiting.delete(`${sessionId} ${callId}`);
    this.onWaiting(sessionId, false);
    this.log.append(sessionId, { type: 'approval-answer', callId, isAllowed: permission !== undefined });
    return permission;
  }

  require(sessionId: string, callId: string): Question {
    const waiting = this.waiting.get(`${sessionId} ${callId}`);
    if (!waiting) throw new Failure('not-found', 'failure.noQuestion');
    return waiting;
  }
}
