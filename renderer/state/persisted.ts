import { createJSONStorage, type PersistOptions } from 'zustand/middleware';
import { banyan } from '../bridge.ts';
import { toastOnFailure } from '../ui/Toasts.tsx';

const save = (values: Record<string, string>): void => void toastOnFailure(banyan.window.remember({ values }));

/** Version 0.1.0 stored this state in localStorage. Main clears localStorage once it has saved the values. */
function moveFromLocalStorage(): Record<string, string> {
  const values: Record<string, string> = { ...localStorage };
  save(values);
  return values;
}

const current = new Map(Object.entries(banyan.environment.remembered ?? moveFromLocalStorage()));

function setItem(name: string, value: string): void {
  if (current.get(name) === value) return;
  current.set(name, value);
  save({ [name]: value });
}

/**
 * Returns options for zustand's `persist` that make a store survive a restart or a crash. Main writes the state to disk
 * under `name`, so `name` must never change.
 */
export function persistedAs<State>(name: string): PersistOptions<State> {
  const storage = createJSONStorage<State>(() => ({
    getItem: (key) => current.get(key) || null,
    setItem,
    removeItem: (key) => setItem(key, ''),
  }));
  return { name, storage };
}
