import { COMMANDS, type CommandId } from './commands.ts';

interface KeyPress {
  readonly key: string;
  readonly code: string;
  readonly ctrlKey: boolean;
  readonly metaKey: boolean;
  readonly shiftKey: boolean;
  readonly altKey: boolean;
}

const SYMBOLS: Readonly<Record<string, string>> = {
  Backquote: '`',
  Comma: ',',
  Slash: '/',
  Minus: '-',
  Equal: '=',
  BracketLeft: '[',
  BracketRight: ']',
};

/**
 * Returns a key's name as shortcuts spell it: its character, if a shortcut could use that character. Otherwise the name
 * comes from the key's physical position, so that Ctrl+N also works on a Cyrillic layout or in an input method.
 */
function nameOf({ key, code }: KeyPress): string {
  if (key === '+') return '=';
  if (/^[a-z0-9]$/i.test(key) || Object.values(SYMBOLS).includes(key)) return key.toUpperCase();
  return SYMBOLS[code] ?? code.replace(/^(Key|Digit)/, '');
}

/**
 * Whether a shortcut belongs to the shell while a terminal has the focus. Ctrl with a letter, `/` or `-` sends a
 * control character; Cmd never does.
 */
export function isShellKey(shortcut: string, isMac: boolean): boolean {
  return !isMac && /^Mod\+[A-Z/-]$/.test(shortcut);
}

/** Returns the command that a key press triggers, if any. */
export function commandFor(press: KeyPress, isMac: boolean, inTerminal: boolean): CommandId | undefined {
  // Windows reports AltGr as Ctrl+Alt.
  if (press.altKey || press.ctrlKey === press.metaKey) return undefined;
  // Most layouts need Shift to type a plus.
  const pressed = `${press.metaKey ? 'Cmd' : 'Ctrl'}+${press.shiftKey && press.key !== '+' ? 'Shift+' : ''}${nameOf(press)}`;
  const matches = (shortcut: string): boolean =>
    shortcut.replace('Mod', isMac ? 'Cmd' : 'Ctrl') === pressed && !(inTerminal && isShellKey(shortcut, isMac));
  return [...COMMANDS].find(([, { shortcuts }]) => shortcuts?.some(matches))?.[0];
}

const MAC_SIGNS: Readonly<Record<string, string>> = { Mod: '⌘', Ctrl: '⌃', Shift: '⇧', Tab: '⇥' };

export function formatShortcut(shortcut: string, isMac: boolean): string {
  if (!isMac) return shortcut.replace('Mod', 'Ctrl');
  const signs = shortcut.replace('Mod+Shift', 'Shift+Mod').split('+');
  return signs.map((name) => MAC_SIGNS[name] ?? name).join('');
}
