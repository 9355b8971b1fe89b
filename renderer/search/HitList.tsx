import './search.css';
import { File, Folder } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { type FileHit, labelledName } from '../../app/search.ts';
import { t } from '../bridge.ts';
import { Note } from '../ui/Note.tsx';
import type { Hits } from './hits.ts';

/** One stretch of the hit's labelled name, with what matched marked. */
function marked(hit: FileHit, from: number, to: number): ReactNode {
  const text = labelledName(hit);
  const parts: ReactNode[] = [];
  let at = from;
  for (const range of hit.ranges) {
    const [start, end] = [Math.max(range[0], from), Math.min(range[1], to)];
    if (start >= end) continue;
    parts.push(text.slice(at, start), <mark key={start}>{text.slice(start, end)}</mark>);
    at = end;
  }
  return [...parts, text.slice(at, to)];
}

function HitText({ hit }: { readonly hit: FileHit }): ReactNode {
  const text = labelledName(hit);
  const nameStart = hit.relativePath ? text.lastIndexOf('/') + 1 : 0;
  return (
    <>
      {hit.isDirectory ? <Folder /> : <File />}
      <span className="hit-name clip">
        {marked(hit, nameStart, text.length)}
        {hit.isDirectory && '/'}
      </span>
      <span className="hit-folder faint clip">
        <bdi>{marked(hit, hit.member.length + 1, Math.max(0, nameStart - 1))}</bdi>
      </span>
      <span className="badge">
        <span className="clip">{marked(hit, 0, hit.member.length)}</span>
      </span>
    </>
  );
}

interface HitListProps {
  readonly list: Hits;
  readonly keys: string;
  readonly onChoose: (hit: FileHit) => void;
}

export function HitList({ list, keys, onChoose }: HitListProps): ReactNode {
  const { hits, listId, active, problem, isIndexing } = list;
  const activeId = list.aria['aria-activedescendant'];
  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: 'nearest' });
  }, [activeId]);

  const isEmpty = hits.length === 0 && list.query !== undefined && !isIndexing && !problem;
  return (
    <>
      {problem && <Note tone="error">{problem}</Note>}
      {hits.length > 0 && (
        <div id={listId} className="hits" role="listbox" tabIndex={-1} aria-label={t('search.results')}>
          {hits.map((hit, index) => (
            <button
              key={hit.path}
              id={`${listId}-${index}`}
              type="button"
              role="option"
              className="menu-item hit"
              tabIndex={-1}
              title={hit.path}
              aria-selected={hit === active}
              data-highlighted={hit === active || undefined}
              // The text box keeps the focus.
              onMouseDown={(event) => event.preventDefault()}
              onPointerMove={() => hit !== active && list.activate(hit)}
              onClick={() => onChoose(hit)}
            >
              <HitText hit={hit} />
            </button>
          ))}
        </div>
      )}
      <div className="hits-footer faint">
        <span role="status">{isEmpty ? t('search.nothing') : isIndexing && t('search.indexing')}</span>
        {hits.length > 0 && <span className="clip">{keys}</span>}
      </div>
    </>
  );
}
