import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { persistedAs } from './persisted.ts';

export interface Queued {
  readonly id: string;
  readonly text: string;
}

const NONE: readonly Queued[] = [];

/** Messages typed during a turn, by session id, in the order in which they will be sent. */
export const useQueues = create<Readonly<Record<string, readonly Queued[]>>>()(
  persist(() => ({}), persistedAs('queues')),
);

/** The id of the message that is being edited. It is not sent half-changed. */
export const useEditing = create<string | null>(() => null);

export function useQueue(sessionId: string): readonly Queued[] {
  return useQueues((queues) => queues[sessionId] ?? NONE);
}

export function changeQueue(sessionId: string, change: (queue: readonly Queued[]) => readonly Queued[]): void {
  const { [sessionId]: queue = NONE, ...others } = useQueues.getState();
  const next = change(queue);
  useQueues.setState(next.length > 0 ? { ...others, [sessionId]: next } : others, true);
}

export function enqueue(sessionId: string, text: string): void {
  changeQueue(sessionId, (queue) => [...queue, { id: crypto.randomUUID(), text }]);
}

export function unqueue(sessionId: string, id: string): void {
  changeQueue(sessionId, (queue) => queue.filter((message) => message.id !== id));
}
