import { create } from 'zustand';
import type { Events } from '../../app/bridge.ts';
import type { LoggedEvent } from '../../app/session.ts';
import { banyan } from '../bridge.ts';
import { createBatch } from '../model/batch.ts';
import { useSelection } from '../model/selection.ts';
import { type Live, settle } from './live.ts';
import { mergeEvents } from './rows.ts';

const PAGE = 100;
/** While the user follows the end, older events are let go, so a day's work draws as fast as a minute's. */
const MAX_FOLLOWED = 4 * PAGE;

/** The loaded part of the selected session's log. */
interface Log {
  readonly sessionId: string | null;
  readonly events: readonly LoggedEvent[];
  /** By call id. Only the output of that call listens to its entry. */
  readonly live: Live;
  readonly loading: boolean;
  readonly problem: string | undefined;
  /** Whether the view is at the end, or has been asked to go there. */
  readonly following: boolean;
}

const EMPTY: Log = { sessionId: null, events: [], live: {}, loading: false, problem: undefined, following: true };

export const useLog = create<Log>(() => EMPTY);

export function follow(following = true): void {
  useLog.setState({ following });
}

export function lastCommand(): string | undefined {
  return useLog.getState().events.findLast((event) => event.type === 'command')?.command;
}

/** Whether the transcript ends with this failure, so that it need not be said twice. */
export function useEndsWithFailure(message: string | undefined): boolean {
  return useLog(({ events }) => {
    const last = events.at(-1);
    return last?.type === 'command-result' && last.outcome === 'failed' && last.message === message;
  });
}

const updates = createBatch<Events['sessions.logged' | 'sessions.output']>((batch) => {
  const log = useLog.getState();
  let { live } = log;
  const arrived: LoggedEvent[] = [];
  for (const update of batch) {
    if (update.sessionId !== log.sessionId) continue;
    if ('event' in update) {
      arrived.push(update.event);
      live = settle(live, update.event);
    } else {
      const { callId, replace, text } = update;
      live = { ...live, [callId]: (replace ? '' : (live[callId] ?? '')) + text };
    }
  }
  const events = mergeEvents(log.events, arrived);
  const trim = log.following && !log.loading && events.length > MAX_FOLLOWED;
  useLog.setState({ live, events: trim ? events.slice(-MAX_FOLLOWED / 2) : events });
});

/** Loads the page before what is loaded, or at first the newest. */
export async function loadPage(): Promise<void> {
  const { sessionId, events, loading } = useLog.getState();
  if (sessionId === null || loading) return;
  const before = events[0]?.seq;
  useLog.setState({ loading: true, problem: undefined });
  const result = await banyan.sessions.log({ id: sessionId, before, limit: PAGE });
  // Output that arrived before the page is in it, and must not be added again.
  updates.flush();
  const log = useLog.getState();
  // A page for a view that has since been left, or left and opened afresh, would leave a gap.
  if (log.sessionId !== sessionId || (before !== undefined && log.events[0]?.seq !== before)) return;
  if (!result.ok) useLog.setState({ loading: false, problem: result.message });
  else {
    const live = before === undefined ? result.value.live : log.live;
    useLog.setState({ loading: false, events: mergeEvents(log.events, result.value.events), live });
  }
}

export function watchLog(): void {
  function open({ sessionId }: { readonly sessionId: string | null }): void {
    if (sessionId === useLog.getState().sessionId) return;
    useLog.setState({ ...EMPTY, sessionId });
    void loadPage();
  }
  for (const name of ['sessions.logged', 'sessions.output'] as const) {
    banyan.on(name, (update) => {
      if (update.sessionId !== useLog.getState().sessionId) return;
      updates.add(update);
      // Nothing follows a command's result, and someone is waiting for it.
      if ('event' in update && update.event.type === 'command-result') updates.flush();
    });
  }
  open(useSelection.getState());
  useSelection.subscribe(open);
}
