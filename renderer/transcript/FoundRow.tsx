import { type ReactNode, useLayoutEffect, useRef } from 'react';
import type { TextQuery } from '../../app/text-match.ts';
import { type Found, followIfAtEnd } from './log.ts';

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

/** The row that a search led to: its words are marked, and the first of them is brought to the middle of the view. */
export function FoundRow({ found, children }: { readonly found: Found; readonly children: ReactNode }): ReactNode {
  const element = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    const row = element.current;
    const scroller = row?.closest('.transcript-scroller');
    if (!row?.parentElement || !scroller) return;
    let ranges: Range[] = [];
    const mark = (): void => {
      ranges = rangesIn(row, found.query);
      CSS.highlights.set(HIGHLIGHT, new Highlight(...ranges));
    };
    const centre = (): void => {
      const [first] = ranges;
      // A long message or command scrolls within its row.
      for (let box = first?.startContainer.parentElement ?? row.parentElement; box; box = box.parentElement) {
        const view = box.getBoundingClientRect();
        box.scrollBy(0, (first ?? row).getBoundingClientRect().top - (view.top + view.height / 2));
        if (box === scroller) break;
      }
      followIfAtEnd(scroller);
    };
    mark();
    centre();

    // Markdown is parsed, and rows get their real heights, after the first frame. The user's first move ends the centring.
    const redrawn = new MutationObserver(mark);
    const resized = new ResizeObserver(centre);
    redrawn.observe(row, { childList: true, subtree: true });
    resized.observe(row.parentElement);
    const ending = new AbortController();
    for (const name of ['wheel', 'pointerdown', 'keydown']) {
      window.addEventListener(name, () => resized.disconnect(), {
        signal: ending.signal,
        capture: true,
        passive: true,
      });
    }
    return () => {
      ending.abort();
      redrawn.disconnect();
      resized.disconnect();
      CSS.highlights.delete(HIGHLIGHT);
    };
  }, [found]);

  return (
    <div ref={element} className="transcript-found" aria-current>
      {children}
    </div>
  );
}
