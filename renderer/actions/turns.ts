// Starting and stopping turns, and feeding each session its queue.

import { create } from 'zustand';
import type { Result } from '../../app/failure.ts';
import { banyan } from '../bridge.ts';
import { useAppState, workspaceOf } from '../state/app-state.ts';
import { sayFailed, setFeedback } from '../state/composer-feedback.ts';
import { attachmentsOf } from '../state/mentions.ts';
import { changeQueue, unqueue, useEditing, useQueues } from '../state/queues.ts';
import { runningCommandId, setPendingMessage, useLog } from '../state/transcript/log.ts';
import { toastOnFailure } from '../ui/Toasts.tsx';

/** By session id. A turn counts from the moment it is asked for, or a quick second message would jump the queue. */
const useAsked = create<Readonly<Record<string, boolean>>>(() => ({}));

/** Sessions whose last turn ended well. Any other holds its queue, and so does every one after a restart. */
const mayGoOn = new Set<string>();

export function isBusy(sessionId: string): boolean {
  return useAsked.getState()[sessionId] === true || sessionId in useAppState.getState().activity;
}

export function useIsBusy(sessionId: string | null | undefined): boolean {
  const isAsked = useAsked((asked) => asked[sessionId ?? ''] === true);
  return useAppState((state) => (sessionId ?? '') in state.activity) || isAsked;
}

/** False if nothing was logged, in which case the composer says why. */
async function takeTurn(sessionId: string, begin: () => Promise<Result<unknown>>): Promise<boolean> {
  mayGoOn.delete(sessionId);
  setFeedback(sessionId, undefined);
  useAsked.setState({ [sessionId]: true });
  const result = await begin();
  useAsked.setState({ [sessionId]: false });
  if (result.ok || result.code === 'model') return true;
  sayFailed(sessionId, result);
  return false;
}

/** Resolves at the end of the turn. If false, the text is in no log, and is the caller's to keep. */
export function sendMessage(id: string, text: string): Promise<boolean> {
  const state = useAppState.getState();
  const files = attachmentsOf(workspaceOf(state, state.sessions.byId.get(id)?.workspaceId ?? null), text);
  setPendingMessage(id, text);
  return takeTurn(id, () => banyan.sessions.send({ id, text, files }).finally(() => setPendingMessage(id, undefined)));
}

export async function retryTurn(id: string): Promise<void> {
  if (!isBusy(id)) await takeTurn(id, () => banyan.sessions.retry({ id }));
}

/** In the selected session: the turn or, without one, the command that was run last. */
export async function stopLatest(): Promise<void> {
  const log = useLog.getState();
  const callId = runningCommandId(log);
  if (log.sessionId !== null && isBusy(log.sessionId))
    await toastOnFailure(banyan.sessions.stop({ id: log.sessionId }));
  else if (callId) await toastOnFailure(banyan.running.stop({ id: callId }));
}

export async function sendNext(sessionId: string): Promise<void> {
  const next = useQueues.getState()[sessionId]?.[0];
  if (!next || isBusy(sessionId) || next.id === useEditing.getState()) return;
  unqueue(sessionId, next.id);
  const isLogged = await sendMessage(sessionId, next.text);
  if (!isLogged && useAppState.getState().sessions.byId.has(sessionId)) {
    changeQueue(sessionId, (queue) => [next, ...queue]);
  }
}

export function watchQueues(): void {
  function advance(): void {
    for (const sessionId of mayGoOn) void sendNext(sessionId);
  }
  banyan.on('sessions.logged', ({ sessionId, event }) => {
    if (event.type !== 'turn-end') return;
    if (event.outcome === 'done') mayGoOn.add(sessionId);
    else mayGoOn.delete(sessionId);
    advance();
  });
  useAppState.subscribe((state, before) => state.activity !== before.activity && advance());
  useAsked.subscribe(advance);
  useEditing.subscribe(advance);
  banyan.on('sessions.changed', ({ deleted }) => {
    for (const sessionId of deleted) changeQueue(sessionId, () => []);
  });
}
