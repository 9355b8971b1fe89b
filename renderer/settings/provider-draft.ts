import { create } from 'zustand';
import { originOf, PROVIDER_DEFAULTS, type Provider, type ProviderKind } from '../../app/models.ts';
import { t } from '../bridge.ts';
import { useSettingsShown } from '../state/dialogs.ts';
import { askToConfirm } from '../ui/Confirm.tsx';

/** A provider's form, as typed. */
export interface ProviderDraft {
  /** The provider that is being edited. */
  readonly base?: Provider;
  readonly kind: ProviderKind;
  readonly name: string;
  readonly baseUrl: string;
  readonly apiKey: string;
  readonly dropsKey: boolean;
  /** One name a line. */
  readonly models: string;
  readonly contextWindow: string;
}

export function beginProvider(kind: ProviderKind, base?: Provider): ProviderDraft {
  const { name, baseUrl, contextWindow } = base ?? PROVIDER_DEFAULTS[kind];
  const models = base?.models.join('\n') ?? '';
  return { base, kind, name, baseUrl, apiKey: '', dropsKey: false, models, contextWindow: String(contextWindow) };
}

function isChanged(draft: ProviderDraft): boolean {
  return JSON.stringify(draft) !== JSON.stringify(beginProvider(draft.kind, draft.base));
}

export function mayBeLocal(kind: ProviderKind): boolean {
  return kind === 'ollama' || kind === 'compatible';
}

export function modelNames(text: string): string[] {
  return [...new Set(text.split(/[\n,，]/).map((name) => name.trim()))].filter(Boolean);
}

/** Whether the stored key goes on being used. Main never sends one to another server than it was entered for. */
export function usesStoredKey({ base, baseUrl, dropsKey }: ProviderDraft): boolean {
  return base?.hasKey === true && !dropsKey && originOf(baseUrl) === originOf(base.baseUrl);
}

export interface Connection {
  readonly id?: string;
  readonly kind: ProviderKind;
  readonly baseUrl: string;
  readonly apiKey?: string;
}

export function connectionOf(draft: ProviderDraft): Connection {
  const { base, kind, baseUrl, apiKey } = draft;
  return {
    id: base?.id,
    kind,
    baseUrl: baseUrl.trim(),
    apiKey: apiKey.trim() || (usesStoredKey(draft) ? undefined : ''),
  };
}

interface ProviderFormState {
  /** The open form. It may hold a key, so it is never persisted, and is dropped when the form closes. */
  readonly draft?: ProviderDraft;
}

export const useProviderForm = create<ProviderFormState>(() => ({}));

export function setProviderDraft(draft: ProviderDraft | undefined): void {
  useProviderForm.setState({ draft });
}

export function editProvider(change: Partial<ProviderDraft>): void {
  useProviderForm.setState(({ draft }) => ({ draft: draft && { ...draft, ...change } }));
}

/** One step back: out of the form, or else out of Settings. */
export async function leaveSettings(): Promise<void> {
  const { draft } = useProviderForm.getState();
  const question = { title: t('provider.discard.title'), paragraphs: [], confirm: t('provider.discard.confirm') };
  if (!draft) useSettingsShown.setState(false);
  else if (!isChanged(draft) || (await askToConfirm(question))) setProviderDraft(undefined);
}
