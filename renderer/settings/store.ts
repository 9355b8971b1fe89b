import { create } from 'zustand';
import { t } from '../bridge.ts';
import { ask } from '../ui/Confirm.tsx';
import { isChanged, type ProviderDraft } from './provider-draft.ts';

interface SettingsState {
  readonly isShown: boolean;
  /** The open form. It may hold a key, so it is never persisted, and is dropped when the form closes. */
  readonly draft?: ProviderDraft;
}

const REOPEN = 'reopen-settings';

export const useSettings = create<SettingsState>(() => {
  const isShown = sessionStorage.getItem(REOPEN) !== null;
  sessionStorage.removeItem(REOPEN);
  return { isShown };
});

export function reloadIntoSettings(): void {
  sessionStorage.setItem(REOPEN, '');
  location.reload();
}

export function showSettings(): void {
  useSettings.setState({ isShown: true });
}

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
  if (!draft) useSettings.setState({ isShown: false });
  else if (!isChanged(draft) || (await ask(question))) setProviderDraft(undefined);
}
