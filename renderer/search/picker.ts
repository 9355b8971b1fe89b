import { create } from 'zustand';
import { currentPlace } from '../model/selection.ts';
import type { FileReference } from './reference.ts';

export interface Opening {
  readonly workspaceId: string;
  /** It is searched for at once, and previewed if it is there. */
  readonly reference?: FileReference;
}

/** Null while the picker is closed. */
export const usePicker = create<Opening | null>(() => null);

export function showFilePicker(reference?: FileReference): void {
  const { workspace } = currentPlace();
  if (workspace) usePicker.setState({ workspaceId: workspace.id, reference }, true);
}

export function closeFilePicker(): void {
  usePicker.setState(null, true);
}
