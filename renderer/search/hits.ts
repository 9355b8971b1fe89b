import { type KeyboardEvent, useEffect, useId, useState } from 'react';
import { type FileHit, MAX_QUERY_LENGTH } from '../../app/search.ts';
import { banyan } from '../bridge.ts';
import { verticalStep } from '../ui/keys.ts';

const PAGE = 8;

interface Answer {
  readonly query?: string;
  readonly hits: readonly FileHit[];
  readonly problem?: string;
}

/** A list of hits that is steered from a text box. */
export interface Hits extends Answer {
  readonly listId: string;
  readonly isIndexing: boolean;
  readonly active: FileHit | undefined;
  /** For the text box. */
  readonly aria: { readonly 'aria-controls'?: string; readonly 'aria-activedescendant'?: string };
  activate(hit: FileHit): void;
  /** Takes the keys that move through the list, and says whether this was one. */
  move(event: KeyboardEvent): boolean;
  /** The active hit for what has been typed, which the list may not show yet. */
  settle(): Promise<FileHit | undefined>;
}

const NO_ANSWER: Answer = { hits: [] };

async function search(workspaceId: string, query: string): Promise<Answer> {
  const result = await banyan.files.search({ workspaceId, query: query.slice(0, MAX_QUERY_LENGTH), partial: true });
  return result.ok ? { query, hits: result.value } : { query, hits: [], problem: result.message };
}

/** Searches while there is a `query`, and again whenever the index changes. */
export function useHits(workspaceId: string | undefined, query: string | undefined): Hits {
  const listId = useId();
  const [answer, setAnswer] = useState(NO_ANSWER);
  const [isIndexing, setIsIndexing] = useState(true);
  // By path, so that the choice stays on its file when a growing index reorders the list.
  const [choice, setChoice] = useState<{ readonly query?: string; readonly path: string }>();
  const isOpen = query !== undefined;

  useEffect(() => {
    if (workspaceId === undefined || !isOpen) return;
    let isWanted = true;
    // If it fails, so does the search, which says why.
    void banyan.files.warm({ workspaceId }).then(() => isWanted && setIsIndexing(false));
    return () => {
      isWanted = false;
      setIsIndexing(true);
      setAnswer(NO_ANSWER);
      setChoice(undefined);
    };
  }, [workspaceId, isOpen]);

  useEffect(() => {
    if (workspaceId === undefined || query === undefined) return;
    let isWanted = true;
    const ask = (): void => void search(workspaceId, query).then((next) => isWanted && setAnswer(next));
    const unsubscribe = banyan.on('files.changed', (event) => event.workspaceId === workspaceId && ask());
    ask();
    return () => {
      isWanted = false;
      unsubscribe();
    };
  }, [workspaceId, query]);

  const { hits } = answer;
  const index = Math.max(
    0,
    hits.findIndex(({ path }) => choice?.query === query && path === choice?.path),
  );
  const active = hits[index];
  const activate = ({ path }: FileHit): void => setChoice({ query, path });

  return {
    ...answer,
    listId,
    isIndexing,
    active,
    activate,
    aria: active ? { 'aria-controls': listId, 'aria-activedescendant': `${listId}-${index}` } : {},
    move(event) {
      const pages = Number(event.key === 'PageDown') - Number(event.key === 'PageUp');
      if (!active || (pages === 0 && verticalStep(event) === 0)) return false;
      event.preventDefault();
      const paged = Math.min(hits.length - 1, Math.max(0, index + pages * PAGE));
      activate(hits[(paged + verticalStep(event) + hits.length) % hits.length] as FileHit);
      return true;
    },
    async settle() {
      if (workspaceId === undefined || query === undefined || answer.query === query) return active;
      return (await search(workspaceId, query)).hits[0];
    },
  };
}
