import { Activity, Check, CircleStop, Copy, LoaderCircle, ShieldX, X } from 'lucide-react';
import { memo, type ReactNode, useMemo, useState } from 'react';
import type { CommandResult } from '../../app/session.ts';
import { banyan, t } from '../bridge.ts';
import { StopButton } from '../running/StopButton.tsx';
import { RefusalNote } from '../sandbox/RefusalNote.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { formatDuration } from '../ui/format.ts';
import { Mark } from '../ui/Mark.tsx';
import { Note } from '../ui/Note.tsx';
import { Elapsed } from '../ui/Time.tsx';
import { showProblem } from '../ui/Toasts.tsx';
import { useLog } from './log.ts';
import { excerptOf, plainLines } from './output.ts';
import type { EventOf } from './rows.ts';

function Output({ callId, final }: { readonly callId: string; readonly final?: string }): ReactNode {
  const text = useLog((log) => final ?? log.live[callId] ?? '');
  const lines = useMemo(() => plainLines(text), [text]);
  const [whole, setWhole] = useState(false);
  const [copied, setCopied] = useState(false);
  if (lines.length === 0) return null;
  const { head, omitted, tail } = excerptOf(lines);

  async function copy(): Promise<void> {
    const result = await banyan.desktop.copy({ text: lines.join('\n') });
    if (result.ok) setCopied(true);
    else showProblem(result.message);
  }

  return (
    <div className="output">
      <pre>{whole ? lines.join('\n') : head}</pre>
      {omitted > 0 && (
        <Button look="link" small aria-expanded={whole} onClick={() => setWhole(!whole)}>
          {whole ? t('transcript.showLess') : t('transcript.showAll', { count: omitted })}
        </Button>
      )}
      {!whole && tail && <pre>{tail}</pre>}
      <IconButton
        icon={copied ? Check : Copy}
        label={t(copied ? 'transcript.copied' : 'transcript.copyOutput')}
        className="output-copy"
        onClick={copy}
        onPointerLeave={() => setCopied(false)}
        onBlur={() => setCopied(false)}
      />
    </div>
  );
}

function Sign({ result }: { readonly result?: CommandResult }): ReactNode {
  if (!result) return <Mark icon={LoaderCircle} label={t('activity.command')} className="sign-good spinning" />;
  if (result.outcome === 'failed') return <ShieldX className="warning" />;
  if (result.outcome !== 'exited') return <CircleStop className="sign-neutral" />;
  if (result.exitCode !== 0) return <X className="sign-bad" />;
  return <Mark icon={Check} label={t('transcript.exitCode', { code: 0 })} className="sign-good" />;
}

function Outcome({ result: { outcome, exitCode } }: { readonly result: CommandResult }): ReactNode {
  if (outcome === 'stopped') return <span className="badge">{t('transcript.stopped')}</span>;
  if (outcome === 'interrupted') {
    return (
      <span className="badge" title={t('transcript.interruptedHint')}>
        {t('transcript.interrupted')}
      </span>
    );
  }
  if (!exitCode) return null;
  return (
    <span className="badge" data-tone="error">
      {t('transcript.exitCode', { code: exitCode })}
    </span>
  );
}

interface CommandRowProps {
  readonly event: EventOf<'command'>;
  readonly result?: CommandResult;
}

export const CommandRow = memo(function CommandRow({
  event: { callId, command, at },
  result,
}: CommandRowProps): ReactNode {
  return (
    <article className="command">
      <div className="command-line">
        <span className="command-sign">
          <Sign result={result} />
        </span>
        <code className="command-text">{command}</code>
        {result && <Outcome result={result} />}
        <span className="command-time faint" title={new Date(at).toLocaleString(banyan.environment.language)}>
          {result ? formatDuration(result.durationMs, t) : <Elapsed since={at} />}
        </span>
        {!result && <StopButton id={callId} />}
      </div>
      <Output callId={callId} final={result?.output} />
      {result?.outcome === 'failed' && (
        <Note tone="warning" icon={ShieldX}>
          <strong>{t('transcript.sandboxFailed')}</strong> {result.message}
        </Note>
      )}
      {result?.refusals.map((refusal) => (
        <RefusalNote key={refusal.path} refusal={refusal} />
      ))}
      {result?.background && (
        <Note tone="info" icon={Activity}>
          {t('transcript.background')}
        </Note>
      )}
    </article>
  );
});
