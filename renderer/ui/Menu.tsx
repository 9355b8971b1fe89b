import { Check, ChevronRight, type LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import { type MouseEvent, type ReactNode, useEffect, useRef } from 'react';
import { create } from 'zustand';
import { t } from '../bridge.ts';

interface Labelled {
  readonly label: string;
  readonly icon?: LucideIcon;
  /** A second line of text. */
  readonly detail?: string;
}

interface Action extends Labelled {
  readonly run: () => unknown;
  readonly shortcut?: string;
  /** If this is defined, the entry is a radio item. */
  readonly checked?: boolean;
  readonly danger?: boolean;
  readonly disabled?: boolean;
}

interface Submenu extends Labelled {
  readonly entries: readonly MenuEntry[];
}

/** An entry of a menu. `false` is skipped, so that an entry can be conditional. */
export type MenuEntry = Action | Submenu | 'separator' | false;

interface MenuState {
  readonly entries: readonly MenuEntry[];
  readonly anchor: Pick<DOMRect, 'left' | 'top' | 'width' | 'height'>;
  readonly opener: Element | null;
}

const useMenu = create<{ readonly menu?: MenuState }>(() => ({}));

/**
 * Opens a menu: at the pointer for a `contextmenu` event, and otherwise beside the clicked element. The window has one
 * shared menu component, so a list of a thousand rows needs none of its own.
 */
export function openMenu(event: MouseEvent, entries: readonly MenuEntry[]): void {
  event.preventDefault();
  const anchor =
    event.type === 'contextmenu'
      ? { left: event.clientX, top: event.clientY, width: 0, height: 0 }
      : event.currentTarget.getBoundingClientRect();
  useMenu.setState({ menu: { entries, anchor, opener: document.activeElement } });
}

function Label({ entry: { icon: Icon, label, detail } }: { readonly entry: Labelled }): ReactNode {
  return (
    <>
      {Icon && <Icon />}
      <span className="menu-label">
        <span className="clip">{label}</span>
        {detail && <span className="menu-detail clip">{detail}</span>}
      </span>
    </>
  );
}

function renderEntries(entries: readonly MenuEntry[], choose: (action: Action) => void): ReactNode {
  return [...entries.entries()].map(([position, entry]) => {
    if (entry === false) return null;
    if (entry === 'separator') return <DropdownMenu.Separator key={position} className="menu-separator" />;
    if ('entries' in entry) {
      return (
        <DropdownMenu.Sub key={position}>
          <DropdownMenu.SubTrigger className="menu-item">
            <Label entry={entry} />
            <ChevronRight />
          </DropdownMenu.SubTrigger>
          <DropdownMenu.Portal>
            <DropdownMenu.SubContent className="menu" collisionPadding={8}>
              {renderEntries(entry.entries, choose)}
            </DropdownMenu.SubContent>
          </DropdownMenu.Portal>
        </DropdownMenu.Sub>
      );
    }
    return (
      <DropdownMenu.Item
        key={position}
        className="menu-item"
        role={entry.checked === undefined ? 'menuitem' : 'menuitemradio'}
        aria-checked={entry.checked}
        data-danger={entry.danger}
        disabled={entry.disabled}
        onSelect={() => choose(entry)}
      >
        <Label entry={entry} />
        {entry.shortcut && <kbd aria-hidden>{entry.shortcut}</kbd>}
        {entry.checked && <Check />}
      </DropdownMenu.Item>
    );
  });
}

function closeMenu(): void {
  useMenu.setState({ menu: undefined });
}

/**
 * Replaces Radix's outside-press handling, which would close the menu on the second click of the double click that
 * opened it.
 */
function closeOnOutsidePress(event: Event): void {
  if (event.target instanceof Element && event.target.closest('[role="menu"]')) return;
  event.preventDefault();
  closeMenu();
}

function Dropdown({ entries, anchor, opener }: MenuState): ReactNode {
  const chosen = useRef<Action>(undefined);

  // The page is made inert, because Radix hides it from screen readers but leaves it focusable.
  useEffect(() => {
    const page = document.getElementById('root') as HTMLElement;
    page.inert = true;
    document.addEventListener('mousedown', closeOnOutsidePress);
    return () => {
      page.inert = false;
      document.removeEventListener('mousedown', closeOnOutsidePress);
    };
  }, []);

  // The action runs after the focus is restored, so that an action can move the focus elsewhere.
  function finish(event: Event): void {
    event.preventDefault();
    if (opener instanceof HTMLElement) opener.focus();
    chosen.current?.run();
  }

  const { left, top, width, height } = anchor;
  return (
    <DropdownMenu.Root open onOpenChange={closeMenu}>
      <DropdownMenu.Trigger
        className="menu-anchor"
        tabIndex={-1}
        aria-label={t('common.actions')}
        style={{ left, top, width, height }}
      />
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="menu"
          align="start"
          sideOffset={4}
          collisionPadding={8}
          loop
          onPointerDownOutside={(event) => event.preventDefault()}
          onCloseAutoFocus={finish}
        >
          {renderEntries(entries, (action) => {
            chosen.current = action;
          })}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

export function Menu(): ReactNode {
  const menu = useMenu((state) => state.menu);
  return menu && <Dropdown {...menu} />;
}
