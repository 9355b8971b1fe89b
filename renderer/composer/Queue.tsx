import { CornerDownRight, Pencil, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { sendNext, useIsBusy } from '../actions/turns.ts';
import { t } from '../bridge.ts';
import { changeQueue, type Queued, unqueue, useEditing, useQueue } from '../state/queues.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { requestFocus } from '../ui/focus.ts';

interface ItemProps {
  readonly sessionId: string;
  readonly message: Queued;
}

const endEditing = (): void => useEditing.setState(null, true);

/** Every keystroke is stored, so leaving in any way keeps the change. Emptied, the message stays as it was. */
function EditBox({ sessionId, message: { id, text } }: ItemProps): ReactNode {
  const [original] = useState(text);
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    box.current?.focus();
    box.current?.setSelectionRange(original.length, original.length);
  }, [original]);

  function store(next: string): void {
    const changed = { id, text: next.trim() || original };
    changeQueue(sessionId, (queue) => queue.map((other) => (other.id === id ? changed : other)));
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape') store(original);
    else if (event.key !== 'Enter' || event.shiftKey) return;
    event.preventDefault();
    endEditing();
    requestFocus('composer');
  }

  return (
    <textarea
      ref={box}
      aria-label={t('queue.text')}
      defaultValue={original}
      spellCheck={false}
      onChange={({ target }) => store(target.value)}
      onKeyDown={onKeyDown}
      // Switching to another window, to copy something, say, does not end the edit.
      onBlur={({ target }) => document.activeElement !== target && endEditing()}
    />
  );
}

function Item({ sessionId, message }: ItemProps): ReactNode {
  const isEditing = useEditing((id) => id === message.id);

  function remove(): void {
    unqueue(sessionId, message.id);
    requestFocus('composer');
  }

  return (
    <li>
      <CornerDownRight />
      {isEditing ? (
        <EditBox sessionId={sessionId} message={message} />
      ) : (
        <>
          <span className="clip" title={message.text}>
            {message.text}
          </span>
          <IconButton icon={Pencil} label={t('queue.edit')} onClick={() => useEditing.setState(message.id, true)} />
          <IconButton icon={X} label={t('queue.remove')} onClick={remove} />
        </>
      )}
    </li>
  );
}

export function Queue({ sessionId }: { readonly sessionId: string }): ReactNode {
  const queue = useQueue(sessionId);
  const isBusy = useIsBusy(sessionId);
  // A box that goes with its session is not blurred first.
  useEffect(() => endEditing, []);
  if (queue.length === 0) return null;
  return (
    <section className="queue" aria-label={t('queue.label')}>
      <div className="queue-heading">
        <span className="faint clip">{t(isBusy ? 'queue.waiting' : 'queue.paused', { count: queue.length })}</span>
        {!isBusy && (
          <Button look="link" small onClick={() => sendNext(sessionId)}>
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
