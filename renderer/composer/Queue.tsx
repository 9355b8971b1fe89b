import { CornerDownRight, Pencil, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import type { QueuedMessage } from '../../app/calls/turns.ts';
import { useIsTurnRunning } from '../actions/turns.ts';
import { banyan, t } from '../bridge.ts';
import { attachmentsOf } from '../state/mentions.ts';
import { getSelected } from '../state/selection.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { requestFocus } from '../ui/focus.ts';
import { toastOnFailure } from '../ui/Toasts.tsx';
import { useQueue } from './queues.ts';

interface ItemProps {
  readonly sessionId: string;
  readonly message: QueuedMessage;
}

/**
 * The box for editing a queued message. Every keystroke is saved, so the change is kept however the edit ends. Escape
 * or an empty box restores the original text.
 */
function EditBox({ sessionId, message: { id, text }, onEnd }: ItemProps & { readonly onEnd: () => void }): ReactNode {
  const [original] = useState(text);
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    box.current?.focus();
    box.current?.setSelectionRange(original.length, original.length);
  }, [original]);

  // Main holds the message back for as long as this box is shown.
  useEffect(() => {
    void toastOnFailure(banyan.queue.setEditing({ messageId: id }));
    return () => void toastOnFailure(banyan.queue.setEditing({ messageId: null }));
  }, [id]);

  function save(typed: string): void {
    const next = typed.trim() || original;
    const message = { id, text: next, files: attachmentsOf(getSelected().workspace, next) };
    void toastOnFailure(banyan.queue.update({ id: sessionId, message }));
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape') save(original);
    else if (event.key !== 'Enter' || event.shiftKey) return;
    event.preventDefault();
    onEnd();
    requestFocus('composer');
  }

  return (
    <textarea
      ref={box}
      aria-label={t('queue.text')}
      defaultValue={original}
      spellCheck={false}
      onChange={({ target }) => save(target.value)}
      onKeyDown={onKeyDown}
      // Switching to another window, for example to copy something, does not end the edit.
      onBlur={({ target }) => document.activeElement !== target && onEnd()}
    />
  );
}

function Item({ sessionId, message }: ItemProps): ReactNode {
  const [isEditing, setEditing] = useState(false);

  function remove(): void {
    void toastOnFailure(banyan.queue.remove({ id: sessionId, messageId: message.id }));
    requestFocus('composer');
  }

  return (
    <li>
      <CornerDownRight />
      {isEditing ? (
        <EditBox sessionId={sessionId} message={message} onEnd={() => setEditing(false)} />
      ) : (
        <>
          <span className="clip" title={message.text}>
            {message.text}
          </span>
          <IconButton icon={Pencil} label={t('queue.edit')} onClick={() => setEditing(true)} />
          <IconButton icon={X} label={t('queue.remove')} onClick={remove} />
        </>
      )}
    </li>
  );
}

/** The session's queued messages, shown above the composer. */
export function Queue({ sessionId }: { readonly sessionId: string }): ReactNode {
  const queue = useQueue(sessionId);
  const isTurnRunning = useIsTurnRunning(sessionId);
  if (queue.length === 0) return null;
  return (
    <section className="queue" aria-label={t('queue.label')}>
      <div className="queue-heading">
        <span className="faint clip">
          {t(isTurnRunning ? 'queue.waiting' : 'queue.paused', { count: queue.length })}
        </span>
        {!isTurnRunning && (
          <Button look="link" small onClick={() => toastOnFailure(banyan.queue.resume({ id: sessionId }))}>
            {t('queue.resume')}
          </Button>
        )}
      </div>
      <ul>
        {queue.map((message) => (
          <Item key={message.id} sessionId={sessionId} message={message} />
        ))}
      </ul>
    </section>
  );
}
