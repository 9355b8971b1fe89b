import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Session } from '../../app/session.ts';
import { banyan } from '../bridge.ts';
import { type AppState, useAppState } from '../state/app-state.ts';
import { persistedAs } from '../state/persisted.ts';
import { useSelection } from '../state/selection.ts';
import { loadSessions } from '../state/sessions.ts';

/** Most urgent first. */
const ACTIVITIES = ['waiting', 'running', 'command', 'unread', 'background', 'terminal'] as const;
export type Activity = (typeof ACTIVITIES)[number];

interface Unread {
  readonly ids: readonly string[];
}

/** The sessions in which something finished while another was selected. */
const useUnread = create<Unread>()(persist((): Unread => ({ ids: [] }), persistedAs('unread')));

function forget(gone: readonly (string | null)[]): void {
  const { ids } = useUnread.getState();
  if (ids.some((id) => gone.includes(id))) useUnread.setState({ ids: ids.filter((id) => !gone.includes(id)) });
}

export function watchUnread(): void {
  void loadSessions(useUnread.getState().ids);
  banyan.on('sessions.logged', ({ sessionId, event }) => {
    const { ids } = useUnread.getState();
    const isEnd = event.type === 'command-result' || event.type === 'turn-end';
    const unseen = isEnd && sessionId !== useSelection.getState().sessionId;
    if (unseen && !ids.includes(sessionId)) useUnread.setState({ ids: [...ids, sessionId] });
  });
  banyan.on('sessions.changed', ({ deleted }) => forget(deleted));
  useSelection.subscribe(({ sessionId }) => forget([sessionId]));
}

/** The most urgent state among these sessions. */
export function useActivity(sessions: readonly Session[]): Activity | undefined {
  const among = (sessionId: string): boolean => sessions.some(({ id }) => id === sessionId);
  const unread = useUnread(({ ids }) => ids.some(among));

  function holds(wanted: Activity, { activity, running }: AppState): boolean {
    if (wanted === 'unread') return unread;
    if (wanted === 'waiting' || wanted === 'running') return sessions.some(({ id }) => activity[id] === wanted);
    return running.some(({ kind, sessionId }) => kind === wanted && among(sessionId));
  }
  return useAppState((state) => ACTIVITIES.find((wanted) => holds(wanted, state)));
}
