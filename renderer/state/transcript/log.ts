import { create } from 'zustand';
import type { Events } from '../../../app/bridge.ts';
import type { LoggedEvent } from '../../../app/events/events.ts';
import type { TextQuery } from '../../../app/text-match.ts';
import { banyan } from '../../bridge.ts';
import { createBatch } from '../batch.ts';
import { useSelection } from '../selection.ts';
import { type Live, settle } from './live.ts';
import { lastStretch, mergeEvents } from './rows.ts';
import { type Bookmark, readBookmark } from './scrolling.ts';

export const PAGE_SIZE = 100;
/** While the user follows the end, older events are let go, so a day's work draws as fast as a minute's. */
const MAX_FOLLOWED = 4 * PAGE_SIZE;
/** So many sessions keep some events after they are left, so that going back shows no empty frame. */
const MAX_RECENT = 5;

/** Within this many pixels of the end counts as being there. */
const END_TOLERANCE_PX = 8;

export interface SearchHit {
  readonly seq: number;
  readonly query: TextQuery;
}

/** The loaded part of the selected session's log. */
interface Log {
  readonly sessionId: string | null;
  /** In order. They reach the end of the log, but there is a gap after the page of a hit that lies far back. */
  readonly events: readonly LoggedEvent[];
  /** By call id. Only the output of that call listens to its entry. */
  readonly live: Live;
  readonly loading: boolean;
  /** Why the page before `before` could not be loaded. */
  readonly error: { readonly message: string; readonly before?: number } | undefined;
  readonly searchHit: SearchHit | undefined;
  /** Where the reader was when they left this session. */
  readonly bookmark: Bookmark | undefined;
  /** A message that has left the composer and is not in the log yet. */
  readonly sending: string | undefined;
  /** Whether the view is at the end, or has been asked to go there. */
  readonly following: boolean;
}

const EMPTY: Log = {
  sessionId: null,
  events: [],
  live: {},
  loading: false,
  error: undefined,
  searchHit: undefined,
  bookmark: undefined,
  sending: undefined,
  following: true,
};

export const useLog = create<Log>(() => EMPTY);

/** A call on a page before a gap may lack its result, so that page is let go on returning to the end. */
export function setFollowing(following: boolean): void {
  const log = useLog.getState();
  if (following === log.following) return;
  const events = following ? lastStretch(log.events) : log.events;
  useLog.setState({ following, ...(events !== log.events && { events, searchHit: undefined }) });
}

export function followIfAtEnd(scroller: Element): void {
  setFollowing(scroller.scrollTop > -END_TOLERANCE_PX);
}

export function setPendingMessage(sessionId: string, sending: string | undefined): void {
  updates.flush();
  if (sessionId === useLog.getState().sessionId) useLog.setState({ sending });
}

export function lastCommand(): string | undefined {
  return useLog.getState().events.findLast((event) => event.type === 'command')?.command;
}

/** The call id of the `!` command that is still running, if nothing has been sent since. */
export function runningCommandId({ events }: Log): string | undefined {
  const last = events.findLast((event) => event.type === 'command' || event.type === 'turn');
  if (last?.type !== 'command') return undefined;
  return events.some((event) => event.type === 'command-result' && event.callId === last.callId)
    ? undefined
    : last.callId;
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
  let { live, sending } = log;
  const arrived: LoggedEvent[] = [];
  for (const update of batch) {
    if (update.sessionId !== log.sessionId) continue;
    if ('event' in update) {
      arrived.push(update.event);
      if (update.event.type === 'user') sending = undefined;
      live = settle(live, update.event);
    } else {
      const { callId, replace, text } = update;
      live = { ...live, [callId]: (replace ? '' : (live[callId] ?? '')) + text };
    }
  }
  const events = mergeEvents(log.events, arrived);
  const trim = log.following && !log.loading && events.length > MAX_FOLLOWED;
  useLog.setState({
    live,
    sending,
    events,
    ...(trim && { events: events.slice(-MAX_FOLLOWED / 2), searchHit: undefined }),
  });
});

/** Loads the page before that `seq`, or the newest. `extraState` takes effect as the page appears. */
export async function loadPage(before?: number, extraState?: Partial<Log>): Promise<void> {
  const { sessionId } = useLog.getState();
  if (sessionId === null) return;
  useLog.setState({ loading: true, error: undefined });
  const result = await banyan.sessions.log({ id: sessionId, before, limit: PAGE_SIZE });
  // Output that arrived before the page is in it, and must not be added again.
  updates.flush();
  const log = useLog.getState();
  if (log.sessionId !== sessionId) return;
  if (!result.ok) useLog.setState({ loading: false, error: { message: result.message, before } });
  else {
    const events = mergeEvents(log.events, result.value.events);
    const newest = before === undefined && {
      events: log.following ? lastStretch(events) : events,
      live: result.value.live,
    };
    useLog.setState({ loading: false, events, ...newest, ...extraState });
  }
}

/** Brings a search's hit in the selected session into view. Only its own page is loaded, however far back that is. */
export function showSearchHit(searchHit: SearchHit): Promise<void> {
  return loadPage(searchHit.seq + PAGE_SIZE / 2, { searchHit, following: false });
}

function toCacheEntry({ sessionId, events, following }: Log): Partial<Log> {
  const bookmark = following || events.length > MAX_FOLLOWED ? undefined : readBookmark();
  return bookmark ? { sessionId, events, following, bookmark } : { sessionId, events: events.slice(-PAGE_SIZE) };
}

export function watchLog(): void {
  let recent: Partial<Log>[] = [];
  function open({ sessionId }: { readonly sessionId: string | null }): void {
    if (sessionId === useLog.getState().sessionId) return;
    const cached = recent.find((log) => log.sessionId === sessionId);
    recent = [toCacheEntry(useLog.getState()), ...recent.filter((log) => log !== cached)].slice(0, MAX_RECENT);
    useLog.setState({ ...EMPTY, ...cached, sessionId });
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
