import { type ReactNode, useLayoutEffect, useRef } from 'react';
import type { TextQuery } from '../../app/text-match.ts';
import { type SearchHit, updateIsAtEnd } from '../state/transcript/log.ts';
import { holdScrollPosition } from '../state/transcript/scrolling.ts';

const HIGHLIGHT = 'found';

function rangesIn(row: Element, query: TextQuery): Range[] {
  const ranges: Range[] = [];
  const texts = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    for (const [start, end] of query.rangesIn(text.textContent ?? '')) {
      const range = new Range();
      range.setStart(text, start);
      range.setEnd(text, end);
      ranges.push(range);
    }
  }
  return ranges;
}

/** Wraps the row of a search hit. It highlights the matching words, and scrolls the first to the middle of the view. */
export function SearchHitRow({
  searchHit,
  children,
}: {
  readonly searchHit: SearchHit;
  readonly children: ReactNode;
}): ReactNode {
  const element = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    const row = element.current;
    if (!row) return;
    let ranges: Range[] = [];
    const mark = (): void => {
      ranges = rangesIn(row, searchHit.query);
      CSS.highlights.set(HIGHLIGHT, new Highlight(...ranges));
    };
    const centre = (scroller: Element): void => {
      const [first] = ranges;
      // Every ancestor is scrolled, because a long message or command has its own scroll box.
      for (let box = first?.startContainer.parentElement ?? row.parentElement; box; box = box.parentElement) {
        const view = box.getBoundingClientRect();
        box.scrollBy(0, (first ?? row).getBoundingClientRect().top - (view.top + view.height / 2));
        if (box === scroller) break;
      }
      updateIsAtEnd(scroller);
    };
    mark();
    const observer = new MutationObserver(mark);
    observer.observe(row, { childList: true, subtree: true });
    const release = holdScrollPosition(centre);
    return () => {
      release();
      observer.disconnect();
      CSS.highlights.delete(HIGHLIGHT);
    };
  }, [searchHit]);

  return (
    <div ref={element} className="transcript-found" aria-current>
      {children}
    </div>
  );
}
