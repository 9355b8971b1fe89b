import type { ReplyBlock } from '../../../app/events/blocks.ts';
import type { LoggedEvent } from '../../../app/events/events.ts';

/** Output so far, by call id. */
export type Live = Readonly<Record<string, string>>;

const isResponse = (callId: string): boolean => /:(text|reasoning)$/.test(callId);

/** Found by its ending: in a long turn, the event that names the turn's call id is on a page that is not loaded. */
export function streamed(live: Live, part: ReplyBlock['type']): string {
  return Object.entries(live).find(([callId]) => callId.endsWith(`:${part}`))?.[1] ?? '';
}

/** Without the output that this event takes the place of. */
export function settle(live: Live, event: LoggedEvent): Live {
  const endsResponse = event.type === 'assistant' || event.type === 'turn-end';
  const endedCall = event.type === 'command-result' || event.type === 'tool-result' ? event.callId : undefined;
  return Object.fromEntries(
    Object.entries(live).filter(([callId]) => callId !== endedCall && !(endsResponse && isResponse(callId))),
  );
}
