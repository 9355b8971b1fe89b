import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { banyan } from '../bridge.ts';
import { persistedAs } from '../state/persisted.ts';
import type { Selected } from '../state/selection.ts';
import { requestFocus } from '../ui/focus.ts';

/** By session id. What is typed in a workspace that has no session is kept by the workspace's id until it has one. */
type Drafts = Readonly<Record<string, string>>;

const useDrafts = create<Drafts>()(persist((): Drafts => ({}), persistedAs('drafts')));

function keysOf({ session, workspace }: Selected): string[] {
  return [session?.id, workspace?.id].filter((id) => id !== undefined);
}

function draftAt(drafts: Drafts, selected: Selected): string {
  return (
    keysOf(selected)
      .map((key) => drafts[key])
      .find(Boolean) ?? ''
  );
}

function without(keys: readonly string[]): Drafts {
  return Object.fromEntries(Object.entries(useDrafts.getState()).filter(([key]) => !keys.includes(key)));
}

export function useDraft(selected: Selected): string {
  return useDrafts((drafts) => draftAt(drafts, selected));
}

export function setDraft(selected: Selected, text: string): void {
  const keys = keysOf(selected);
  const [own] = keys;
  useDrafts.setState(own && text ? { ...without(keys), [own]: text } : without(keys), true);
}

/** As words of their own, with a space to go on from. */
export function appendToDraft(selected: Selected, words: string): void {
  const text = draftAt(useDrafts.getState(), selected);
  setDraft(selected, `${text}${/\S$/.test(text) ? ' ' : ''}${words} `);
  requestFocus('composer');
}

/** Puts back text that could not be sent, above whatever has been typed since. */
export function restoreDraft(selected: Selected, text: string): void {
  setDraft(selected, [text, draftAt(useDrafts.getState(), selected)].filter(Boolean).join('\n'));
}

export function forgetDeletedDrafts(): void {
  banyan.on('sessions.changed', ({ deleted }) => {
    if (deleted.length > 0) useDrafts.setState(without(deleted), true);
  });
}
