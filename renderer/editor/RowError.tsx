import { type ReactNode, useEffect, useRef } from 'react';
import type { WithheldReason } from '../../app/workspace.ts';
import { locate } from '../actions/locate.ts';
import { t } from '../bridge.ts';
import { isErrorOfRow, useEditor } from '../state/editor.ts';
import type { ListName, Row } from '../state/workspace-draft.ts';
import { Button } from '../ui/Button.tsx';

interface RowErrorProps {
  readonly list: ListName;
  readonly row: Row;
  readonly withheld: WithheldReason | undefined;
}

/** The error or warning under a row. It offers Locate if a different path would fix the problem. */
export function RowError({ list, row, withheld }: RowErrorProps): ReactNode {
  const failure = useEditor(({ error }) => (isErrorOfRow(row, error) ? error?.message : undefined));
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (failure) element.current?.scrollIntoView({ block: 'nearest' });
  }, [failure]);

  if (!failure && !withheld) {
    const warning = list === 'readablePaths' ? 'editor.readableBroad' : 'editor.broad';
    return row.broad && row.access === 'write' && <p className="row-extra warning">{t(warning)}</p>;
  }
  return (
    <div ref={element} className="row-extra">
      {failure ? (
        <span role="alert" className="row-failure">
          {failure}
        </span>
      ) : (
        withheld && <span className="warning">{t(`withheld.${withheld}`)}</span>
      )}
      {(failure || withheld === 'missing' || withheld === 'moved' || withheld === 'unreadable') && (
        <Button look="link" small onClick={() => locate(list, row.path)}>
          {t('editor.locate')}
        </Button>
      )}
    </div>
  );
}
