import type { LoggedEvent } from '../../../app/events/events.ts';

export type EventOf<Type extends LoggedEvent['type']> = Extract<LoggedEvent, { type: Type }>;

type Alone = 'notice' | 'user' | 'assistant' | 'context' | 'compaction';

/** What the transcript draws. A call and its result are one row, at the place of the call. */
export type Row =
  | { [Kind in Alone]: { readonly kind: Kind; readonly event: EventOf<Kind> } }[Alone]
  | { readonly kind: 'command'; readonly event: EventOf<'command'>; readonly result?: EventOf<'command-result'> }
  | {
      readonly kind: 'tool';
      readonly event: EventOf<'tool-call'>;
      readonly result?: EventOf<'tool-result'>;
      readonly isWaiting: boolean;
    }
  /** It stands in for its call, and at its own place, so that a question is never on a page that is not loaded. */
  | {
      readonly kind: 'approval';
      readonly event: EventOf<'approval'>;
      readonly answer?: EventOf<'approval-answer'>;
      readonly result?: EventOf<'tool-result'>;
    }
  /** Only the latest turn can be taken up again. */
  | { readonly kind: 'turn-end'; readonly event: EventOf<'turn-end'>; readonly isLatest: boolean };

type CallEvent = Extract<LoggedEvent, { callId: string }>;

function byCall<Type extends CallEvent['type']>(
  events: readonly LoggedEvent[],
  type: Type,
): ReadonlyMap<string, EventOf<Type>> {
  const matching = events.filter((event): event is CallEvent => event.type === type);
  return new Map(matching.map((event) => [event.callId, event as EventOf<Type>]));
}

/** The last start or end of a turn. */
export function lastTurnEvent(events: readonly LoggedEvent[]): EventOf<'turn' | 'turn-end'> | undefined {
  return events.findLast((event) => event.type === 'turn' || event.type === 'turn-end');
}

/** A result whose call is on an earlier page appears when that page does. */
export function rowsOf(events: readonly LoggedEvent[]): Row[] {
  const commandResults = byCall(events, 'command-result');
  const toolResults = byCall(events, 'tool-result');
  const approvals = byCall(events, 'approval');
  const answers = byCall(events, 'approval-answer');
  const latest = lastTurnEvent(events);
  // The calls of one reply are logged together, but run one after another.
  const current = events.find((event) => event.type === 'tool-call' && !toolResults.has(event.callId));

  function rowOf(event: LoggedEvent): Row | undefined {
    switch (event.type) {
      case 'command':
        return { kind: 'command', event, result: commandResults.get(event.callId) };
      case 'tool-call': {
        if (approvals.has(event.callId)) return undefined;
        const result = toolResults.get(event.callId);
        return { kind: 'tool', event, result, isWaiting: !result && event !== current };
      }
      case 'approval':
        return { kind: 'approval', event, answer: answers.get(event.callId), result: toolResults.get(event.callId) };
      case 'turn-end':
        return event.outcome === 'done' ? undefined : { kind: 'turn-end', event, isLatest: event === latest };
      case 'notice':
        return { kind: 'notice', event };
      case 'user':
        return { kind: 'user', event };
      case 'assistant':
        return { kind: 'assistant', event };
      case 'context':
        return { kind: 'context', event };
      case 'compaction':
        return { kind: 'compaction', event };
      case 'turn':
      case 'command-result':
      case 'tool-result':
      case 'approval-answer':
        return undefined;
    }
  }
  return events.flatMap((event) => rowOf(event) ?? []);
}

/** Pages and live events overlap. An event that is known already keeps its identity, so its row is not redrawn. */
export function mergeEvents(known: readonly LoggedEvent[], arrived: readonly LoggedEvent[]): readonly LoggedEvent[] {
  if (arrived.length === 0) return known;
  const bySeq = new Map([...arrived, ...known].map((event) => [event.seq, event]));
  return [...bySeq.values()].sort((a, b) => a.seq - b.seq);
}

/** The events between these two `seq` are not loaded. */
export interface Gap {
  readonly after: number;
  readonly before: number;
}

export function gapBefore(events: readonly LoggedEvent[], index: number): Gap | undefined {
  const after = events[index - 1]?.seq ?? 0;
  const before = events[index]?.seq ?? 0;
  return before > after + 1 ? { after, before } : undefined;
}

/** Those after the last gap. Without one, the same array. */
export function lastStretch(events: readonly LoggedEvent[]): readonly LoggedEvent[] {
  const start = events.findLastIndex((_, index) => gapBefore(events, index));
  return start > 0 ? events.slice(start) : events;
}
