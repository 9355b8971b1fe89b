import { Fragment, memo, type ReactNode } from 'react';
import { t } from '../bridge.ts';
import { CopyButton } from '../ui/CopyButton.tsx';
import { drawTokens, useCodeLines } from './lines.tsx';
import { stretchesOf } from './source.ts';

interface CodeProps {
  readonly code: string;
  /** A language's name or extension. May be empty. */
  readonly language: string;
}

const Stretch = memo(function Stretch({ code, language }: CodeProps): ReactNode {
  const lines = useCodeLines(code, language);
  return (
    <code className="code-stretch">
      {[...lines.entries()].map(([position, line]) => (
        <Fragment key={position}>
          {drawTokens(line)}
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
        {[...stretchesOf(code).entries()].map(([position, stretch]) => (
          <Stretch key={position} code={stretch} language={language} />
        ))}
      </pre>
    </div>
  );
}
