import { Check, ChevronDown, Plug, Settings } from 'lucide-react';
import { Popover } from 'radix-ui';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useState } from 'react';
import { type ModelChoice, modelOf, type Provider } from '../../app/models.ts';
import type { Session } from '../../app/session.ts';
import { banyan, t } from '../bridge.ts';
import { useModel } from '../model/store.ts';
import { showSettings } from '../settings/store.ts';
import { Button } from '../ui/Button.tsx';
import { requestFocus } from '../ui/focus.ts';
import { verticalStep } from '../ui/keys.ts';
import { reported } from '../ui/Toasts.tsx';

/** A router lists thousands. Nobody scrolls through that many, and drawing them would slow each keystroke. */
const MAX_SHOWN = 100;

interface Option extends ModelChoice {
  readonly providerName: string;
  readonly isCurrent: boolean;
}

/** Those that hold every word of the query. The current one comes first, so that it is never among those left out. */
function optionsFor(providers: readonly Provider[], current: ModelChoice, query: string): Option[] {
  const words = query.toLowerCase().split(/\s+/);
  return providers
    .flatMap(({ id, name, models }) =>
      models.map((model) => ({
        providerId: id,
        providerName: name,
        model,
        isCurrent: id === current.providerId && model === current.model,
      })),
    )
    .filter(({ providerName, model }) => words.every((word) => `${providerName} ${model}`.toLowerCase().includes(word)))
    .sort((a, b) => Number(b.isCurrent) - Number(a.isCurrent));
}

interface ListProps {
  readonly current: ModelChoice;
  readonly onChoose: (choice: ModelChoice) => void;
}

function List({ current, onChoose }: ListProps): ReactNode {
  const providers = useModel((model) => model.models.providers);
  const [query, setQuery] = useState('');
  const [active, setActive] = useState(0);
  const id = useId();
  const options = optionsFor(providers, current, query);
  const shown = options.slice(0, MAX_SHOWN);

  useEffect(() => {
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: 'nearest' });
  }, [id, active]);

  function onKeyDown(event: KeyboardEvent): void {
    const step = verticalStep(event);
    const option = shown[active];
    if (!option || (step === 0 && event.key !== 'Enter')) return;
    event.preventDefault();
    if (step === 0) onChoose(option);
    else setActive((active + step + shown.length) % shown.length);
  }

  return (
    <>
      <input
        role="combobox"
        aria-label={t('modelPicker.search')}
        aria-expanded
        aria-controls={id}
        aria-activedescendant={shown[active] && `${id}-${active}`}
        placeholder={t('modelPicker.search')}
        spellCheck={false}
        value={query}
        onChange={({ target }) => {
          setQuery(target.value);
          setActive(0);
        }}
        onKeyDown={onKeyDown}
      />
      <div id={id} role="listbox" tabIndex={-1} aria-label={t('settings.models')}>
        {shown.map((option, index) => (
          <button
            key={`${option.providerId} ${option.model}`}
            id={`${id}-${index}`}
            type="button"
            role="option"
            className="menu-item"
            tabIndex={-1}
            title={option.model}
            aria-selected={option.isCurrent}
            data-highlighted={index === active || undefined}
            onPointerMove={() => setActive(index)}
            onClick={() => onChoose(option)}
          >
            <span className="clip">{option.model}</span>
            {option.isCurrent && <Check />} <span className="faint clip">{option.providerName}</span>
          </button>
        ))}
      </div>
      {options.length === 0 && <p className="faint">{t('modelPicker.none')}</p>}
      {options.length > MAX_SHOWN && (
        <p className="faint">{t('modelPicker.more', { count: options.length - MAX_SHOWN })}</p>
      )}
    </>
  );
}

export function ModelPicker({ session }: { readonly session?: Session }): ReactNode {
  const current = useModel((model) => modelOf(session?.model ?? null, model.models));
  const [open, setOpen] = useState(false);
  if (!current) {
    return (
      <Button look="quiet" small icon={Plug} aria-haspopup="dialog" onClick={showSettings}>
        {t('modelPicker.connect')}
      </Button>
    );
  }

  function choose({ providerId, model }: ModelChoice): void {
    setOpen(false);
    void reported(banyan.models.choose({ sessionId: session?.id, providerId, model }));
  }

  function backToComposer(event: Event): void {
    event.preventDefault();
    if (document.activeElement === document.body) requestFocus('composer');
  }

  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger asChild>
        <Button look="quiet" small className="composer-model" aria-label={t('modelPicker.label', { ...current })}>
          <span className="clip">{current.model}</span>
          <ChevronDown />
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="menu model-picker"
          aria-label={t('settings.models')}
          side="top"
          align="start"
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={backToComposer}
        >
          <List current={current} onChoose={choose} />
          <Popover.Close asChild>
            <Button look="quiet" small icon={Settings} onClick={showSettings}>
              {t('modelPicker.manage')}
            </Button>
          </Popover.Close>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
