export type TerminalAction = 'copy' | 'paste' | 'find';

type Keys = Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey' | 'shiftKey' | 'altKey'>;

const ACTIONS: Readonly<Record<string, TerminalAction>> = { c: 'copy', v: 'paste', f: 'find' };

/** The few keys that are the window's while a terminal has the focus. Every other key is the shell's. */
export function terminalAction(keys: Keys, platform: string, hasSelection: boolean): TerminalAction | undefined {
  const action = ACTIONS[keys.key.toLowerCase()];
  if (keys.altKey) return undefined;
  if (platform === 'darwin') return keys.metaKey ? action : undefined;
  if (!keys.ctrlKey) return undefined;
  if (keys.shiftKey) return action;
  // As in Windows Terminal. Without a selection, Ctrl+C still interrupts.
  return platform === 'win32' && (action === 'paste' || (action === 'copy' && hasSelection)) ? action : undefined;
}

/** An input method may turn such a key into `，` or `？`. Only the text that follows its keydown says which. */
export function isPunctuation({ key, ctrlKey, metaKey, altKey }: Keys): boolean {
  return /^[\p{P}\p{S}]$/u.test(key) && !ctrlKey && !metaKey && !altKey;
}

/** A path as one word for a POSIX shell or, on Windows, for PowerShell, which also ends a string at a curly quote. */
export function quoteForShell(path: string, platform: string): string {
  // A terminal would act on a control character instead of typing it.
  const text = path.replace(/\p{Cc}/gu, '?');
  if (platform === 'win32') return /^[\p{L}\p{N}_.:\\-]+$/u.test(text) ? text : `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`;
  return /^[\p{L}\p{N}_./-]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
