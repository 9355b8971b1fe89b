import './search.css';
import { Search } from 'lucide-react';
import { type ComponentProps, type ReactNode, useEffect, useState } from 'react';
import type { Options } from '../ui/options.ts';

interface QueryBarProps<Item> extends Omit<ComponentProps<'input'>, 'list'> {
  readonly list: Options<Item>;
  /** Not called while an input method is composing: half-typed pinyin matches nothing. */
  readonly onQuery: (query: string) => void;
}

/** The text box at the top of a picker. */
export function QueryBar<Item>({ list, value, onQuery, ...input }: QueryBarProps<Item>): ReactNode {
  const [composing, setComposing] = useState<string>();
  function take(text: string, isComposing: boolean): void {
    setComposing(isComposing ? text : undefined);
    if (!isComposing) onQuery(text);
  }

  return (
    <div className="picker-bar">
      <Search />
      <input
        role="combobox"
        aria-autocomplete="list"
        aria-expanded={list.items.length > 0}
        spellCheck={false}
        value={composing ?? value}
        onChange={({ target, nativeEvent }) => take(target.value, (nativeEvent as InputEvent).isComposing)}
        onCompositionEnd={({ currentTarget }) => take(currentTarget.value, false)}
        {...list.aria}
        {...input}
      />
    </div>
  );
}

interface OptionListProps<Item> {
  readonly list: Options<Item>;
  readonly label: string;
  readonly status: string | false;
  readonly keys?: string;
  readonly tooltipOf?: (item: Item) => string;
  readonly onChoose: (item: Item) => void;
  readonly children: (item: Item) => ReactNode;
}

export function OptionList<Item>({
  list,
  label,
  status,
  keys,
  tooltipOf,
  onChoose,
  children,
}: OptionListProps<Item>): ReactNode {
  const { items, listId, active } = list;
  const activeId = list.aria['aria-activedescendant'];
  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: 'nearest' });
  }, [activeId]);

  return (
    <>
      {items.length > 0 && (
        <div id={listId} className="hits" role="listbox" tabIndex={-1} aria-label={label}>
          {items.map((item, index) => (
            <button
              key={list.keyOf(item)}
              id={`${listId}-${index}`}
              type="button"
              role="option"
              className="menu-item hit"
              tabIndex={-1}
              title={tooltipOf?.(item)}
              aria-selected={item === active}
              data-highlighted={item === active || undefined}
              // The text box keeps the focus.
              onMouseDown={(event) => event.preventDefault()}
              onPointerMove={() => item !== active && list.activate(item)}
              onClick={() => onChoose(item)}
            >
              {children(item)}
            </button>
          ))}
        </div>
      )}
      <div className="hits-footer faint">
        <span role="status">{status}</span>
        {items.length > 0 && <span className="clip">{keys}</span>}
      </div>
    </>
  );
}
