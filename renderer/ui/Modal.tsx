import { Dialog } from 'radix-ui';
import { type MouseEvent, type ReactNode, useState } from 'react';
import { requestFocus } from './focus.ts';

interface ModalProps extends Omit<Dialog.DialogContentProps, 'title'> {
  readonly title: string;
  /** Called on Escape or a click outside. The modal stays open until its parent stops rendering it. */
  readonly onDismiss: () => void;
  /** Called after the modal has closed and restored the focus. */
  readonly onClosed?: () => void;
}

export function Modal({ title, onDismiss, onClosed, className = '', children, ...rest }: ModalProps): ReactNode {
  const [opener] = useState(document.activeElement);

  // Radix restores the focus only to its own trigger, so this does it instead, unless another element has taken it.
  function returnFocus(): void {
    if (document.activeElement === document.body && opener instanceof HTMLElement) {
      if (opener.isConnected) opener.focus();
      else if (!document.querySelector('.modal')) requestFocus('composer');
    }
    onClosed?.();
  }

  // Replaces Radix's outside-click handling, which misses a click right after opening and counts a click on a toast.
  function dismissOnOverlay(event: MouseEvent): void {
    if (event.target !== event.currentTarget || document.querySelector('[role="menu"]')) return;
    event.preventDefault();
    if (event.button === 0) onDismiss();
  }

  return (
    <Dialog.Root open onOpenChange={onDismiss}>
      <Dialog.Portal>
        {/* Radix's overlay is not used. Its scroll lock restyles the whole page, which never scrolls anyway. */}
        {/* biome-ignore lint/a11y/noStaticElementInteractions: Escape does the same from the keyboard */}
        <div className="modal-overlay" onMouseDown={dismissOnOverlay}>
          <Dialog.Content
            className={`modal ${className}`}
            aria-describedby={undefined}
            onInteractOutside={(event) => event.preventDefault()}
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
