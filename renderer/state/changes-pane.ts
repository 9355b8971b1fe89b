// The little that the rest of the window needs. The pane itself loads when it is first opened.
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { persistedAs } from './persisted.ts';

interface PaneLayout {
  readonly isOpen: boolean;
  readonly width: number;
}

export const usePaneLayout = create<PaneLayout>()(
  persist((): PaneLayout => ({ isOpen: false, width: 420 }), persistedAs('changes')),
);

interface PaneView {
  /** By session id, the turn that the pane shows in place of the uncommitted changes. */
  readonly turnIds: Readonly<Record<string, string | undefined>>;
  /** The pane has the sidebar's room too, and all that the conversation can spare. */
  readonly isWide: boolean;
}

export const usePaneView = create<PaneView>(() => ({ turnIds: {}, isWide: false }));

export function toggleChangesPane(): void {
  usePaneLayout.setState(({ isOpen }) => ({ isOpen: !isOpen }));
}

export function isPaneWide(): boolean {
  return usePaneLayout.getState().isOpen && usePaneView.getState().isWide;
}

export function setPaneWide(isWide: boolean): void {
  usePaneView.setState({ isWide });
}

/** Without `turnId`, the uncommitted changes. */
export function showChanges(sessionId: string, turnId?: string): void {
  usePaneView.setState(({ turnIds }) => ({ turnIds: { ...turnIds, [sessionId]: turnId } }));
  usePaneLayout.setState({ isOpen: true });
}
