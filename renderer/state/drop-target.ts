import { create } from 'zustand';

/**
 * Where dragged files would go: the open editor, the message, a terminal, a new workspace ('window') or an existing
 * one.
 */
export type DropTarget = 'editor' | 'composer' | 'terminal' | 'window' | `workspace:${string}`;

export const useDropTarget = create<{ readonly target?: DropTarget }>(() => ({}));

export function useIsDropTarget(target: DropTarget): boolean {
  return useDropTarget((state) => state.target === target);
}
