import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { t } from '../bridge.ts';
import { useLog } from '../state/transcript/log.ts';
import { excerptOf, omittedCharactersIn, plainLines } from '../state/transcript/output.ts';
import { Button } from '../ui/Button.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';

interface OutputProps {
  readonly callId: string;
  /** The complete output. It is undefined while the call runs. */
  readonly final?: string;
}

function useLines({ callId, final }: OutputProps): readonly string[] {
  const text = useLog((log) => final ?? log.live[callId] ?? '');
  return useMemo(() => plainLines(text), [text]);
}

export function Output(props: OutputProps): ReactNode {
  const lines = useLines(props);
  const [isExpanded, setExpanded] = useState(false);
  if (lines.length === 0) return null;
  const { head, omitted, tail } = excerptOf(lines);
  const text = lines.join('\n');
  const omittedCharacters = omittedCharactersIn(text);
  return (
    <div className="output">
      <pre>{isExpanded ? text : head}</pre>
      {omitted > 0 && (
        <Button look="link" small aria-expanded={isExpanded} onClick={() => setExpanded(!isExpanded)}>
          {isExpanded ? t('transcript.showLess') : t('transcript.showAll', { count: omitted })}
        </Button>
      )}
      {!isExpanded && omitted > 0 && omittedCharacters > 0 && (
        <span className="faint">{t('transcript.notKept', { characters: omittedCharacters })}</span>
      )}
      {!isExpanded && tail && <pre>{tail}</pre>}
      <CopyButton label={t('transcript.copyOutput')} text={text} className="output-copy" />
    </div>
  );
}

const GLIMPSE_LINES = 4;
/** The preview is delayed, because for a quick call it would only make the transcript jump up and back. */
const GLIMPSE_AFTER_MS = 1000;

/** A preview of the last lines of a running call's output. */
export function Glimpse({ callId }: { readonly callId: string }): ReactNode {
  const lines = useLines({ callId });
  const [isDue, setDue] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setDue(true), GLIMPSE_AFTER_MS);
    return () => clearTimeout(timer);
  }, []);
  return isDue && lines.length > 0 && <pre className="glimpse">{lines.slice(-GLIMPSE_LINES).join('\n')}</pre>;
}
