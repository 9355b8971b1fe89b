/** Some of the last page stays in view, to read on from. */
const PAGE_SHARE = 0.85;

export function pageTranscript(step: number): void {
  const scroller = document.querySelector('.transcript-scroller');
  scroller?.scrollBy(0, step * PAGE_SHARE * scroller.clientHeight);
}
