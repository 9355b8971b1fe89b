import { arrayMove } from '@dnd-kit/sortable';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { banyan } from '../bridge.ts';
import { keptAs } from '../model/kept.ts';
import { useModel } from '../model/store.ts';
import { requestFocus } from '../ui/focus.ts';
import { showProblem } from '../ui/Toasts.tsx';

interface Folds {
  /** Workspace ids, and null for Unassigned. */
  readonly folded: readonly (string | null)[];
}

const useFolds = create<Folds>()(persist((): Folds => ({ folded: [] }), keptAs('folds')));

export const useSidebarHidden = create<{ readonly isHidden: boolean }>()(
  persist((): { readonly isHidden: boolean } => ({ isHidden: false }), keptAs('sidebar')),
);

export function toggleSidebar(): void {
  useSidebarHidden.setState(({ isHidden }) => ({ isHidden: !isHidden }));
}

export function focusSidebar(): void {
  useSidebarHidden.setState({ isHidden: false });
  requestFocus('sidebar');
}

export function useFolded(id: string | null): boolean {
  return useFolds(({ folded }) => folded.includes(id));
}

export function isFolded(id: string): boolean {
  return useFolds.getState().folded.includes(id);
}

export function setFolded(id: string | null, fold: boolean): void {
  const others = useFolds.getState().folded.filter((other) => other !== id);
  useFolds.setState({ folded: fold ? [...others, id] : others });
}

export function positionOf(id: string): number {
  return useModel.getState().workspaces.findIndex((workspace) => workspace.id === id);
}

export async function moveWorkspace(id: string, to: number): Promise<void> {
  const before = useModel.getState().workspaces;
  if (to < 0 || to >= before.length) return;
  // Shown ahead of main's answer, or a dropped row would spring back for a frame.
  const workspaces = arrayMove([...before], positionOf(id), to);
  useModel.setState({ workspaces });
  const result = await banyan.workspaces.reorder({ ids: workspaces.map((workspace) => workspace.id) });
  if (result.ok) return;
  showProblem(result.message);
  if (useModel.getState().workspaces === workspaces) useModel.setState({ workspaces: before });
}
