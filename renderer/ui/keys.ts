import { COMMANDS, type CommandId } from '../../app/commands.ts';
import { formatShortcut, isShellKey } from '../../app/shortcuts.ts';
import { isMac } from '../bridge.ts';

/** The key code of a key press that an input method has taken. Some report it with `isComposing` already false. */
const IME_KEY_CODE = 229;

export function isImeKey(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === IME_KEY_CODE;
}

export function isFromTerminal(event: Event): boolean {
  return event.target instanceof Element && event.target.closest('.xterm') !== null;
}

/**
 * Keys that confirm or cancel an IME candidate belong to the input method. They are stopped here, ahead of every
 * handler of ours and of Radix's, so that no input has to remember it. xterm follows composition by itself.
 */
export function blockImeKeys(): void {
  window.addEventListener(
    'keydown',
    (event) => {
      if (isImeKey(event) && !isFromTerminal(event)) event.stopImmediatePropagation();
    },
    { capture: true },
  );
}

export const COMMAND_KEY: string = isMac ? '⌘' : 'Ctrl';

/** Whether Cmd on macOS, or Ctrl elsewhere, is down. */
export function hasCommandKey(event: Pick<KeyboardEvent, 'metaKey' | 'ctrlKey'>): boolean {
  return isMac ? event.metaKey : event.ctrlKey;
}

/** A command's shortcut, as hints write it. `fromTerminal` picks one that works there. */
export function shortcutOf(id: CommandId, fromTerminal = false): string | undefined {
  const shortcut = COMMANDS.get(id)?.shortcuts?.find((keys) => !(fromTerminal && isShellKey(keys, isMac)));
  return shortcut && formatShortcut(shortcut, isMac);
}

/** The same for keys that belong to one part of the window, and so are not commands. */
export const SHORTCUTS = {
  copy: isMac ? '⌘C' : 'Ctrl+Shift+C',
  paste: isMac ? '⌘V' : 'Ctrl+Shift+V',
  find: isMac ? '⌘F' : 'Ctrl+Shift+F',
  moveUp: isMac ? '⌥↑' : 'Alt+↑',
  moveDown: isMac ? '⌥↓' : 'Alt+↓',
  rename: 'F2',
  stop: 'Esc',
} as const;

/** -1 for Page Up, 1 for Page Down, and 0 for any other key. */
export function pageStep({ key }: Pick<KeyboardEvent, 'key'>): number {
  return Number(key === 'PageDown') - Number(key === 'PageUp');
}

/** -1 for ↑, 1 for ↓, and 0 for any other key. */
export function verticalStep({ key }: Pick<KeyboardEvent, 'key'>): number {
  return Number(key === 'ArrowDown') - Number(key === 'ArrowUp');
}
