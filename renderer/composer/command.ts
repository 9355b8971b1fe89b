/** What follows the `!`, or undefined if the text is not a command. A Chinese input method types the full-width one. */
export function commandIn(text: string): string | undefined {
  const trimmed = text.trim();
  return /^[!！]/.test(trimmed) ? trimmed.slice(1).trimStart() : undefined;
}
