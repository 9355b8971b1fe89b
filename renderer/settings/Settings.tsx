import './settings.css';
import type { ReactNode } from 'react';
import { t } from '../bridge.ts';
import { useSettingsShown } from '../state/dialogs.ts';
import { Button } from '../ui/Button.tsx';
import { Modal } from '../ui/Modal.tsx';
import { Appearance } from './Appearance.tsx';
import { Help } from './Help.tsx';
import { ProviderForm } from './ProviderForm.tsx';
import { Providers } from './Providers.tsx';
import { leaveSettings, useSettings } from './store.ts';

export function Settings(): ReactNode {
  const isShown = useSettingsShown();
  const { draft } = useSettings();
  if (!isShown) return null;
  return (
    <Modal className="settings-dialog" title={t('settings.title')} onDismiss={leaveSettings}>
      {draft ? (
        <ProviderForm draft={draft} />
      ) : (
        <>
          <div className="modal-body">
            <Providers />
            <Appearance />
            <Help />
          </div>
          <footer className="modal-footer">
            <Button onClick={leaveSettings}>{t('common.close')}</Button>
          </footer>
        </>
      )}
    </Modal>
  );
}
