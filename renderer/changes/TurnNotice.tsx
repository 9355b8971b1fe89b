import { FileDiff, Redo2, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Notice } from '../../app/session.ts';
import { t } from '../bridge.ts';
import { useModel } from '../model/store.ts';
import { useLog } from '../transcript/log.ts';
import { Button } from '../ui/Button.tsx';
import { Note } from '../ui/Note.tsx';
import { proposeReversal, review } from './store.ts';

function Changed({ turnId, count }: { readonly turnId: string; readonly count: number }): ReactNode {
  const sessionId = useLog((log) => log.sessionId) ?? '';
  const isUndone = useLog(({ events }) => {
    const last = events.findLast((event) => 'turnId' in event && event.turnId === turnId);
    return last?.type === 'notice' && last.about === 'turn-undone';
  });
  const isInTurn = useModel((model) => sessionId in model.activity);
  return (
    <div className="turn-changes">
      <FileDiff />
      <span>{t('changes.count', { count })}</span>
      <Button look="link" small onClick={() => review(sessionId, turnId)}>
        {t('changes.review')}
      </Button>
      <Button look="link" small disabled={isInTurn} onClick={() => proposeReversal(sessionId, turnId, isUndone)}>
        {t(isUndone ? 'changes.redo' : 'changes.undo')}
      </Button>
    </div>
  );
}

/** The transcript's line about what a turn changed, or about its undoing. */
export function TurnNotice({ notice }: { readonly notice: Extract<Notice, { turnId: string }> }): ReactNode {
  if (notice.about === 'turn-changed') return <Changed {...notice} />;
  if (notice.about === 'turn-unrecorded') {
    return <Note tone="warning">{t('changes.unrecorded', { detail: notice.message })}</Note>;
  }
  const { about, restored, kept } = notice;
  return (
    <div className="turn-changes">
      {about === 'turn-undone' ? <Undo2 /> : <Redo2 />}
      <span>{t(`changes.${about}`, { count: restored })}</span>
      {kept > 0 && <span className="warning">{t('changes.keptCount', { count: kept })}</span>}
    </div>
  );
}
