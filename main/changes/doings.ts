import type { LoggedEvent } from '../../app/session.ts';

/** What a turn's tools did in some stretch of its time. */
export interface Doings {
  readonly turnId: string;
  readonly ranCommand: boolean;
  /** By path, the hash of what a file tool wrote. */
  readonly written: Readonly<Record<string, string>>;
}

const COMMAND_TOOLS = ['shell', 'request_access'];

export function doingsOf(turnId: string, events: readonly LoggedEvent[], since: number): Doings {
  const commands = new Set<string>();
  const written: Record<string, string> = {};
  for (const event of events) {
    if (event.type === 'tool-call' && COMMAND_TOOLS.includes(event.name)) commands.add(event.callId);
    if (event.type !== 'tool-result') continue;
    if (event.at < since) commands.delete(event.callId);
    else if (event.change && event.file) written[event.file.path] = event.file.hash;
  }
  return { turnId, ranCommand: commands.size > 0, written };
}

/** Of a turn that has ended. Where `events` do not reach back to its start, it may have done anything. */
export function wholeTurn(turnId: string, events: readonly LoggedEvent[]): { doings: Doings; startedAt?: number } {
  const indexOf = (type: 'turn' | 'turn-end'): number =>
    events.findIndex((event) => event.type === type && event.callId === turnId);
  const start = indexOf('turn');
  const doings = doingsOf(turnId, events.slice(start + 1, indexOf('turn-end') + 1), 0);
  return start < 0 ? { doings: { ...doings, ranCommand: true } } : { doings, startedAt: events[start]?.at };
}
