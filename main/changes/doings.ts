// What a turn's tools did, as its session's log tells it.
import type { LoggedEvent } from '../../app/session.ts';
import type { SessionLog } from '../session/log.ts';
import { parseToolUse } from '../tools/definitions.ts';

/** Of some stretch of a turn's time. */
export interface Doings {
  readonly turnId: string;
  readonly startedAt: number;
  readonly ranCommand: boolean;
  /** By path, the hash of what a file tool wrote. */
  readonly written: Readonly<Record<string, string>>;
  /** From each call that may have written until its result or, if it left something running, for good. */
  readonly spans: readonly (readonly [from: number, to: number])[];
}

const COMMAND_TOOLS = ['shell', 'request_access'];
const WRITING_TOOLS = ['write_file', 'edit_file'];
const PAGE = 200;

function eventsOf(log: SessionLog, sessionId: string, turnId: string): LoggedEvent[] {
  const is = (type: 'turn' | 'turn-end') => (event: LoggedEvent) => event.type === type && event.callId === turnId;
  let events: LoggedEvent[] = [];
  for (;;) {
    const page = log.page(sessionId, events[0]?.seq, PAGE).events;
    const [start, end] = [page.findIndex(is('turn')), page.findIndex(is('turn-end'))];
    events = end < 0 ? [...page, ...events] : page.slice(0, end + 1);
    if (start >= 0) return events.slice(start);
    if (page.length === 0) return [];
  }
}

/** The paths that file tools are about to write, as the model gave them. */
export function pathsToBeWritten(log: SessionLog, sessionId: string): string[] {
  const { events } = log.page(sessionId, undefined, PAGE);
  const answered = new Set(events.flatMap((event) => (event.type === 'tool-result' ? [event.callId] : [])));
  return events.flatMap((event) => {
    if (event.type !== 'tool-call' || answered.has(event.callId) || !WRITING_TOOLS.includes(event.name)) return [];
    const use = parseToolUse(event.name, event.input);
    return typeof use !== 'string' && 'path' in use.input && use.input.path ? [use.input.path] : [];
  });
}

/** Leaves out the calls that had ended before `since`. */
export function doingsOf(log: SessionLog, sessionId: string, turnId: string, since = 0): Doings {
  const events = eventsOf(log, sessionId, turnId);
  const results = new Map(events.flatMap((event) => (event.type === 'tool-result' ? [[event.callId, event]] : [])));
  const written: Record<string, string> = {};
  const spans: [number, number][] = [];
  let ranCommand = false;
  for (const call of events.filter((event) => event.type === 'tool-call')) {
    const result = results.get(call.callId);
    const endedAt = result && !result.background ? result.at : Number.POSITIVE_INFINITY;
    // A file tool that was cut short has not said what it wrote, any more than a command does.
    const isCommand =
      COMMAND_TOOLS.includes(call.name) ||
      (WRITING_TOOLS.includes(call.name) && !['done', 'failed'].includes(result?.outcome ?? ''));
    if (endedAt < since) continue;
    if (result?.change && result.file) written[result.file.path] = result.file.hash;
    if (isCommand || result?.change) spans.push([call.at, endedAt]);
    ranCommand ||= isCommand;
  }
  return { turnId, startedAt: events[0]?.at ?? Date.now(), ranCommand, written, spans };
}
