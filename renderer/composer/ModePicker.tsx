import { ChevronDown } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import { MODES, type Mode } from '../../app/session.ts';
import { t } from '../bridge.ts';
import { currentPlace, type Place } from '../model/selection.ts';
import { changeMode, MODE_ICONS, modeOf } from '../session/mode.ts';
import { Button } from '../ui/Button.tsx';
import { openMenu } from '../ui/Menu.tsx';
import { sayFailed } from './feedback.ts';

async function choose(choice: Mode): Promise<void> {
  const result = await changeMode(choice);
  if (result?.ok === false) sayFailed(currentPlace().session?.id, result);
}

export function ModePicker({ workspace, session }: Place): ReactNode {
  const mode = modeOf(session);

  function showModes(event: MouseEvent): void {
    const entries = MODES.map((choice) => ({
      label: t(`mode.${choice}`),
      detail: t(`modePicker.${choice}`),
      icon: MODE_ICONS[choice],
      checked: choice === mode,
      disabled: !workspace && choice !== mode,
      run: () => choose(choice),
    }));
    openMenu(event, entries);
  }

  return (
    <Button
      look="quiet"
      small
      icon={MODE_ICONS[mode]}
      className="composer-mode"
      aria-haspopup="menu"
      aria-label={t('modePicker.label', { mode: t(`mode.${mode}`) })}
      onClick={showModes}
    >
      <span>{t(`mode.${mode}`)}</span>
      <ChevronDown />
    </Button>
  );
}
