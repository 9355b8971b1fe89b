import './code.css';
import { type ReactNode, useMemo } from 'react';
import { onDemand, useOnDemand } from '../ui/on-demand.ts';
import type { Token } from './highlight.ts';

const HIGHLIGHTER = onDemand(() => import('./highlight.ts'));

function drawTokens(tokens: readonly Token[]): ReactNode {
  return [...tokens.entries()].map(([position, { text, className }]) =>
    className ? (
      <span key={position} className={className}>
        {text}
      </span>
    ) : (
      text
    ),
  );
}

/** Each line of `text`: highlighted where that is possible, and plain until then. */
export function useCodeLines(text: string, language: string): readonly ReactNode[] {
  const highlighter = useOnDemand(HIGHLIGHTER);
  return useMemo(
    () => highlighter?.highlight(text, language)?.map(drawTokens) ?? text.split('\n'),
    [highlighter, text, language],
  );
}
