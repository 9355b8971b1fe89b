import type { Session } from '../../app/session.ts';

export interface SessionIndex {
  readonly byId: ReadonlyMap<string, Session>;
  /** By workspace id, with null for Unassigned. Pinned sessions come first, then the most recently used. */
  readonly byWorkspace: ReadonlyMap<string | null, readonly Session[]>;
}

export interface SessionChange {
  readonly changed: readonly Session[];
  readonly deleted: readonly string[];
}

export const EMPTY_INDEX: SessionIndex = { byId: new Map(), byWorkspace: new Map() };
const NONE: readonly Session[] = [];

export function sessionsOf(index: SessionIndex, workspaceId: string | null): readonly Session[] {
  return index.byWorkspace.get(workspaceId) ?? NONE;
}

function inListOrder(a: Session, b: Session): number {
  return Number(b.pinned) - Number(a.pinned) || b.updatedAt - a.updatedAt || a.id.localeCompare(b.id);
}

/** Lists that no change touches keep their identity, so their part of the sidebar is not redrawn. */
export function applyChanges(index: SessionIndex, changes: readonly SessionChange[]): SessionIndex {
  const byId = new Map(index.byId);
  const ids = new Set<string>();
  for (const { changed, deleted } of changes) {
    for (const session of changed) {
      byId.set(session.id, session);
      ids.add(session.id);
    }
    for (const id of deleted) {
      byId.delete(id);
      ids.add(id);
    }
  }
  const touchedIn = (sessions: ReadonlyMap<string, Session>): Map<string | null, Session[]> =>
    Map.groupBy(
      [...ids].flatMap((id) => sessions.get(id) ?? []),
      (session) => session.workspaceId,
    );
  const arrived = touchedIn(byId);
  const byWorkspace = new Map(index.byWorkspace);
  for (const owner of new Set([...touchedIn(index.byId).keys(), ...arrived.keys()])) {
    const kept = sessionsOf(index, owner).filter(({ id }) => !ids.has(id));
    byWorkspace.set(owner, kept.concat(arrived.get(owner) ?? []).sort(inListOrder));
  }
  return { byId, byWorkspace };
}
