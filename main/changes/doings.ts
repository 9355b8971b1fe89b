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

/** By call id, when the user allowed its unconfined command. Nothing of the turn's runs while they decide. */
function allowedCommandsIn(events: readonly LoggedEvent[]): Map<string, number> {
  const asked = new Set<string>();
  const allowedAt = new Map<string, number>();
  for (const event of events) {
    if (event.type === 'approval' && event.request.kind === 'command') asked.add(event.callId);
    if (event.type === 'approval-answer' && event.isAllowed && asked.has(event.callId))
      allowedAt.set(event.callId, event.at);
  }
  return allowedAt;
}

/** Leaves out the calls that had ended before `since`. */
export function doingsOf(log: SessionLog, sessionId: string, turnId: string, since = 0): Doings {
  const events = eventsOf(log, sessionId, turnId);
  const results = new Map(events.flatMap((event) => (event.type === 'tool-result' ? [[event.callId, event]] : [])));
  const allowedAt = allowedCommandsIn(events);
  const written: Record<string, string> = {};
  const spans: [number, number][] = [];
  let ranCommand = false;
  let lastResultAt = 0;
  for (const call of events.filter((event) => event.type === 'tool-call')) {
    const result = results.get(call.callId);
    // The calls of one response are logged together, and run one after another.
    const startedAt = Math.max(call.at, lastResultAt, allowedAt.get(call.callId) ?? 0);
    lastResultAt = result?.at ?? lastResultAt;
    const endedAt = result && !result.background ? result.at : Number.POSITIVE_INFINITY;
    // A file tool that was cut short has not said what it wrote, any more than a command does.
    const isCommand =
      call.name === 'shell' ||
      allowedAt.has(call.callId) ||
      (WRITING_TOOLS.includes(call.name) && !['done', 'failed'].includes(result?.outcome ?? ''));
    if (endedAt < since) continue;
    if (result?.change && result.file) written[result.file.path] = result.file.hash;
    if (isCommand || result?.change) spans.push([startedAt, endedAt]);
    ranCommand ||= isCommand;
  }
  return { turnId, startedAt: events[0]?.at ?? Date.now(), ranCommand, written, spans };
}
