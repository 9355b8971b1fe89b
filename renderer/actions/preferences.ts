import { create } from 'zustand';
import { type Preferences, ZOOMS } from '../../app/preferences.ts';
import { banyan } from '../bridge.ts';
import { reloadIntoSettings } from '../state/dialogs.ts';
import { toastOnFailure } from '../ui/Toasts.tsx';

/** The user's preferences. They are undefined until `loadPreferences` has finished. */
export const usePreferences = create<Preferences | undefined>(() => undefined);

export async function loadPreferences(): Promise<void> {
  usePreferences.setState(await toastOnFailure(banyan.window.preferences()), true);
}

export async function setPreferences(change: Partial<Preferences>): Promise<void> {
  const preferences = await toastOnFailure(banyan.window.prefer(change));
  if (!preferences) return;
  usePreferences.setState(preferences, true);
  // A reload replaces all text in the old language. It loses nothing, because terminals and turns live in main and
  // drafts are persisted.
  if (change.language) reloadIntoSettings();
}

export async function stepZoom(step: 1 | -1): Promise<void> {
  await loadPreferences();
  const zoom = ZOOMS[ZOOMS.indexOf(usePreferences.getState()?.zoom ?? 1) + step];
  if (zoom) await setPreferences({ zoom });
}
