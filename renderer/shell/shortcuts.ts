import { isMac } from '../bridge.ts';
import { isBusy, stopTurn } from '../composer/turns.ts';
import { useSelection } from '../model/selection.ts';
import { showFilePicker } from '../search/picker.ts';
import { startSessionHere } from '../session/actions.ts';
import { showSettings } from '../settings/store.ts';
import { openTerminal, toggleDrawer } from '../terminal/store.ts';
import { hasCommandKey, inTerminal } from '../ui/keys.ts';

function actionFor(event: KeyboardEvent): (() => unknown) | undefined {
  if (event.altKey) return undefined;
  // By position, because some layouts and input methods put another character on this key.
  if (event.ctrlKey && event.code === 'Backquote') return event.shiftKey ? openTerminal : toggleDrawer;
  if (hasCommandKey(event) && !event.shiftKey && (event.key === ',' || event.key === '，')) return showSettings;
  // In a terminal, Ctrl with a letter is the shell's. Cmd never is.
  if (!hasCommandKey(event) || event.shiftKey || (!isMac && inTerminal(event))) return undefined;
  if (event.key.toLowerCase() === 'p') return showFilePicker;
  return event.key.toLowerCase() === 'n' ? startSessionHere : undefined;
}

/** Escape stops the turn only when nothing else had a use for it: a menu, a dialog, a text box, a drag or a terminal. */
function stopOnEscape(event: KeyboardEvent): void {
  if (event.key !== 'Escape' || event.repeat || event.defaultPrevented || inTerminal(event)) return;
  if (event.target instanceof HTMLInputElement || document.querySelector('[data-dragging="true"]')) return;
  const { sessionId } = useSelection.getState();
  if (sessionId !== null && isBusy(sessionId)) void stopTurn(sessionId);
}

export function watchShortcuts(): void {
  window.addEventListener('keydown', stopOnEscape);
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
