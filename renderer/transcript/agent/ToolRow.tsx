import {
  FilePlus,
  FileText,
  Folder,
  FolderSearch,
  type LucideIcon,
  Pencil,
  Search,
  Terminal,
  Wrench,
} from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { FileChange, ToolResult } from '../../../app/agent.ts';
import { t } from '../../bridge.ts';
import { DiffView, LineCounts } from '../../code/DiffView.tsx';
import type { EventOf } from '../../state/transcript/rows.ts';
import { inputText, type KnownTool, type ReadCall, readCall } from '../../state/transcript/tool-call.ts';
import { formatDuration } from '../../ui/format.ts';
import { Aftermath } from '../Aftermath.tsx';
import { Glimpse, Output } from '../CallOutput.tsx';
import { Outcome } from '../Outcome.tsx';
import { MemberPath } from './MemberPath.tsx';
import { Step } from './Step.tsx';

const ICONS: Readonly<Record<KnownTool, LucideIcon>> = {
  shell: Terminal,
  read_file: FileText,
  write_file: FilePlus,
  edit_file: Pencil,
  glob: FolderSearch,
  grep: Search,
};

function Deed({ call, result }: { readonly call: ReadCall; readonly result?: ToolResult }): ReactNode {
  // "Edited" is said only of an edit that was made. A command that exits with an error did run.
  const happened = result?.outcome === 'done' || typeof result?.exitCode === 'number';
  return (
    <>
      <span className="step-verb">{t(`tool.${call.tool}.${happened ? 'done' : 'asked'}`)}</span>{' '}
      {call.isPath ? (
        <MemberPath path={result?.file?.path ?? call.subject} />
      ) : (
        <code className="clip">{call.subject}</code>
      )}
      {call.directory && (
        <>
          {' '}
          <span className="badge step-place">
            <Folder />
            <MemberPath path={call.directory} />
          </span>
        </>
      )}
    </>
  );
}

function Change({ change, path }: { readonly change: FileChange; readonly path: string }): ReactNode {
  if (change.diff) return <DiffView diff={change.diff} fileName={path} />;
  return <p className="faint">{t(change.added + change.removed > 0 ? 'diff.tooLarge' : 'diff.none')}</p>;
}

interface ToolRowProps {
  readonly event: EventOf<'tool-call'>;
  readonly result?: ToolResult;
  readonly isWaiting: boolean;
}

export const ToolRow = memo(function ToolRow({
  event: { callId, name, input },
  result,
  isWaiting,
}: ToolRowProps): ReactNode {
  const call = readCall(name, input);
  const line = (
    <>
      {call ? (
        <Deed call={call} result={result} />
      ) : (
        <span className="clip">{t(name === 'request_access' ? 'tool.request' : 'tool.other', { name })}</span>
      )}{' '}
      {isWaiting && <span className="badge">{t('tool.waiting')}</span>}
      {result?.change && <LineCounts {...result.change} />}
      {result && <Outcome result={result} />}{' '}
      {call?.tool === 'shell' && result?.durationMs !== undefined && (
        <span className="command-time faint">· {formatDuration(result.durationMs, t)}</span>
      )}
    </>
  );
  return (
    <Step
      icon={call ? ICONS[call.tool] : Wrench}
      isRunning={!result && !isWaiting}
      line={line}
      preview={!result && <Glimpse callId={callId} />}
      notes={result && <Aftermath result={result} />}
    >
      {!call?.isPath && <pre className="step-input">{call?.tool === 'shell' ? call.subject : inputText(input)}</pre>}
      {result?.change ? (
        <Change change={result.change} path={result.file?.path ?? call?.subject ?? ''} />
      ) : (
        <Output callId={callId} final={result?.output} />
      )}
      {result?.output === '' && !result.change && <p className="faint">{t('tool.noOutput')}</p>}
    </Step>
  );
});
