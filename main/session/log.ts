import type { Publish } from '../../app/bridge.ts';
import type { CommandResult, LogPage, SessionEvent } from '../../app/session.ts';
import type { EventStore } from '../store/event-store.ts';
import type { SessionStore } from '../store/session-store.ts';

const TITLE_LENGTH = 60;

const titleFrom = (text: string): string => [...(text.trim().split('\n', 1)[0] ?? '')].slice(0, TITLE_LENGTH).join('');

export const INTERRUPTED: CommandResult = {
  outcome: 'interrupted',
  exitCode: null,
  output: '',
  durationMs: 0,
  refusals: [],
  background: false,
};

/** Each session's append-only log, and the output of its calls that have no result yet. */
export class SessionLog {
  private readonly live = new Map<string, { sessionId: string; text: string }>();

  constructor(
    private readonly sessions: SessionStore,
    private readonly events: EventStore,
    private readonly publish: Publish,
  ) {}

  append(sessionId: string, event: SessionEvent): void {
    const at = Date.now();
    const seq = this.events.nextSeq(sessionId);
    const opensCall = event.type === 'command';
    const title = this.sessions.require(sessionId).title || (opensCall ? titleFrom(event.command) : '');
    const write = (): void => {
      this.events.insert(sessionId, seq, at, event);
      if (opensCall) this.events.openCall(sessionId, event.callId, seq);
      if (event.type === 'command-result') this.events.closeCall(sessionId, event.callId);
    };
    if (event.type === 'command-result') this.live.delete(event.callId);
    const session = this.sessions.update(sessionId, { updatedAt: at, title }, write, { flush: false });
    this.publish('sessions.logged', { sessionId, event: { ...event, seq, at } });
    this.publish('sessions.changed', { changed: [session], deleted: [] });
  }

  showOutput(sessionId: string, callId: string, text: string, replace: boolean): void {
    const earlier = replace ? '' : (this.live.get(callId)?.text ?? '');
    this.live.set(callId, { sessionId, text: earlier + text });
    this.publish('sessions.output', { sessionId, callId, text, replace });
  }

  page(sessionId: string, before: number | undefined, limit: number): LogPage {
    const live = [...this.live].filter(([, output]) => output.sessionId === sessionId);
    return {
      events: this.events.page(this.sessions.require(sessionId).id, before ?? Number.MAX_SAFE_INTEGER, limit),
      live: Object.fromEntries(live.map(([callId, { text }]) => [callId, text])),
    };
  }

  /** Gives each call that a crash cut short its one result. */
  recover(): void {
    for (const { sessionId, event } of this.events.openCalls()) {
      if (event.type === 'command')
        this.append(sessionId, { type: 'command-result', callId: event.callId, ...INTERRUPTED });
    }
  }
}
