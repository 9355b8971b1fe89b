import type { ReactNode } from 'react';
import { t } from '../bridge.ts';
import { Button } from '../ui/Button.tsx';
import { showSettings } from './store.ts';

/** The next step of a note whose remedy lies in Settings. */
export function SettingsButton(): ReactNode {
  return (
    <Button small aria-haspopup="dialog" onClick={showSettings}>
      {t('settings.open')}
    </Button>
  );
}
