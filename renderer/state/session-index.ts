// The sessions that the window has met. Main has the rest, and is asked for them as they come into view.
import { inListOrder, type Session, type SessionChanges, type SessionTotals } from '../../app/session.ts';

export interface ListExtent extends SessionTotals {
  /** This many from the top are all in the index. Below them, there may be gaps. */
  readonly known: number;
}

export interface SessionIndex {
  readonly byId: ReadonlyMap<string, Session>;
  /** By workspace id, with null for Unassigned. In list order. */
  readonly byWorkspace: ReadonlyMap<string | null, readonly Session[]>;
  /** The same keys, for the lists whose top has been read. */
  readonly extents: ReadonlyMap<string | null, ListExtent>;
}

export const EMPTY_INDEX: SessionIndex = { byId: new Map(), byWorkspace: new Map(), extents: new Map() };
const NONE: readonly Session[] = [];

export function sessionsOf(index: SessionIndex, workspaceId: string | null): readonly Session[] {
  return index.byWorkspace.get(workspaceId) ?? NONE;
}

/** Whether the first `count` of a list are there, or all of a shorter one. */
export function hasFirstSessions(index: SessionIndex, workspaceId: string | null, count: number): boolean {
  const extent = index.extents.get(workspaceId);
  return extent !== undefined && extent.known >= Math.min(count, extent.active + extent.archived);
}

/** Lists that no change touches keep their identity, so their part of the sidebar is not redrawn. */
export function applyChanges(index: SessionIndex, changes: readonly SessionChanges[]): SessionIndex {
  const byId = new Map(index.byId);
  const extents = new Map(index.extents);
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
      extents.set(workspaceId, { ...totals, known: sessions.length });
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
  return { byId, byWorkspace, extents };
}
