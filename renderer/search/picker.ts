import { create } from 'zustand';
import { currentPlace } from '../model/selection.ts';

/** The workspace whose files the picker shows, while it is open. */
export const usePicker = create<string | null>(() => null);

export function showFilePicker(): void {
  usePicker.setState(currentPlace().workspace?.id ?? null, true);
}

export function closeFilePicker(): void {
  usePicker.setState(null, true);
}
