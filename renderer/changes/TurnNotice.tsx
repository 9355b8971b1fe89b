import { FileDiff, Redo2, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Direction, UndoNotice } from '../../app/undo.ts';
import { t } from '../bridge.ts';
import { useAppState } from '../state/app-state.ts';
import { proposeReversal, review } from '../state/changes-pane.ts';
import { useSelected } from '../state/selection.ts';
import { useLog } from '../state/transcript/log.ts';
import { Button } from '../ui/Button.tsx';
import { Note } from '../ui/Note.tsx';
import { UncoveredNote } from './Coverage.tsx';
import { someNamesIn } from './names.ts';

type About<Kind extends UndoNotice['about']> = Extract<UndoNotice, { about: Kind }>;
type Reversed = Extract<UndoNotice, { restored: number }>;

const joined = (parts: readonly (string | false)[]): string => parts.filter(Boolean).join(' · ');

function Changed({ turnId, count, repositories = 0 }: About<'turn-changed'>): ReactNode {
  const sessionId = useLog((log) => log.sessionId) ?? '';
  const last = useLog(({ events }) => events.findLast((event) => 'restored' in event && event.turnId === turnId)) as
    | Reversed
    | undefined;
  const isInTurn = useAppState((state) => sessionId in state.activity);
  const isUndone = last?.about === 'turn-undone';
  const offer = (direction: Direction, label: string): ReactNode => (
    <Button look="link" small disabled={isInTurn} onClick={() => proposeReversal(sessionId, turnId, direction)}>
      {label}
    </Button>
  );
  return (
    <div className="turn-changes">
      <FileDiff />
      <span>
        {joined([
          count > 0 && t('changes.count', { count }),
          repositories > 0 && t('changes.repositories', { count: repositories }),
        ])}
      </span>
      {count > 0 && (
        <Button look="link" small onClick={() => review(sessionId, turnId)}>
          {t('changes.review')}
        </Button>
      )}
      {(!isUndone || last.isPartial) && offer('undo', t(isUndone ? 'changes.undoRest' : 'changes.undo'))}
      {(isUndone || last?.isPartial) && offer('redo', t('changes.redo'))}
    </div>
  );
}

function Lost({ count, paths }: About<'turn-lost'>): ReactNode {
  const members = useSelected().workspace?.members ?? [];
  return <Note tone="warning">{t('changes.lost', { count, names: someNamesIn(members, paths, count) })}</Note>;
}

function ReversedRow({ about, restored, kept, repositories = 0, isCutShort }: Reversed): ReactNode {
  if (isCutShort) return <Note tone="warning">{t(`changes.${about}.cut`)}</Note>;
  const summary = joined([
    restored > 0 && t(`changes.${about}`, { count: restored }),
    repositories > 0 && t(`changes.${about}.git`, { count: repositories }),
  ]);
  return (
    <div className="turn-changes">
      {about === 'turn-undone' ? <Undo2 /> : <Redo2 />}
      <span>{summary || t(`changes.${about}.folders`)}</span>
      {kept > 0 && <span className="warning">{t('changes.keptCount', { count: kept })}</span>}
    </div>
  );
}

/** The transcript's line about what a turn changed, or about its undoing. */
export function TurnNotice({ notice }: { readonly notice: UndoNotice }): ReactNode {
  switch (notice.about) {
    case 'turn-changed':
      return <Changed {...notice} />;
    case 'turn-unrecorded':
      return <Note tone="warning">{t('changes.unrecorded', { detail: notice.message })}</Note>;
    case 'turn-uncovered':
      return <UncoveredNote uncovered={notice.uncovered} />;
    case 'turn-lost':
      return <Lost {...notice} />;
    case 'undo-started':
      return null;
    default:
      return <ReversedRow {...notice} />;
  }
}
