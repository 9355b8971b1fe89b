import { create } from 'zustand';

export const usePaletteShown = create<boolean>(() => false);

export function showPalette(): void {
  usePaletteShown.setState(true);
}
