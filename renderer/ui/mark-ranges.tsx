import type { ReactNode } from 'react';
import type { Range } from '../../app/search.ts';

/** Renders `text` between `from` and `to`, with `ranges` in `<mark>` elements. The ranges index the whole text. */
export function markRanges(text: string, ranges: readonly Range[], from = 0, to = text.length): ReactNode {
  const parts: ReactNode[] = [];
  let at = from;
  for (const range of ranges) {
    const [start, end] = [Math.max(range[0], from), Math.min(range[1], to)];
    if (start >= end) continue;
    parts.push(text.slice(at, start), <mark key={start}>{text.slice(start, end)}</mark>);
    at = end;
  }
  return [...parts, text.slice(at, to)];
}
