import { memo, type ReactNode, useMemo, useState } from 'react';
import { t } from '../bridge.ts';
import { Button } from '../ui/Button.tsx';
import { lazyModule, useLazyModule } from '../ui/lazy-module.ts';
import type { Token } from './highlight.ts';
import { type DiffLine, firstLines, type Hunk, parseHunks } from './hunks.ts';
import { renderTokens, useCodeLines } from './lines.tsx';
import { languageOf } from './source-text.ts';

const WORD_DIFF = lazyModule(() => import('./word-diff.ts'));

const FIRST_LINES = 200;
const MORE_LINES = 1000;
const SIGNS = { added: '+', removed: '−', same: '' } as const;

/**
 * Highlights the old or the new side of a hunk. If both sides were highlighted together, a changed quote would colour
 * the rest as a string.
 */
function useSide(
  hunk: Hunk,
  excludedKind: DiffLine['kind'],
  language: string,
): ReadonlyMap<DiffLine, readonly Token[] | undefined> {
  const side = hunk.filter(({ kind }) => kind !== excludedKind);
  const tokens = useCodeLines(side.map(({ text }) => text).join('\n'), language);
  return new Map(side.map((line, index) => [line, tokens[index]]));
}

const HunkView = memo(function HunkView({ hunk, language }: { hunk: Hunk; language: string }): ReactNode {
  const before = useSide(hunk, 'added', language);
  const after = useSide(hunk, 'removed', language);
  const marks = useLazyModule(WORD_DIFF)?.changedWords(hunk);
  return (
    <div className="diff-hunk">
      {hunk.map((line) => (
        <div key={`${line.before} ${line.after}`} className="diff-line" data-kind={line.kind}>
          <span className="diff-number">{line.before}</span>
          <span className="diff-number">{line.after}</span>
          <span className="diff-sign">{SIGNS[line.kind]}</span>
          <code>
            {renderTokens(after.get(line) ?? before.get(line) ?? [], marks?.get(line))}
            {line.isUnterminated && <span className="diff-remark">{t('diff.unterminated')}</span>}
          </code>
        </div>
      ))}
    </div>
  );
});

interface DiffViewProps {
  /** One file's hunks, in unified diff format. */
  readonly diff: string;
  /** The file name, which determines the highlighting language. */
  readonly fileName: string;
}

export function DiffView({ diff, fileName }: DiffViewProps): ReactNode {
  const hunks = useMemo(() => parseHunks(diff), [diff]);
  const [limit, setLimit] = useState(FIRST_LINES);
  const omitted = hunks.reduce((sum, hunk) => sum + hunk.length, 0) - limit;
  return (
    <figure className="diff" aria-label={t('diff.label', { name: fileName })}>
      {[...firstLines(hunks, limit).entries()].map(([position, hunk]) => (
        <HunkView key={position} hunk={hunk} language={languageOf(fileName)} />
      ))}
      {omitted > 0 && (
        <Button look="link" small onClick={() => setLimit(limit + MORE_LINES)}>
          {t('diff.showMore', { count: omitted })}
        </Button>
      )}
    </figure>
  );
}

export function LineCounts({ added, removed }: { readonly added: number; readonly removed: number }): ReactNode {
  return (
    <span className="line-counts">
      <span data-kind="added">+{added}</span> <span data-kind="removed">−{removed}</span>
    </span>
  );
}
