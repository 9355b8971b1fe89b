import { Activity, Circle, LoaderCircle, MessageCircleQuestion, SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Session } from '../../app/session.ts';
import { t } from '../bridge.ts';
import { LabelledIcon } from '../ui/LabelledIcon.tsx';
import { MODE_ICONS } from '../ui/mode-icons.ts';
import { useActivity } from './activity.ts';

const MARKS = {
  waiting: { icon: MessageCircleQuestion, className: 'warning' },
  running: { icon: LoaderCircle, className: 'state-live spinning' },
  command: { icon: LoaderCircle, className: 'state-live spinning' },
  unread: { icon: Circle, className: 'state-live state-unread' },
  background: { icon: Activity, className: 'state-live' },
  terminal: { icon: SquareTerminal },
} as const;

interface StateMarksProps {
  readonly sessions: readonly Session[];
  readonly hasFullAccess: boolean | undefined;
}

/** For one session, or for all that a folded workspace hides. */
export function StateMarks({ sessions, hasFullAccess }: StateMarksProps): ReactNode {
  const activity = useActivity(sessions);
  return (
    <>
      {hasFullAccess && (
        <LabelledIcon icon={MODE_ICONS['full-access']} label={t('mode.full-access')} className="warning" />
      )}
      {activity && <LabelledIcon {...MARKS[activity]} label={t(`activity.${activity}`)} />}
    </>
  );
}
