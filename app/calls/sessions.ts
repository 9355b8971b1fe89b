import { z } from 'zod';
import type { LoggedEvent, LogPage } from '../events/events.ts';
import type { CommandResult } from '../events/results.ts';
import type { SessionAccess } from '../sandbox.ts';
import { MAX_QUERY_LENGTH } from '../search.ts';
import { type ListTop, MAX_INPUT_LENGTH, MODES, type Session, type SessionChanges } from '../session.ts';
import { id, name, path, stopRunning, takes } from './declare.ts';

export const sessionCalls = {
  'sessions.create': takes({ workspaceId: id, cwd: path.optional() }).gives<Session>(),
  'sessions.list': takes({ workspaceId: id.nullable() }).gives<Session[]>(),
  'sessions.tops': takes({ workspaceIds: z.array(id.nullable()), limit: z.int().min(1) }).gives<ListTop[]>(),
  /** Those of them that exist. */
  'sessions.find': takes({ ids: z.array(id) }).gives<Session[]>(),
  /** The most recently used ones whose title has each word of the query. With none, those that are not archived. */
  'sessions.titled': takes({ query: z.string().max(MAX_QUERY_LENGTH), limit: z.int().min(1) }).gives<Session[]>(),
  'sessions.update': takes({
    id,
    title: name.optional(),
    pinned: z.boolean().optional(),
    archived: z.boolean().optional(),
  }).gives(),
  'sessions.delete': takes({ id, stopRunning }).gives(),
  'sessions.reattach': takes({ id, workspaceId: id, stopRunning }).gives(),
  'sessions.setMode': takes({ id, mode: z.enum(MODES), stopRunning }).gives(),
  'sessions.access': takes({ id }).gives<SessionAccess>(),
  /** The newest events, or those before `before`. */
  'sessions.log': takes({
    id,
    before: z.int().optional(),
    limit: z.int().min(1).max(1000).default(100),
  }).gives<LogPage>(),
  /** Starts the tool host early, so that the first command does not wait for it. */
  'sessions.warm': takes({ id }).gives(),
  /** The composer's `!command`. A command that fails is still `ok`; a sandbox that fails is not. */
  'sessions.run': takes({ id, command: z.string().min(1).max(MAX_INPUT_LENGTH) }).gives<CommandResult>(),
} as const;

export interface SessionEvents {
  'sessions.changed': SessionChanges;
  'sessions.logged': { readonly sessionId: string; readonly event: LoggedEvent };
  /** More output of a running call. With `replace`, `text` is all there is to show. */
  'sessions.output': {
    readonly sessionId: string;
    readonly callId: string;
    readonly text: string;
    readonly replace: boolean;
  };
}
