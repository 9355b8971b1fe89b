import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { banyan } from '../bridge.ts';
import { keptAs } from '../model/kept.ts';
import type { Place } from '../model/selection.ts';
import { requestFocus } from '../ui/focus.ts';

/** By session id. What is typed in a workspace that has no session is kept by the workspace's id until it has one. */
type Drafts = Readonly<Record<string, string>>;

const useDrafts = create<Drafts>()(persist((): Drafts => ({}), keptAs('drafts')));

function keysOf({ session, workspace }: Place): string[] {
  return [session?.id, workspace?.id].filter((id) => id !== undefined);
}

function draftAt(drafts: Drafts, place: Place): string {
  return (
    keysOf(place)
      .map((key) => drafts[key])
      .find(Boolean) ?? ''
  );
}

function without(keys: readonly string[]): Drafts {
  return Object.fromEntries(Object.entries(useDrafts.getState()).filter(([key]) => !keys.includes(key)));
}

export function useDraft(place: Place): string {
  return useDrafts((drafts) => draftAt(drafts, place));
}

export function setDraft(place: Place, text: string): void {
  const keys = keysOf(place);
  const [own] = keys;
  useDrafts.setState(own && text ? { ...without(keys), [own]: text } : without(keys), true);
}

/** As words of their own, with a space to go on from. */
export function appendToDraft(place: Place, words: string): void {
  const text = draftAt(useDrafts.getState(), place);
  setDraft(place, `${text}${/\S$/.test(text) ? ' ' : ''}${words} `);
  requestFocus('composer');
}

/** Puts back text that could not be sent, above whatever has been typed since. */
export function restoreDraft(place: Place, text: string): void {
  setDraft(place, [text, draftAt(useDrafts.getState(), place)].filter(Boolean).join('\n'));
}

export function forgetDeletedDrafts(): void {
  banyan.on('sessions.changed', ({ deleted }) => {
    if (deleted.length > 0) useDrafts.setState(without(deleted), true);
  });
}
