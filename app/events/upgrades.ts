// The stored form of an event: JSON with a `version`. Stored events never change, so old ones are upgraded on each read.
import { type CallSummary, type SessionEvent, sessionEvent } from './events.ts';

/** An event of an earlier version, which today's schema does not describe. */
type OldEvent = Readonly<Record<string, unknown>>;

/** The tools that existed at version 1, each with its kind and the input field that held its title. Never extend this. */
const VERSION_1_TOOLS = new Map<unknown, readonly [CallSummary['kind'], string]>([
  ['shell', ['execute', 'command']],
  ['read_file', ['read', 'path']],
  ['write_file', ['write', 'path']],
  ['edit_file', ['edit', 'path']],
  ['glob', ['list', 'pattern']],
  ['grep', ['search', 'pattern']],
  ['request_access', ['request', '']],
]);

function summaryOfVersion1Call({ name, input }: OldEvent): CallSummary {
  const [kind = 'other', titleField = ''] = VERSION_1_TOOLS.get(name) ?? [];
  const { [titleField]: title, [kind === 'execute' ? 'directory' : 'path']: path }: OldEvent = Object(input);
  if (kind === 'request') return { kind, title: '', paths: [] };
  if (kind === 'other' || typeof title !== 'string') return { kind: 'other', title: '', paths: [] };
  return { kind, title, paths: typeof path === 'string' && path !== '' ? [path] : [] };
}

/** A mask names its text by field, but not its event's type. So where only some types have moved, it gets both fields. */
function movedMaskFields(field: string): string[] {
  return field === 'text' || field === 'output' ? [field, 'content.0.text'] : [field.replace(/^parts\./, 'content.')];
}

/** Version 2 has content blocks, and gives each tool call a kind, a title and paths. The schema drops the old fields. */
function toVersion2(event: OldEvent): OldEvent {
  switch (event.type) {
    case 'user':
      return { ...event, content: [{ type: 'text', text: event.text }] };
    case 'assistant':
      return { ...event, content: event.parts };
    case 'tool-call':
      return { ...event, ...summaryOfVersion1Call(event) };
    case 'tool-result': {
      const text = event.output === '' ? [] : [{ type: 'text', text: event.output }];
      return { ...event, content: event.change ? [...text, { type: 'diff', ...event.change }] : text };
    }
    case 'notice': {
      if (event.about !== 'secrets-masked') return event;
      const spans = event.spans as { field: string }[];
      return {
        ...event,
        spans: spans.flatMap((span) => movedMaskFields(span.field).map((field) => ({ ...span, field }))),
      };
    }
    default:
      return event;
  }
}

/** Entry n takes an event from version n + 1 to n + 2. Add a store migration with each, so that older builds refuse the store. */
const UPGRADES: readonly ((event: OldEvent) => OldEvent)[] = [toVersion2];
const CURRENT_VERSION = UPGRADES.length + 1;

/** The JSON to store for an event. Throws if the event fails its schema, since it could not be read back. */
export function serializeEvent(event: SessionEvent): string {
  return JSON.stringify({ ...sessionEvent.parse(event), version: CURRENT_VERSION });
}

/** A stored event of any version, in today's form. A damaged one becomes an `event-unreadable` notice. */
export function parseStoredEvent(json: string): SessionEvent {
  try {
    const { version = 1, ...stored } = JSON.parse(json);
    return sessionEvent.parse(UPGRADES.slice(version - 1).reduce((event, upgrade) => upgrade(event), stored));
  } catch {
    return { type: 'notice', about: 'event-unreadable' };
  }
}
