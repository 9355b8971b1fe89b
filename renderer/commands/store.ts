import { create } from 'zustand';

export const useShortcutsShown = create<boolean>(() => false);

export function showShortcuts(): void {
  useShortcutsShown.setState(true);
}
