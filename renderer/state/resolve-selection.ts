import type { Workspace } from '../../app/workspace.ts';
import { type SessionIndex, sessionsOf } from './session-index.ts';

export interface Selection {
  /** Null for an unassigned session, and on first run. */
  readonly workspaceId: string | null;
  /** Null while the workspace has no session. */
  readonly sessionId: string | null;
}

/**
 * Returns `wanted` if it still exists. Otherwise it falls back to the workspace's first session, or to the first
 * workspace.
 */
export function resolveSelection(
  wanted: Selection,
  workspaces: readonly Pick<Workspace, 'id'>[],
  sessions: SessionIndex,
): Selection {
  const session = wanted.sessionId === null ? undefined : sessions.byId.get(wanted.sessionId);
  if (session) return { workspaceId: session.workspaceId, sessionId: session.id };
  const workspaceId = (workspaces.find(({ id }) => id === wanted.workspaceId) ?? workspaces[0])?.id ?? null;
  const first = sessions.listCounts.has(workspaceId) ? sessionsOf(sessions, workspaceId)[0] : undefined;
  return { workspaceId, sessionId: first && !first.archived ? first.id : null };
}
