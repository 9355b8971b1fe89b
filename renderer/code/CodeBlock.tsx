import { Fragment, memo, type ReactNode } from 'react';
import { t } from '../bridge.ts';
import { CopyButton } from '../ui/CopyButton.tsx';
import { renderTokens, useCodeLines } from './lines.tsx';
import { splitIntoChunks } from './source-text.ts';

interface CodeProps {
  readonly code: string;
  /** A language name or file extension. It may be empty. */
  readonly language: string;
}

const Chunk = memo(function Chunk({ code, language }: CodeProps): ReactNode {
  const lines = useCodeLines(code, language);
  return (
    <code className="code-chunk">
      {[...lines.entries()].map(([position, line]) => (
        <Fragment key={position}>
          {renderTokens(line)}
          {'\n'}
        </Fragment>
      ))}
    </code>
  );
});

export function CodeBlock({ code, language }: CodeProps): ReactNode {
  return (
    <div className="code-block">
      <div className="code-block-bar">
        <span className="faint clip">{language}</span>
        <CopyButton label={t('code.copy')} text={code} />
      </div>
      <pre>
        {[...splitIntoChunks(code).entries()].map(([position, chunk]) => (
          <Chunk key={position} code={chunk} language={language} />
        ))}
      </pre>
    </div>
  );
}
