import type { ReactNode } from 'react';
import type { CommandResult, ToolResult } from '../../app/events/results.ts';
import { t } from '../bridge.ts';

/** How a command or a tool ended, unless it simply succeeded. */
export function Outcome({ result: { outcome, exitCode } }: { readonly result: CommandResult | ToolResult }): ReactNode {
  if (outcome === 'done' || (outcome === 'exited' && !exitCode)) return null;
  const isFault = outcome === 'exited' || outcome === 'failed' || outcome === 'timed-out';
  const hasCode = outcome === 'exited' || (outcome === 'failed' && exitCode);
  return (
    <span
      className="badge"
      data-tone={isFault ? 'error' : undefined}
      title={outcome === 'interrupted' ? t('transcript.interruptedHint') : undefined}
    >
      {hasCode ? t('transcript.exitCode', { code: exitCode ?? undefined }) : t(`transcript.${outcome}`)}
    </span>
  );
}
