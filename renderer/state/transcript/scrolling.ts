/** Some of the last page stays in view, to read on from. */
const PAGE_FRACTION = 0.85;

/** By row and not by pixel: rows that are out of sight have only estimated heights. */
export interface Bookmark {
  /** The position of the first row in view, and how far its top is below the view's. */
  readonly row: number;
  readonly offset: number;
}

const scroller = (): Element | null => document.querySelector('.transcript-scroller');
const rows = (): Element[] => [...document.querySelectorAll('.transcript-rows > *')];
const viewTop = (): number => scroller()?.getBoundingClientRect().top ?? 0;

export function scrollTranscriptByPage(step: number): void {
  const view = scroller();
  view?.scrollBy(0, step * PAGE_FRACTION * view.clientHeight);
}

export function readBookmark(): Bookmark | undefined {
  const top = viewTop();
  const boxes = rows().map((row) => row.getBoundingClientRect());
  const row = boxes.findIndex(({ bottom }) => bottom > top);
  return boxes[row] && { row, offset: boxes[row].top - top };
}

let currentHold: AbortController | undefined;

/**
 * Rows get their real heights, and Markdown is parsed, after the first frame. So `scroll` runs again at each change of
 * height, until the user's first move, the next hold, or a call of the returned function.
 */
export function holdScrollPosition(scroll: (scroller: Element) => void): () => void {
  currentHold?.abort();
  const hold = new AbortController();
  currentHold = hold;
  const view = scroller();
  const end = (): void => hold.abort();
  if (!view?.firstElementChild) return end;
  const resized = new ResizeObserver(() => scroll(view));
  resized.observe(view.firstElementChild);
  hold.signal.addEventListener('abort', () => resized.disconnect());
  for (const name of ['wheel', 'pointerdown', 'keydown']) {
    window.addEventListener(name, end, { signal: hold.signal, capture: true, passive: true });
  }
  scroll(view);
  return end;
}

/** What `holdScrollPosition` needs to hold a bookmark. */
export function scrollToBookmark({ row, offset }: Bookmark): (scroller: Element) => void {
  const element = rows()[row];
  return (view) => element?.isConnected && view.scrollBy(0, element.getBoundingClientRect().top - viewTop() - offset);
}
