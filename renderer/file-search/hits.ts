import { useEffect, useState } from 'react';
import { type FileHit, MAX_QUERY_LENGTH } from '../../app/search.ts';
import { banyan } from '../bridge.ts';
import { type ListboxState, useListbox } from '../ui/Listbox.tsx';

interface Answer {
  readonly query?: string;
  readonly hits: readonly FileHit[];
  readonly problem?: string;
}

/** A list of hits that is steered from a text box. */
export interface Hits extends Answer, ListboxState<FileHit> {
  readonly isIndexing: boolean;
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
  const [answer, setAnswer] = useState(NO_ANSWER);
  const [isIndexing, setIsIndexing] = useState(true);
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

  const options = useListbox(answer.hits, ({ path }) => path, query);
  return {
    ...answer,
    ...options,
    isIndexing,
    async settle() {
      if (workspaceId === undefined || query === undefined || answer.query === query) return options.active;
      return (await search(workspaceId, query)).hits[0];
    },
  };
}
