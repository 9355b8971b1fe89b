import { File, Folder } from 'lucide-react';
import type { ReactNode } from 'react';
import { type FileHit, labelledName } from '../../app/search.ts';
import { t } from '../bridge.ts';
import { Listbox } from '../ui/Listbox.tsx';
import { markRanges } from '../ui/mark-ranges.tsx';
import { Note } from '../ui/Note.tsx';
import type { Hits } from './hits.ts';

function HitText({ hit }: { readonly hit: FileHit }): ReactNode {
  const text = labelledName(hit);
  const nameStart = hit.relativePath ? text.lastIndexOf('/') + 1 : 0;
  return (
    <>
      {hit.isDirectory ? <Folder /> : <File />}
      <span className="hit-name clip">
        {markRanges(text, hit.ranges, nameStart, text.length)}
        {hit.isDirectory && '/'}
      </span>
      <span className="hit-folder faint clip">
        <bdi>{markRanges(text, hit.ranges, hit.member.length + 1, Math.max(0, nameStart - 1))}</bdi>
      </span>
      <span className="badge">
        <span className="clip">{markRanges(text, hit.ranges, 0, hit.member.length)}</span>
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
  const { hits, problem, isIndexing } = list;
  const isEmpty = hits.length === 0 && list.query !== undefined && !isIndexing && !problem;
  return (
    <>
      {problem && <Note tone="error">{problem}</Note>}
      <Listbox
        list={list}
        label={t('search.results')}
        status={isEmpty ? t('search.nothing') : isIndexing && t('search.indexing')}
        keys={keys}
        tooltipOf={({ path }) => path}
        onChoose={onChoose}
      >
        {(hit) => <HitText hit={hit} />}
      </Listbox>
    </>
  );
}
