import { commandFor } from '../../app/shortcuts.ts';
import { runCommand } from '../actions/commands.ts';
import { stopLatest } from '../actions/turns.ts';
import { banyan, isMac } from '../bridge.ts';
import { isFromTerminal } from '../ui/keys.ts';

/** Escape stops work only when nothing else had a use for it: a menu, a dialog, a text box, a drag or a terminal. */
function stopOnEscape(event: KeyboardEvent): void {
  if (event.key !== 'Escape' || event.repeat || event.defaultPrevented || isFromTerminal(event)) return;
  if (event.target instanceof HTMLInputElement || document.querySelector('[data-dragging="true"]')) return;
  void stopLatest();
}

function runShortcut(event: KeyboardEvent): void {
  const id = commandFor(event, isMac, isFromTerminal(event));
  if (!id) return;
  // Even where the command does not run: the macOS menu acts on any key that the page leaves.
  event.preventDefault();
  event.stopPropagation();
  if (!event.repeat) runCommand(id);
}

export function watchCommands(): void {
  window.addEventListener('keydown', stopOnEscape);
  window.addEventListener('keydown', runShortcut, { capture: true });
  banyan.on('command.chosen', runCommand);
}
