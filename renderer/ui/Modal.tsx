import { Dialog } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { requestFocus } from './focus.ts';

interface ModalProps extends Omit<Dialog.DialogContentProps, 'title'> {
  readonly title: string;
  /** Escape, or a click outside. The modal stays until its owner stops drawing it. */
  readonly onDismiss: () => void;
  /** Once it has gone and has given the focus back. */
  readonly onClosed?: () => void;
}

export function Modal({ title, onDismiss, onClosed, className = '', children, ...rest }: ModalProps): ReactNode {
  const [opener] = useState(document.activeElement);

  // Radix returns focus only to a trigger of its own. Whatever has claimed the focus since keeps it.
  function returnFocus(): void {
    if (document.activeElement === document.body && opener instanceof HTMLElement) {
      if (opener.isConnected) opener.focus();
      else if (!document.querySelector('.modal')) requestFocus('composer');
    }
    onClosed?.();
  }

  return (
    <Dialog.Root open onOpenChange={onDismiss}>
      <Dialog.Portal>
        {/* Not Radix's overlay: its scroll lock restyles the whole page, which never scrolls anyway. */}
        <div className="modal-overlay">
          <Dialog.Content
            className={`modal ${className}`}
            aria-describedby={undefined}
            onCloseAutoFocus={returnFocus}
            {...rest}
          >
            <Dialog.Title className="modal-title">{title}</Dialog.Title>
            {children}
          </Dialog.Content>
        </div>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
