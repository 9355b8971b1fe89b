import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Session } from '../../app/session.ts';
import type { Workspace } from '../../app/workspace.ts';
import { keptAs } from './kept.ts';
import { resolveSelection, type Selection } from './resolve-selection.ts';
import { loadSessions, loadTops } from './sessions.ts';
import { type Model, useModel, workspaceOf } from './store.ts';

export const useSelection = create<Selection>()(
  persist((): Selection => ({ workspaceId: null, sessionId: null }), keptAs('selection')),
);

function resolve(wanted: Selection): void {
  const { workspaces, sessions } = useModel.getState();
  const next = resolveSelection(wanted, workspaces, sessions);
  const now = useSelection.getState();
  if (next.workspaceId !== now.workspaceId || next.sessionId !== now.sessionId) useSelection.setState(next);
}

let awaited: Selection | undefined;

/** At once if the window has met the place, and otherwise as soon as main has answered. */
export async function select({ workspaceId = null, sessionId = null }: Partial<Selection>): Promise<void> {
  const wanted = { workspaceId, sessionId };
  const { sessions } = useModel.getState();
  awaited = wanted;
  if (sessionId === null ? !sessions.extents.has(workspaceId) : !sessions.byId.has(sessionId)) {
    await Promise.all([loadSessions(sessionId === null ? [] : [sessionId]), loadTops([workspaceId])]);
  }
  if (awaited === wanted) resolve(wanted);
}

/** Resolves when the place that was left at the last quit is selected again. */
export async function restoreSelection(): Promise<void> {
  await select(useSelection.getState());
  useModel.subscribe((model, before) => {
    const selection = useSelection.getState();
    const justArchived = place(model, selection).session?.archived && !place(before, selection).session?.archived;
    resolve(justArchived ? { ...selection, sessionId: null } : selection);
  });
}

/** What the window shows. A workspace may have no session yet, and an unassigned session has no workspace. */
export interface Place {
  readonly workspace: Workspace | undefined;
  readonly session: Session | undefined;
}

function place(model: Model, { workspaceId, sessionId }: Selection): Place {
  return {
    workspace: workspaceOf(model, workspaceId),
    session: sessionId === null ? undefined : model.sessions.byId.get(sessionId),
  };
}

export function currentPlace(): Place {
  return place(useModel.getState(), useSelection.getState());
}

export function usePlace(): Place {
  const selection = useSelection();
  return {
    workspace: useModel((model) => place(model, selection).workspace),
    session: useModel((model) => place(model, selection).session),
  };
}
