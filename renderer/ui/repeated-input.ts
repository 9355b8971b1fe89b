// Makes one gesture trigger only one action. The first click or key press often changes the page: a row disappears, a
// dialog opens, the focus moves. The rest of a double click, or a held key, would then act on something unseen.

const CONTROL = 'button, a, label, summary, [role="option"], [role^="menuitem"]';
const TEXT_BOX = 'textarea, input:not([type="checkbox"], [type="radio"])';
/** Keys that press, confirm, delete or dismiss. Others, such as the arrows, are meant to be held. */
const ACTIVATION_KEYS: ReadonlySet<string> = new Set(['Enter', ' ', 'Delete', 'Escape']);

/** Returns an event's target. Any element inside a control or a terminal counts as that control or terminal. */
function targetControl({ target }: Event): Element | undefined {
  return target instanceof Element ? (target.closest(`${CONTROL}, .xterm`) ?? target) : undefined;
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function ignoreRepeatedClicks(): void {
  let firstTarget: Element | undefined;

  /**
   * Whether to let through the second or a later click of a series. `detail` counts clicks within the double-click
   * time.
   */
  function isAllowed(event: MouseEvent): boolean {
    const control = targetControl(event);
    if (control !== firstTarget) return false;
    if (event.type === 'dblclick' || control?.hasAttribute('data-repeatable')) return true;
    // On text, a second press selects a word and a third a line. On a control, it would only take the focus back.
    return event.type === 'mousedown' && !control?.matches(CONTROL);
  }

  function onMouse(event: MouseEvent): void {
    if (event.detail > 1 && !isAllowed(event)) swallow(event);
    else if (event.type === 'mousedown') firstTarget = targetControl(event);
  }

  for (const type of ['mousedown', 'click', 'auxclick', 'dblclick'] as const) {
    window.addEventListener(type, onMouse, { capture: true });
  }
}

function ignoreHeldKeys(): void {
  let firstTarget: EventTarget | null = null;

  function onKeyDown(event: KeyboardEvent): void {
    const { key, repeat, target } = event;
    if (!repeat) firstTarget = target;
    if (!repeat || !ACTIVATION_KEYS.has(key) || !(target instanceof Element)) return;
    // A held key keeps typing in a text box or a terminal, and a held Space keeps scrolling.
    const mayRepeat = target.matches(TEXT_BOX) || (key === ' ' && !target.matches(`${CONTROL}, input`));
    if (target !== firstTarget || !mayRepeat) swallow(event);
  }

  window.addEventListener('keydown', onKeyDown, { capture: true });
}

/**
 * Stops the later clicks of a double click, and the repeats of a held key, ahead of every other handler. A button that
 * is meant to be clicked in quick succession, such as Next match, opts out with `data-repeatable`. Only mouse events
 * are filtered, because pointer events carry no click count. Actions must therefore use mouse events, not pointer
 * events.
 */
export function ignoreRepeatedInput(): void {
  ignoreRepeatedClicks();
  ignoreHeldKeys();
}
