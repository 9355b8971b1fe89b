import { createJSONStorage, type PersistOptions } from 'zustand/middleware';
import { banyan } from '../bridge.ts';
import { reported } from '../ui/Toasts.tsx';

/** Left to itself, Chromium holds writes for five seconds or more, and a crash would take them. */
const FLUSH_MS = 400;

let isFlushDue = false;

function flush(): void {
  isFlushDue = false;
  void reported(banyan.window.flushStorage());
}

function setItem(name: string, value: string): void {
  localStorage.setItem(name, value);
  if (!isFlushDue) setTimeout(flush, FLUSH_MS);
  isFlushDue = true;
}

/** Options for zustand's `persist`, for state that outlasts a restart or a crash. */
export function keptAs<State>(name: string): PersistOptions<State> {
  const storage = createJSONStorage<State>(() => ({
    getItem: (key) => localStorage.getItem(key),
    setItem,
    removeItem: (key) => localStorage.removeItem(key),
  }));
  return { name, storage };
}
