import { Check } from 'lucide-react';
import { type ReactNode, type SyntheticEvent, useEffect, useId, useRef, useState, useTransition } from 'react';
import { CONTEXT_RANGE, PROVIDER_DEFAULTS, type ProviderKind } from '../../app/models.ts';
import { MAX_NAME_LENGTH } from '../../app/workspace.ts';
import { banyan, t } from '../bridge.ts';
import { useAppState } from '../state/app-state.ts';
import { Button } from '../ui/Button.tsx';
import { Note } from '../ui/Note.tsx';
import { connectionOf, keepsKey, modelNames, type ProviderDraft } from './provider-draft.ts';
import { editProvider, setProviderDraft, useSettings } from './store.ts';

export function kindName(kind: ProviderKind): string {
  return PROVIDER_DEFAULTS[kind].name || t('provider.compatible');
}

export function KeysNote(): ReactNode {
  const keysPersist = useAppState((state) => state.models.keysPersist);
  return !keysPersist && <Note tone="warning">{t('provider.keysDoNotPersist')}</Note>;
}

interface Verdict {
  readonly tone: 'info' | 'warning' | 'error';
  readonly message: string;
}

function keyHint(draft: ProviderDraft): string {
  if (keepsKey(draft)) return t('provider.keyKept');
  if (draft.base?.hasKey && !draft.dropsKey) return t('provider.keyAgain');
  return t(draft.kind === 'ollama' || draft.kind === 'compatible' ? 'provider.keyOptional' : 'provider.keyPaste');
}

export function ProviderForm({ draft }: { readonly draft: ProviderDraft }): ReactNode {
  const [verdict, setVerdict] = useState<Verdict>();
  const [isWorking, startWorking] = useTransition();
  const form = useRef<HTMLFormElement>(null);
  const id = useId();
  const needsAddress = draft.kind === 'compatible' || draft.kind === 'ollama';

  useEffect(() => {
    document.getElementById(`${id}-${needsAddress ? 'baseUrl' : 'apiKey'}`)?.focus();
  }, [id, needsAddress]);

  /** An answer is for the connection that was asked about, which may since have been changed or cancelled. */
  function isStillAsked(): boolean {
    const now = useSettings.getState().draft;
    return !!form.current && !!now && JSON.stringify(connectionOf(now)) === JSON.stringify(connectionOf(draft));
  }

  /** Adds the provider's models to those that were typed, and gives them all. None, if it fails. */
  async function probe(): Promise<string[]> {
    setVerdict(undefined);
    const result = await banyan.models.probe(connectionOf(draft));
    if (!isStillAsked()) return [];
    if (!result.ok) {
      setVerdict({ tone: 'error', message: result.message });
      return [];
    }
    const count = result.value.length;
    const models = modelNames([useSettings.getState().draft?.models, ...result.value].join('\n'));
    editProvider({ models: models.join('\n') });
    setVerdict(
      count > 0
        ? { tone: 'info', message: t('provider.connected', { count }) }
        : { tone: 'warning', message: t('provider.listsNone') },
    );
    return models;
  }

  async function save(): Promise<void> {
    const contextWindow = Number(draft.contextWindow.replace(/[\s,，_]/g, ''));
    if (!Number.isInteger(contextWindow) || contextWindow < CONTEXT_RANGE.min || contextWindow > CONTEXT_RANGE.max) {
      setVerdict({ tone: 'error', message: t('provider.badContext', CONTEXT_RANGE) });
      return;
    }
    const typed = modelNames(draft.models);
    const models = typed.length > 0 ? typed : await probe();
    if (models.length === 0) return;
    const connection = connectionOf(draft);
    const name = draft.name.trim() || URL.parse(connection.baseUrl)?.host || kindName(draft.kind);
    const result = await banyan.models.save({ ...connection, name, contextWindow, models });
    if (!result.ok) setVerdict({ tone: 'error', message: result.message });
    else if (form.current) setProviderDraft(undefined);
  }

  function onSubmit(event: SyntheticEvent): void {
    event.preventDefault();
    if (!isWorking) startWorking(save);
  }

  function test(): void {
    if (!isWorking) startWorking(async () => void (await probe()));
  }

  function field(name: 'name' | 'baseUrl' | 'apiKey' | 'models' | 'contextWindow'): object {
    function onChange({ target }: { readonly target: { readonly value: string } }): void {
      editProvider({ [name]: target.value });
      setVerdict(undefined);
    }
    return { id: `${id}-${name}`, className: 'field', spellCheck: false, value: draft[name], onChange };
  }

  return (
    <form ref={form} className="provider-form" onSubmit={onSubmit}>
      <div className="modal-body settings-section">
        <h3>{t(draft.base ? 'provider.edit' : 'provider.add', { name: draft.base?.name ?? kindName(draft.kind) })}</h3>
        <div className="provider-fields">
          <label htmlFor={`${id}-name`}>{t('editor.name')}</label>
          <input {...field('name')} maxLength={MAX_NAME_LENGTH} placeholder={URL.parse(draft.baseUrl)?.host} />
          <label htmlFor={`${id}-baseUrl`}>{t('provider.address')}</label>
          <input {...field('baseUrl')} placeholder="https://example.com/v1" />
          <label htmlFor={`${id}-apiKey`}>{t('provider.key')}</label>
          <div>
            <input {...field('apiKey')} type="password" autoComplete="off" placeholder={keyHint(draft)} />
            {keepsKey(draft) && (
              <Button look="quiet" onClick={() => editProvider({ dropsKey: true, apiKey: '' })}>
                {t('provider.dropKey')}
              </Button>
            )}
          </div>
          <label htmlFor={`${id}-models`}>{t('settings.models')}</label>
          <textarea {...field('models')} placeholder={t('provider.modelsHint')} />
          <label htmlFor={`${id}-contextWindow`}>{t('provider.context')}</label>
          <div className="provider-context">
            <input {...field('contextWindow')} inputMode="numeric" />
            <span className="faint">{t('provider.contextHint')}</span>
          </div>
        </div>
        <KeysNote />
      </div>
      <div className="provider-verdict" role="status">
        {isWorking && <Note tone="info">{t('provider.connecting')}</Note>}
        {verdict && !isWorking && (
          <Note tone={verdict.tone} icon={verdict.tone === 'info' ? Check : undefined}>
            {verdict.message}
          </Note>
        )}
      </div>
      <footer className="modal-footer">
        <Button className="provider-test" aria-busy={isWorking} onClick={test}>
          {t('provider.test')}
        </Button>
        <Button onClick={() => setProviderDraft(undefined)}>{t('common.cancel')}</Button>
        <Button type="submit" look="primary" aria-busy={isWorking}>
          {t('editor.save')}
        </Button>
      </footer>
    </form>
  );
}
