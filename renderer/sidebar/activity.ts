import { create } from 'zustand';
import type { Session } from '../../app/session.ts';
import { banyan } from '../bridge.ts';
import { useSelection } from '../model/selection.ts';
import { useModel } from '../model/store.ts';

/** Most urgent first. */
const ACTIVITIES = ['command', 'unread', 'background', 'terminal'] as const;
export type Activity = (typeof ACTIVITIES)[number];

/** The sessions in which something finished while another was selected. */
const useUnread = create<{ readonly ids: readonly string[] }>(() => ({ ids: [] }));

export function watchUnread(): void {
  banyan.on('sessions.logged', ({ sessionId, event }) => {
    const { ids } = useUnread.getState();
    const unseen = event.type === 'command-result' && sessionId !== useSelection.getState().sessionId;
    if (unseen && !ids.includes(sessionId)) useUnread.setState({ ids: [...ids, sessionId] });
  });
  useSelection.subscribe(({ sessionId }) => {
    useUnread.setState(({ ids }) => ({ ids: ids.filter((id) => id !== sessionId) }));
  });
}

/** The most urgent state among these sessions. */
export function useActivity(sessions: readonly Session[]): Activity | undefined {
  const among = (sessionId: string): boolean => sessions.some(({ id }) => id === sessionId);
  const unread = useUnread(({ ids }) => ids.some(among));
  return useModel(({ running }) =>
    ACTIVITIES.find((activity) =>
      activity === 'unread' ? unread : running.some(({ kind, sessionId }) => kind === activity && among(sessionId)),
    ),
  );
}
