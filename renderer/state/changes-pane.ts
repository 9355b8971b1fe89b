// The little that the rest of the window needs. The pane itself loads when it is first opened.
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Direction } from '../../app/undo.ts';
import { persistedAs } from './persisted.ts';

interface Layout {
  readonly isOpen: boolean;
  readonly width: number;
}

export const usePaneLayout = create<Layout>()(
  persist((): Layout => ({ isOpen: false, width: 420 }), persistedAs('changes')),
);

export interface Reversal {
  readonly sessionId: string;
  readonly turnId: string;
  readonly direction: Direction;
}

interface View {
  /** By session id, the turn that the pane shows in place of the uncommitted changes. */
  readonly turnIds: Readonly<Record<string, string | undefined>>;
  /** The pane has the sidebar's room too, and all that the conversation can spare. */
  readonly isWide: boolean;
  /** The undo or redo whose preview is open. */
  readonly reversal?: Reversal;
  readonly isStorageShown?: boolean;
}

export const useChangesView = create<View>(() => ({ turnIds: {}, isWide: false }));

export function togglePane(): void {
  usePaneLayout.setState(({ isOpen }) => ({ isOpen: !isOpen }));
}

export function isPaneWide(): boolean {
  return usePaneLayout.getState().isOpen && useChangesView.getState().isWide;
}

export function setWide(isWide: boolean): void {
  useChangesView.setState({ isWide });
}

/** Without `turnId`, the uncommitted changes. */
export function review(sessionId: string, turnId?: string): void {
  useChangesView.setState(({ turnIds }) => ({ turnIds: { ...turnIds, [sessionId]: turnId } }));
  usePaneLayout.setState({ isOpen: true });
}

export function proposeReversal(sessionId: string, turnId: string, direction: Direction): void {
  useChangesView.setState({ reversal: { sessionId, turnId, direction } });
}

export function showStorage(isStorageShown: boolean): void {
  useChangesView.setState({ isStorageShown });
}
