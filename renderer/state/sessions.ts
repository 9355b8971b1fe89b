// Loads sessions from main into the cache: those that change, and those that a view is about to show.
import { FIRST_PAGE_SIZE, type Mode, type Session, type SessionChanges } from '../../app/session.ts';
import { banyan, t } from '../bridge.ts';
import { toastOnFailure } from '../ui/Toasts.tsx';
import { useAppState } from './app-state.ts';
import { createBatch } from './batch.ts';
import { applyChanges, hasFirstSessions } from './session-index.ts';

const changes = createBatch<SessionChanges>((batch) =>
  useAppState.setState(({ sessions }) => ({ sessions: applyChanges(sessions, batch) })),
);

/** Applies a response after any batched events, which main sent earlier. */
function applyResponse(response: Partial<SessionChanges>): void {
  changes.add({ changed: [], deleted: [], ...response });
  changes.flush();
}

const isCached = (id: string): boolean => useAppState.getState().sessions.byId.has(id);

/** Adds sessions that a bridge call has just returned to the cache, so that they can be selected. */
export function cacheSessions(sessions: readonly Session[]): void {
  const changed = sessions.filter(({ id }) => !isCached(id));
  if (changed.length > 0) applyResponse({ changed });
}

export async function loadSessions(ids: readonly string[]): Promise<void> {
  const missing = [...new Set(ids)].filter((id) => !isCached(id));
  if (missing.length > 0) cacheSessions((await toastOnFailure(banyan.sessions.find({ ids: missing }))) ?? []);
}

/** Loads the first `limit` sessions of each list, unless they are cached. Resolves to false if loading fails. */
export async function loadFirstSessions(
  lists: readonly (string | null)[],
  limit: number = FIRST_PAGE_SIZE,
): Promise<boolean> {
  const workspaceIds = lists.filter((id) => !hasFirstSessions(useAppState.getState().sessions, id, limit));
  if (workspaceIds.length === 0) return true;
  const tops = await toastOnFailure(banyan.sessions.tops({ workspaceIds, limit }));
  if (tops) applyResponse({ tops });
  return tops !== undefined;
}

export function mirrorSessions(): void {
  banyan.on('sessions.changed', changes.add);
  // Sessions with running work are always loaded, because their workspace's icon and the Running list need them.
  useAppState.subscribe(({ running, activity }, before) => {
    if (running === before.running && activity === before.activity) return;
    void loadSessions([...running.map(({ sessionId }) => sessionId), ...Object.keys(activity)]);
  });
}

export function sessionTitle(session: Session): string {
  return session.title || t('session.untitled');
}

/** Returns the mode that applies to a session. Without a session, it returns the mode that a new session gets. */
export function effectiveMode(session: Session | undefined): Mode {
  if (!session) return 'workspace-write';
  return session.workspaceId === null ? 'read-only' : session.mode;
}
