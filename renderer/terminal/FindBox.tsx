import type { ISearchResultChangeEvent } from '@xterm/addon-search';
import { ArrowDown, ArrowUp, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { t } from '../bridge.ts';
import { useDrawerState } from '../state/terminals.ts';
import { IconButton } from '../ui/Button.tsx';
import { useFocusRequest } from '../ui/focus.ts';
import type { Screen } from './screen.ts';

function countText({ resultIndex, resultCount: total }: ISearchResultChangeEvent): string {
  if (total === 0) return t('terminal.find.none');
  // Above its limit of highlights, xterm no longer knows which match is the current one.
  return resultIndex < 0
    ? t('terminal.find.many', { total })
    : t('terminal.find.count', { index: resultIndex + 1, total });
}

export function FindBox({ screen }: { readonly screen: Screen }): ReactNode {
  const [query, setQuery] = useState('');
  const [results, setResults] = useState<ISearchResultChangeEvent>();
  const input = useRef<HTMLInputElement>(null);

  useFocusRequest('find', () => {
    input.current?.focus();
    input.current?.select();
  });
  useEffect(() => {
    const subscription = screen.search.onDidChangeResults(setResults);
    return () => {
      subscription.dispose();
      screen.search.clearDecorations();
    };
  }, [screen]);

  function close(): void {
    useDrawerState.setState({ findingId: undefined });
    screen.focus();
  }

  function onKeyDown(event: KeyboardEvent): void {
    // The newest output is at the bottom, so Enter searches upwards.
    if (event.key === 'Enter') screen.find(query, event.shiftKey ? 'next' : 'previous');
    if (event.key === 'Escape') close();
  }

  return (
    <search className="find">
      <input
        ref={input}
        aria-label={t('terminal.find')}
        placeholder={t('terminal.find')}
        spellCheck={false}
        value={query}
        onChange={({ target }) => {
          setQuery(target.value);
          screen.find(target.value, 'typed');
        }}
        onKeyDown={onKeyDown}
      />
      <span role="status" className="faint">
        {query && results && countText(results)}
      </span>
      <IconButton
        icon={ArrowUp}
        label={t('terminal.find.previous')}
        data-repeatable
        onClick={() => screen.find(query, 'previous')}
      />
      <IconButton
        icon={ArrowDown}
        label={t('terminal.find.next')}
        data-repeatable
        onClick={() => screen.find(query, 'next')}
      />
      <IconButton icon={X} label={t('terminal.find.close')} onClick={close} />
    </search>
  );
}
