import { ToggleGroup } from 'radix-ui';
import { type ReactNode, useEffect, useId } from 'react';
import { LANGUAGE_CHOICES, type Preferences, THEMES } from '../../app/preferences.ts';
import { loadPreferences, prefer, usePreferences } from '../actions/preferences.ts';
import { t } from '../bridge.ts';

type Name = 'language' | 'theme';

/** Arrow keys move without choosing, so passing over a language does not switch to it. */
function Choice({ name, values }: { readonly name: Name; readonly values: readonly Preferences[Name][] }): ReactNode {
  const labelId = useId();
  const current = usePreferences((preferences) => preferences?.[name]);
  return (
    <div className="settings-choice">
      <span id={labelId}>{t(`appearance.${name}`)}</span>
      <ToggleGroup.Root
        type="single"
        className="segments"
        aria-labelledby={labelId}
        value={current ?? ''}
        onValueChange={(value) => value && prefer({ [name]: value })}
      >
        {values.map((value) => (
          <ToggleGroup.Item key={value} value={value}>
            {t(`appearance.${value}`)}
          </ToggleGroup.Item>
        ))}
      </ToggleGroup.Root>
    </div>
  );
}

export function Appearance(): ReactNode {
  useEffect(() => void loadPreferences(), []);
  return (
    <section className="settings-section">
      <h3>{t('appearance.title')}</h3>
      <Choice name="language" values={LANGUAGE_CHOICES} />
      <Choice name="theme" values={THEMES} />
    </section>
  );
}
