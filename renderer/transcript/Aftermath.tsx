import { Activity, WifiOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ToolResult } from '../../app/events/results.ts';
import { LocateButton } from '../actions/buttons.tsx';
import { t } from '../bridge.ts';
import { RefusalNote } from '../sandbox/RefusalNote.tsx';
import { Note } from '../ui/Note.tsx';

/** What a command or a tool leaves for the user to know: writes that were refused, and processes that live on. */
export function Aftermath({
  result,
}: {
  readonly result: Pick<ToolResult, 'refusals' | 'background' | 'isUnreachable' | 'wantedNetwork' | 'missingDirectory'>;
}): ReactNode {
  return (
    <>
      {result.refusals?.map((refusal) => (
        <RefusalNote key={refusal.path} refusal={refusal} />
      ))}
      {result.missingDirectory && (
        <Note tone="warning" action={<LocateButton path={result.missingDirectory} />}>
          {t('transcript.directoryMissing', { path: result.missingDirectory })}
        </Note>
      )}
      {result.wantedNetwork && (
        <Note tone="warning" icon={WifiOff}>
          {t('transcript.offline')}
        </Note>
      )}
      {result.background && (
        <Note tone="info" icon={Activity}>
          {t('transcript.background')} {result.isUnreachable && t('transcript.unreachable')}
        </Note>
      )}
    </>
  );
}
