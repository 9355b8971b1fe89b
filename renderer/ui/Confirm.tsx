import { type ReactNode, useId } from 'react';
import { create } from 'zustand';
import { t } from '../bridge.ts';
import { Button } from './Button.tsx';
import { Modal } from './Modal.tsx';
import { StopList } from './StopList.tsx';

export interface Question {
  readonly title: string;
  /** Empty ones are left out. */
  readonly paragraphs: readonly string[];
  /** The names of the programs that agreeing will stop. */
  readonly stops?: readonly string[];
  readonly confirm: string;
  readonly decline?: string;
}

interface Asked extends Question {
  readonly answer: (agreed: boolean) => void;
}

const useAsked = create<{ readonly queue: readonly Asked[] }>(() => ({ queue: [] }));

/** Asks before something that cannot be taken back. Declining has the focus, so a stray Enter is harmless. */
export async function askToConfirm(question: Question): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const asked = { ...question, answer: resolve };
  useAsked.setState(({ queue }) => ({ queue: [...queue, asked] }));
  const agreed = await promise;
  useAsked.setState(({ queue }) => ({ queue: queue.filter((other) => other !== asked) }));
  return agreed;
}

export function Confirm(): ReactNode {
  const asked = useAsked((state) => state.queue[0]);
  const bodyId = useId();
  if (!asked) return null;
  const { title, paragraphs, stops = [], confirm, decline = t('common.cancel'), answer } = asked;
  return (
    <Modal
      key={title}
      role="alertdialog"
      className="confirm"
      title={title}
      aria-describedby={bodyId}
      onDismiss={() => answer(false)}
    >
      <div id={bodyId} className="modal-body">
        {paragraphs.map((text) => text && <p key={text}>{text}</p>)}
        <StopList names={stops} />
      </div>
      <footer className="modal-footer">
        <Button onClick={() => answer(false)}>{decline}</Button>
        <Button look="danger" onClick={() => answer(true)}>
          {confirm}
        </Button>
      </footer>
    </Modal>
  );
}
