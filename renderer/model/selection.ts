import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Session } from '../../app/session.ts';
import type { Workspace } from '../../app/workspace.ts';
import { keptAs } from './kept.ts';
import { resolveSelection, type Selection } from './resolve-selection.ts';
import { type Model, useModel, workspaceOf } from './store.ts';

export const useSelection = create<Selection>()(
  persist((): Selection => ({ workspaceId: null, sessionId: null }), keptAs('selection')),
);

export function select({ workspaceId = null, sessionId = null }: Partial<Selection>): void {
  const { workspaces, sessions } = useModel.getState();
  const next = resolveSelection({ workspaceId, sessionId }, workspaces, sessions);
  const now = useSelection.getState();
  if (next.workspaceId !== now.workspaceId || next.sessionId !== now.sessionId) useSelection.setState(next);
}

export function keepSelectionValid(): void {
  select(useSelection.getState());
  useModel.subscribe((model, before) => {
    const selection = useSelection.getState();
    const justArchived = place(model, selection).session?.archived && !place(before, selection).session?.archived;
    select(justArchived ? { workspaceId: selection.workspaceId } : selection);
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
