// The window's cache of sessions. Sessions load lazily, one page for each visible workspace.
import { inListOrder, type Session, type SessionChanges, type SessionTotals } from '../../app/session.ts';

/** The totals of one workspace's session list, and how much of the list is cached. */
export interface ListCounts extends SessionTotals {
  /** How many sessions from the start of the list are all cached. After them, some may be missing. */
  readonly cachedCount: number;
}

export interface SessionIndex {
  readonly byId: ReadonlyMap<string, Session>;
  /** The cached sessions in list order, by workspace id. The key for Unassigned is null. */
  readonly byWorkspace: ReadonlyMap<string | null, readonly Session[]>;
  /** The totals of each list whose first page has loaded, by workspace id. */
  readonly listCounts: ReadonlyMap<string | null, ListCounts>;
}

export const EMPTY_INDEX: SessionIndex = { byId: new Map(), byWorkspace: new Map(), listCounts: new Map() };
const NONE: readonly Session[] = [];

export function sessionsOf(index: SessionIndex, workspaceId: string | null): readonly Session[] {
  return index.byWorkspace.get(workspaceId) ?? NONE;
}

/** Whether the first `count` sessions of a list are cached, or all of them if the list is shorter. */
export function hasFirstSessions(index: SessionIndex, workspaceId: string | null, count: number): boolean {
  const counts = index.listCounts.get(workspaceId);
  return counts !== undefined && counts.cachedCount >= Math.min(count, counts.active + counts.archived);
}

/**
 * Returns the index with the changes applied. Unchanged lists keep their identity, so React does not render them again.
 */
export function applyChanges(index: SessionIndex, changes: readonly SessionChanges[]): SessionIndex {
  const byId = new Map(index.byId);
  const listCounts = new Map(index.listCounts);
  const ids = new Set<string>();
  function put(session: Session): void {
    byId.set(session.id, session);
    ids.add(session.id);
  }
  for (const { changed, deleted, tops = [] } of changes) {
    changed.forEach(put);
    for (const id of deleted) {
      byId.delete(id);
      ids.add(id);
    }
    for (const { workspaceId, sessions, ...totals } of tops) {
      for (const session of sessions) if (!byId.has(session.id)) put(session);
      listCounts.set(workspaceId, { ...totals, cachedCount: sessions.length });
    }
  }
  const touchedIn = (sessions: ReadonlyMap<string, Session>): Map<string | null, Session[]> =>
    Map.groupBy(
      [...ids].flatMap((id) => sessions.get(id) ?? []),
      (session) => session.workspaceId,
    );
  const arrived = touchedIn(byId);
  const byWorkspace = new Map(index.byWorkspace);
  for (const workspaceId of new Set([...touchedIn(index.byId).keys(), ...arrived.keys()])) {
    const untouched = sessionsOf(index, workspaceId).filter(({ id }) => !ids.has(id));
    byWorkspace.set(workspaceId, untouched.concat(arrived.get(workspaceId) ?? []).sort(inListOrder));
  }
  return { byId, byWorkspace, listCounts };
}
