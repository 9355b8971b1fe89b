import type { LoggedEvent } from '../../app/session.ts';

export type EventOf<Type extends LoggedEvent['type']> = Extract<LoggedEvent, { type: Type }>;

/** What the transcript draws. A call and its result are one row, at the place of the call. */
export type Row =
  | { readonly kind: 'command'; readonly event: EventOf<'command'>; readonly result?: EventOf<'command-result'> }
  | { readonly kind: 'notice'; readonly event: EventOf<'notice'> };

/** A result whose call is on an earlier page appears when that page does. */
export function rowsOf(events: readonly LoggedEvent[]): Row[] {
  const results = new Map(
    events.filter((event) => event.type === 'command-result').map((event) => [event.callId, event]),
  );
  return events.flatMap((event): Row[] => {
    if (event.type === 'command') return [{ kind: 'command', event, result: results.get(event.callId) }];
    return event.type === 'notice' ? [{ kind: 'notice', event }] : [];
  });
}

/** Pages and live events overlap. An event that is known already keeps its identity, so its row is not redrawn. */
export function mergeEvents(known: readonly LoggedEvent[], arrived: readonly LoggedEvent[]): readonly LoggedEvent[] {
  if (arrived.length === 0) return known;
  const bySeq = new Map([...arrived, ...known].map((event) => [event.seq, event]));
  return [...bySeq.values()].sort((a, b) => a.seq - b.seq);
}
