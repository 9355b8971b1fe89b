import { Activity, Circle, LoaderCircle, MessageCircleQuestion, SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Session } from '../../app/session.ts';
import { banyan, t } from '../bridge.ts';
import { type AppState, useAppState } from '../state/app-state.ts';
import { persistedAs } from '../state/persisted.ts';
import { useSelection } from '../state/selection.ts';
import { loadSessions } from '../state/sessions.ts';
import { LabelledIcon } from '../ui/LabelledIcon.tsx';
import { MODE_ICONS } from '../ui/mode-icons.ts';

/** The states that a session's icon can show, most urgent first. */
const ACTIVITIES = ['waiting', 'running', 'command', 'unread', 'background', 'terminal'] as const;
type SessionActivity = (typeof ACTIVITIES)[number];

interface Unread {
  readonly ids: readonly string[];
}

/** The sessions in which a command or turn ended while another session was selected. */
const useUnread = create<Unread>()(persist((): Unread => ({ ids: [] }), persistedAs('unread')));

function markRead(sessionIds: readonly (string | null)[]): void {
  const { ids } = useUnread.getState();
  if (ids.some((id) => sessionIds.includes(id)))
    useUnread.setState({ ids: ids.filter((id) => !sessionIds.includes(id)) });
}

export function watchUnread(): void {
  void loadSessions(useUnread.getState().ids);
  banyan.on('sessions.logged', ({ sessionId, event }) => {
    const { ids } = useUnread.getState();
    const isEnd = event.type === 'command-result' || event.type === 'turn-end';
    const unseen = isEnd && sessionId !== useSelection.getState().sessionId;
    if (unseen && !ids.includes(sessionId)) useUnread.setState({ ids: [...ids, sessionId] });
  });
  banyan.on('sessions.changed', ({ deleted }) => markRead(deleted));
  useSelection.subscribe(({ sessionId }) => markRead([sessionId]));
}

/** Returns the most urgent state among these sessions. */
function useActivity(sessions: readonly Session[]): SessionActivity | undefined {
  const isAmong = (sessionId: string): boolean => sessions.some(({ id }) => id === sessionId);
  const unread = useUnread(({ ids }) => ids.some(isAmong));

  function applies(wanted: SessionActivity, { activity, running }: AppState): boolean {
    if (wanted === 'unread') return unread;
    if (wanted === 'waiting' || wanted === 'running') return sessions.some(({ id }) => activity[id] === wanted);
    return running.some(({ kind, sessionId }) => kind === wanted && isAmong(sessionId));
  }
  return useAppState((state) => ACTIVITIES.find((wanted) => applies(wanted, state)));
}

const ICONS = {
  waiting: { icon: MessageCircleQuestion, className: 'warning' },
  running: { icon: LoaderCircle, className: 'state-live spinning' },
  command: { icon: LoaderCircle, className: 'state-live spinning' },
  unread: { icon: Circle, className: 'state-live state-unread' },
  background: { icon: Activity, className: 'state-live' },
  terminal: { icon: SquareTerminal },
} as const;

interface ActivityIconsProps {
  readonly sessions: readonly Session[];
  readonly hasFullAccess: boolean | undefined;
}

/** The status icons for one session, or for all the sessions of a folded workspace. */
export function ActivityIcons({ sessions, hasFullAccess }: ActivityIconsProps): ReactNode {
  const activity = useActivity(sessions);
  return (
    <>
      {hasFullAccess && (
        <LabelledIcon icon={MODE_ICONS['full-access']} label={t('mode.full-access')} className="warning" />
      )}
      {activity && <LabelledIcon {...ICONS[activity]} label={t(`activity.${activity}`)} />}
    </>
  );
}
