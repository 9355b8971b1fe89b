import type { ReactNode } from 'react';
import { copyDiagnostics, showLog } from '../actions/diagnostics.ts';
import { t } from '../bridge.ts';
import { showShortcuts } from '../state/dialogs.ts';
import { Button } from '../ui/Button.tsx';

export function Help(): ReactNode {
  return (
    <section className="settings-section">
      <h3>{t('menu.help')}</h3>
      <div className="settings-buttons">
        <Button aria-haspopup="dialog" onClick={showShortcuts}>
          {t('shortcuts.title')}
        </Button>
        <Button onClick={copyDiagnostics}>{t('command.copyDiagnostics')}</Button>
        <Button onClick={showLog}>{t('command.showLog')}</Button>
      </div>
    </section>
  );
}
