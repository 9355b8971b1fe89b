import { isMac } from '../bridge.ts';
import { startSessionHere } from '../session/actions.ts';
import { openTerminal, toggleDrawer } from '../terminal/store.ts';
import { hasCommandKey, inTerminal } from '../ui/keys.ts';

function actionFor(event: KeyboardEvent): (() => unknown) | undefined {
  if (event.altKey) return undefined;
  // By position, because some layouts and input methods put another character on this key.
  if (event.ctrlKey && event.code === 'Backquote') return event.shiftKey ? openTerminal : toggleDrawer;
  // In a terminal, Ctrl with a letter is the shell's. Cmd never is.
  if (!hasCommandKey(event) || event.shiftKey || (!isMac && inTerminal(event))) return undefined;
  return event.key.toLowerCase() === 'n' ? startSessionHere : undefined;
}

export function watchShortcuts(): void {
  window.addEventListener(
    'keydown',
    (event) => {
      const action = actionFor(event);
      if (!action || document.querySelector('.modal, [role="menu"]')) return;
      event.preventDefault();
      event.stopPropagation();
      if (!event.repeat) action();
    },
    { capture: true },
  );
}
