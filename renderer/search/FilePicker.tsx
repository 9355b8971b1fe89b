import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { type FileHit, labelledName } from '../../app/search.ts';
import { t } from '../bridge.ts';
import { Modal } from '../ui/Modal.tsx';
import { HitList } from './HitList.tsx';
import { useHits } from './hits.ts';
import { rememberMention } from './mentions.ts';
import { QueryBar } from './OptionList.tsx';
import { Preview } from './Preview.tsx';
import { closeFilePicker, usePicker } from './picker.ts';

interface PickerProps {
  readonly workspaceId: string;
  /** Takes the text of a mention, to put in the message. */
  readonly onMention: (text: string) => void;
}

function Picker({ workspaceId, onMention }: PickerProps): ReactNode {
  const [query, setQuery] = useState('');
  const [previewed, setPreviewed] = useState<FileHit>();
  const list = useHits(workspaceId, query);
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (!previewed) input.current?.focus();
  }, [previewed]);

  function choose(hit: FileHit | undefined): void {
    if (hit?.isDirectory) setQuery(`${labelledName(hit)}/`);
    else setPreviewed(hit);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (list.move(event) || event.key !== 'Enter') return;
    event.preventDefault();
    void list.settle().then(choose);
  }

  function mention(hit: FileHit): void {
    closeFilePicker();
    onMention(rememberMention(workspaceId, hit));
  }

  const back = (): void => setPreviewed(undefined);
  return (
    <Modal
      title={t('search.title')}
      className="picker"
      data-previewing={previewed !== undefined}
      onDismiss={closeFilePicker}
      onEscapeKeyDown={(event) => {
        if (!previewed) return;
        event.preventDefault();
        back();
      }}
    >
      {previewed ? (
        <Preview workspaceId={workspaceId} hit={previewed} onBack={back} onMention={() => mention(previewed)} />
      ) : (
        <>
          <QueryBar
            ref={input}
            list={list}
            aria-label={t('search.title')}
            placeholder={t('search.placeholder')}
            value={query}
            onChange={({ target }) => setQuery(target.value)}
            onKeyDown={onKeyDown}
          />
          <HitList list={list} keys={t('search.pickerKeys')} onChoose={choose} />
        </>
      )}
    </Modal>
  );
}

export function FilePicker(props: PickerProps): ReactNode {
  const isOpen = usePicker((id) => id === props.workspaceId);
  return isOpen && <Picker {...props} />;
}
