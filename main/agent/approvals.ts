import type { AccessRequest } from '../../app/agent.ts';
import { Failure } from '../../app/failure.ts';
import type { SessionLog } from '../session/log.ts';

/** No answer means no. */
const ANSWER_TIMEOUT_MS = 30 * 60_000;

/** Questions that wait for the user. Only `sessions.answer`, from the window, can say yes. */
export class Approvals {
  private readonly waiting = new Map<string, (isAllowed: boolean) => void>();

  constructor(
    private readonly log: SessionLog,
    private readonly onWaiting: (sessionId: string, isWaiting: boolean) => void,
  ) {}

  async ask(
    sessionId: string,
    callId: string,
    request: AccessRequest,
    reason: string,
    signal: AbortSignal,
  ): Promise<boolean> {
    if (signal.aborted) return false;
    this.log.append(sessionId, { type: 'approval', callId, request, reason });
    const answer = Promise.withResolvers<boolean>();
    const decline = (): void => answer.resolve(false);
    const timer = setTimeout(decline, ANSWER_TIMEOUT_MS);
    signal.addEventListener('abort', decline);
    this.waiting.set(`${sessionId} ${callId}`, answer.resolve);
    this.onWaiting(sessionId, true);

    const isAllowed = await answer.promise;
    clearTimeout(timer);
    signal.removeEventListener('abort', decline);
    this.waiting.delete(`${sessionId} ${callId}`);
    this.onWaiting(sessionId, false);
    this.log.append(sessionId, { type: 'approval-answer', callId, isAllowed });
    return isAllowed;
  }

  answer(sessionId: string, callId: string, isAllowed: boolean): void {
    const resolve = this.waiting.get(`${sessionId} ${callId}`);
    if (!resolve) throw new Failure('not-found', 'failure.noQuestion');
    resolve(isAllowed);
  }
}
