import { type KeyboardEvent, useId, useState } from 'react';
import { pageStep, verticalStep } from './keys.ts';

const PAGE = 8;

/** A list that is steered from a text box. */
export interface Options<Item> {
  readonly items: readonly Item[];
  readonly listId: string;
  readonly active: Item | undefined;
  /** For the text box. */
  readonly aria: { readonly 'aria-controls'?: string; readonly 'aria-activedescendant'?: string };
  keyOf(item: Item): string;
  activate(item: Item): void;
  /** Takes the keys that move through the list, and says whether this was one. */
  move(event: KeyboardEvent): boolean;
}

/** The choice stays on its item when late results reorder the list, and returns to the top when `query` changes. */
export function useOptions<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => string,
  query: string | undefined,
): Options<Item> {
  const listId = useId();
  const [choice, setChoice] = useState<{ readonly query?: string; readonly key: string }>();
  if (choice && choice.query !== query) setChoice(undefined);
  const index = Math.max(
    0,
    items.findIndex((item) => keyOf(item) === choice?.key),
  );
  const active = items[index];
  const activate = (item: Item): void => setChoice({ query, key: keyOf(item) });
  return {
    items,
    listId,
    active,
    keyOf,
    activate,
    aria: active ? { 'aria-controls': listId, 'aria-activedescendant': `${listId}-${index}` } : {},
    move(event) {
      const pages = pageStep(event);
      if (!active || (pages === 0 && verticalStep(event) === 0)) return false;
      event.preventDefault();
      const paged = Math.min(items.length - 1, Math.max(0, index + pages * PAGE));
      activate(items[(paged + verticalStep(event) + items.length) % items.length] as Item);
      return true;
    },
  };
}
