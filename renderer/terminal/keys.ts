export type TerminalAction = 'copy' | 'paste' | 'find';

type Keys = Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey' | 'shiftKey' | 'altKey'>;

const ACTIONS: Readonly<Record<string, TerminalAction>> = { c: 'copy', v: 'paste', f: 'find' };

/** Returns the window's action for a key pressed in a terminal, or undefined if the key goes to the shell. */
export function terminalAction(keys: Keys, platform: string, hasSelection: boolean): TerminalAction | undefined {
  const action = ACTIONS[keys.key.toLowerCase()];
  if (keys.altKey) return undefined;
  if (platform === 'darwin') return keys.metaKey ? action : undefined;
  if (!keys.ctrlKey) return undefined;
  if (keys.shiftKey) return action;
  // This follows Windows Terminal. Without a selection, Ctrl+C still interrupts.
  return platform === 'win32' && (action === 'paste' || (action === 'copy' && hasSelection)) ? action : undefined;
}

/**
 * Whether a key types punctuation. An input method may turn it into `，` or `？`, which the keydown event does not show.
 */
export function isPunctuation({ key, ctrlKey, metaKey, altKey }: Keys): boolean {
  return /^[\p{P}\p{S}]$/u.test(key) && !ctrlKey && !metaKey && !altKey;
}

/** Quotes a path for a POSIX shell or, on Windows, for PowerShell, which also treats curly quotes as quotes. */
export function quoteForShell(path: string, platform: string): string {
  // Control characters are replaced, because a terminal would act on them instead of typing them.
  const text = path.replace(/\p{Cc}/gu, '?');
  if (platform === 'win32') return /^[\p{L}\p{N}_.:\\-]+$/u.test(text) ? text : `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`;
  return /^[\p{L}\p{N}_./-]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
