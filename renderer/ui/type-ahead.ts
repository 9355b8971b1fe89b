// A terminal takes a moment to open. What is typed meanwhile is the shell's, and must not go where the focus was.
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

/** As a terminal would have sent them. */
export function takeTypeAhead(): string {
  const box = capture?.box;
  capture = undefined;
  box?.remove();
  return box?.value.replaceAll('\n', '\r') ?? '';
}

/** No terminal came, so the focus goes back. */
export function cancelTypeAhead(): void {
  if (capture?.previousFocus instanceof HTMLElement) capture.previousFocus.focus();
  takeTypeAhead();
}
