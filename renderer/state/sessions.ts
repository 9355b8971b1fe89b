// Brings sessions from main into the index: those that change, and those that something is about to show.
import { FIRST_LISTED, type Mode, type Session, type SessionChanges } from '../../app/session.ts';
import { banyan, t } from '../bridge.ts';
import { toastOnFailure } from '../ui/Toasts.tsx';
import { useAppState } from './app-state.ts';
import { createBatch } from './batch.ts';
import { applyChanges, hasFirstSessions } from './session-index.ts';

const changes = createBatch<SessionChanges>((batch) =>
  useAppState.setState(({ sessions }) => ({ sessions: applyChanges(sessions, batch) })),
);

/** Behind the events that main sent ahead of its answer. */
function applyResponse(response: Partial<SessionChanges>): void {
  changes.add({ changed: [], deleted: [], ...response });
  changes.flush();
}

const isCached = (id: string): boolean => useAppState.getState().sessions.byId.has(id);

/** Takes sessions that main has just answered with, so that they can be selected. */
export function cacheSessions(sessions: readonly Session[]): void {
  const changed = sessions.filter(({ id }) => !isCached(id));
  if (changed.length > 0) applyResponse({ changed });
}

export async function loadSessions(ids: readonly string[]): Promise<void> {
  const missing = [...new Set(ids)].filter((id) => !isCached(id));
  if (missing.length > 0) cacheSessions((await toastOnFailure(banyan.sessions.find({ ids: missing }))) ?? []);
}

/** Resolves to whether the first `limit` of each list are there now. */
export async function loadFirstSessions(
  lists: readonly (string | null)[],
  limit: number = FIRST_LISTED,
): Promise<boolean> {
  const workspaceIds = lists.filter((id) => !hasFirstSessions(useAppState.getState().sessions, id, limit));
  if (workspaceIds.length === 0) return true;
  const tops = await toastOnFailure(banyan.sessions.tops({ workspaceIds, limit }));
  if (tops) applyResponse({ tops });
  return tops !== undefined;
}

export function mirrorSessions(): void {
  banyan.on('sessions.changed', changes.add);
  // Whatever is at work is marked on its workspace and named under Running, however far down its list it is.
  useAppState.subscribe(({ running, activity }, before) => {
    if (running === before.running && activity === before.activity) return;
    void loadSessions([...running.map(({ sessionId }) => sessionId), ...Object.keys(activity)]);
  });
}

export function sessionTitle(session: Session): string {
  return session.title || t('session.untitled');
}

/** The mode in force. A workspace without a session shows the one that its first will have. */
export function effectiveMode(session: Session | undefined): Mode {
  if (!session) return 'workspace-write';
  return session.workspaceId === null ? 'read-only' : session.mode;
}
