// A terminal takes a moment to open. What is typed meanwhile is the shell's, and must not go where the focus was.
let held: { readonly box: HTMLTextAreaElement; readonly before: Element | null } | undefined;

export function holdKeys(): void {
  if (held) return;
  const box = document.createElement('textarea');
  box.className = 'type-ahead';
  box.addEventListener('blur', takeKeys);
  held = { box, before: document.activeElement };
  document.body.append(box);
  box.focus();
}

/** As a terminal would have sent them. */
export function takeKeys(): string {
  const box = held?.box;
  held = undefined;
  box?.remove();
  return box?.value.replaceAll('\n', '\r') ?? '';
}

/** No terminal came, so the focus goes back. */
export function giveUpKeys(): void {
  if (held?.before instanceof HTMLElement) held.before.focus();
  takeKeys();
}
