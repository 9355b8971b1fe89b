import './sandbox.css';
import { type ReactNode, useRef } from 'react';
import { create } from 'zustand';
import { t } from '../bridge.ts';
import { usePlace } from '../model/selection.ts';
import { useModel } from '../model/store.ts';
import { modeOf } from '../session/mode.ts';
import { Button } from '../ui/Button.tsx';
import { Modal } from '../ui/Modal.tsx';
import { Backend } from './Backend.tsx';
import { Reach } from './Reach.tsx';

const useShown = create<boolean>(() => false);

export function showSandbox(): void {
  useShown.setState(true);
}

/** The next step of a note whose remedy lies in this dialog. */
export function ReviewButton(): ReactNode {
  return (
    <Button small aria-haspopup="dialog" onClick={showSandbox}>
      {t('status.review')}
    </Button>
  );
}

function hide(): void {
  useShown.setState(false);
}

function OpenDialog(): ReactNode {
  const status = useModel((model) => model.sandbox);
  const { workspace, session } = usePlace();
  const close = useRef<HTMLButtonElement>(null);
  const mode = modeOf(session);

  // The first button may be Accept, which a stray Enter must not press.
  function focusClose(event: Event): void {
    event.preventDefault();
    close.current?.focus();
  }

  return (
    <Modal className="sandbox" title={t('status.title')} onDismiss={hide} onOpenAutoFocus={focusClose}>
      <div className="modal-body">
        <Backend status={status} />
        {!session && <p className="faint">{t('reach.noSession')}</p>}
        {session && (status.state === 'ready' || mode === 'full-access') && (
          <>
            <h3 className="sandbox-heading">
              {t('reach.title')} <span className="badge">{t(`mode.${mode}`)}</span>
            </h3>
            <Reach key={`${session.id} ${mode} ${workspace?.revision}`} sessionId={session.id} />
          </>
        )}
      </div>
      <footer className="modal-footer">
        <Button ref={close} onClick={hide}>
          {t('common.close')}
        </Button>
      </footer>
    </Modal>
  );
}

export function SandboxDialog(): ReactNode {
  return useShown() && <OpenDialog />;
}
