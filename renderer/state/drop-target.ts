import { create } from 'zustand';

/** Where dragged folders would go: into the open editor, into the message, into a terminal, into a workspace, or into a new one. */
export type DropTarget = 'editor' | 'composer' | 'terminal' | 'window' | `workspace:${string}`;

export const useDropTarget = create<{ readonly target?: DropTarget }>(() => ({}));

export function useIsDropTarget(target: DropTarget): boolean {
  return useDropTarget((state) => state.target === target);
}
