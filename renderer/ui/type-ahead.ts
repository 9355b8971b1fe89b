// A terminal takes a moment to open. A hidden text box captures what is typed meanwhile, so that the text reaches the
// shell instead of the element that had the focus.
let capture: { readonly box: HTMLTextAreaElement; readonly previousFocus: Element | null } | undefined;

export function startTypeAhead(): void {
  if (capture) return;
  const box = document.createElement('textarea');
  box.className = 'type-ahead';
  box.addEventListener('blur', takeTypeAhead);
  capture = { box, previousFocus: document.activeElement };
  document.body.append(box);
  box.focus();
}

/** Ends the capture, and returns the typed text with Enter as a carriage return, as a terminal sends it. */
export function takeTypeAhead(): string {
  const box = capture?.box;
  capture = undefined;
  box?.remove();
  return box?.value.replaceAll('\n', '\r') ?? '';
}

/** Discards the captured text and restores the focus, for when the terminal could not be opened. */
export function cancelTypeAhead(): void {
  if (capture?.previousFocus instanceof HTMLElement) capture.previousFocus.focus();
  takeTypeAhead();
}
