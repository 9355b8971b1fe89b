import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { Result } from '../../app/failure.ts';
import { Note } from './Note.tsx';

const MAX_SHOWN = 3;
const LIFETIME_MS = 12_000;

interface Toast {
  readonly message: string;
}

const useToasts = create<{ readonly toasts: readonly Toast[] }>(() => ({ toasts: [] }));

function dismiss(toast: Toast): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other !== toast) }));
}

/** For a problem whose action has no place of its own to show it, such as a menu item's or a drop's. */
export function showProblem(message: string): void {
  const toast = { message };
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter((other) => other.message !== message), toast].slice(-MAX_SHOWN),
  }));
  setTimeout(() => dismiss(toast), LIFETIME_MS);
}

/** The call's value. If it failed, the user is told and there is none. */
export async function reported<T>(call: Promise<Result<T> | undefined>): Promise<T | undefined> {
  const result = await call;
  if (result?.ok === false) showProblem(result.message);
  return result?.ok ? result.value : undefined;
}

export function Toasts(): ReactNode {
  const toasts = useToasts((state) => state.toasts);
  return (
    <div className="toasts" aria-live="polite">
      {toasts.map((toast) => (
        <Note key={toast.message} tone="error" onDismiss={() => dismiss(toast)}>
          {toast.message}
        </Note>
      ))}
    </div>
  );
}
