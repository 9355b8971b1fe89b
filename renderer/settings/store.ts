import { create } from 'zustand';
import { t } from '../bridge.ts';
import { useSettingsShown } from '../state/dialogs.ts';
import { askToConfirm } from '../ui/Confirm.tsx';
import { isChanged, type ProviderDraft } from './provider-draft.ts';

interface SettingsState {
  /** The open form. It may hold a key, so it is never persisted, and is dropped when the form closes. */
  readonly draft?: ProviderDraft;
}

export const useSettings = create<SettingsState>(() => ({}));

export function setProviderDraft(draft: ProviderDraft | undefined): void {
  useSettings.setState({ draft });
}

export function editProvider(change: Partial<ProviderDraft>): void {
  useSettings.setState(({ draft }) => ({ draft: draft && { ...draft, ...change } }));
}

/** One step back: out of the form, or else out of Settings. */
export async function leaveSettings(): Promise<void> {
  const { draft } = useSettings.getState();
  const question = { title: t('provider.discard.title'), paragraphs: [], confirm: t('provider.discard.confirm') };
  if (!draft) useSettingsShown.setState(false);
  else if (!isChanged(draft) || (await askToConfirm(question))) setProviderDraft(undefined);
}
