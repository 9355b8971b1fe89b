import { Ban, Check, ShieldQuestion } from 'lucide-react';
import { memo, type ReactNode, useEffect, useRef, useTransition } from 'react';
import type { AccessRequest, ToolResult } from '../../../app/agent.ts';
import { stoppedByAllowing } from '../../../app/consent.ts';
import { withConsent } from '../../actions/consent.ts';
import { restartSentence } from '../../actions/stop-sentences.ts';
import { banyan, t } from '../../bridge.ts';
import { useRunningNames } from '../../running/names.ts';
import { runningIn, useAppState } from '../../state/app-state.ts';
import { useSelected } from '../../state/selection.ts';
import { useLog } from '../../state/transcript/log.ts';
import type { EventOf } from '../../state/transcript/rows.ts';
import { Button } from '../../ui/Button.tsx';
import { Note } from '../../ui/Note.tsx';
import { StopList } from '../../ui/StopList.tsx';
import { toastOnFailure } from '../../ui/Toasts.tsx';
import { Aftermath } from '../Aftermath.tsx';
import { Glimpse, Output } from '../CallOutput.tsx';
import { Outcome } from '../Outcome.tsx';
import { Step } from './Step.tsx';
import { unmask } from './unmask.ts';

function Exact({ text }: { readonly text: string }): ReactNode {
  return (
    <code className="exact">
      {[...unmask(text).entries()].map(([position, piece]) =>
        piece.isStandIn ? <mark key={position}>{piece.text}</mark> : piece.text,
      )}
    </code>
  );
}

const PLACE_LABELS = { folder: 'approval.path', read: 'approval.read.path', command: 'context.directory' } as const;

function Request({ event: { request, reason } }: { readonly event: EventOf<'approval'> }): ReactNode {
  return (
    <dl className="facts">
      {request.kind === 'command' && (
        <>
          <dt>{t('running.command')}</dt>
          <dd>
            <Exact text={request.command} />
          </dd>
        </>
      )}
      {request.kind !== 'network' && (
        <>
          <dt>{t(PLACE_LABELS[request.kind])}</dt>
          <dd>
            <Exact text={request.kind === 'command' ? request.cwd : request.path} />
          </dd>
        </>
      )}
      <dt>{t('approval.reason')}</dt>
      <dd>
        <bdi className="approval-reason">{reason.trim() || t('approval.noReason')}</bdi>
      </dd>
    </dl>
  );
}

function Question({ event }: { readonly event: EventOf<'approval'> }): ReactNode {
  const { request, callId } = event;
  const { session } = useSelected();
  const scope = stoppedByAllowing(request, session?.workspaceId ?? null);
  const stops = useRunningNames(scope);
  const restarts = useAppState((state) =>
    scope && !scope.sparesTerminals ? restartSentence(runningIn(state, scope.workspaceId), t) : '',
  );
  const [answering, startAnswering] = useTransition();
  const title = t(`approval.${request.kind}.title`);

  const heading = useRef<HTMLHeadingElement>(null);

  // A question that is taller than the view is read from its start. Otherwise Allow could show without the request.
  useEffect(() => {
    if (useLog.getState().following) heading.current?.scrollIntoView({ block: 'nearest' });
  }, []);

  function answer(isAllowed: boolean): void {
    if (!session) return;
    const { id } = session;
    startAnswering(() =>
      toastOnFailure(
        withConsent((stopRunning) => banyan.sessions.answer({ id, callId, isAllowed, stopRunning }), { agreed: stops }),
      ),
    );
  }

  return (
    <section className="approval" aria-label={title}>
      <h3 ref={heading}>
        <ShieldQuestion className="warning" />
        {title}
      </h3>
      <Request event={event} />
      {request.kind === 'folder' && request.broad && <Note tone="warning">{t('editor.broad')}</Note>}
      {request.kind === 'read' && request.broad && <Note tone="warning">{t('editor.readableBroad')}</Note>}
      <footer>
        <div className="approval-effect">
          <p>{t(`approval.${request.kind}.effect`)}</p>
          {restarts && <strong>{restarts}</strong>}
          <StopList names={stops} />
        </div>
        <Button disabled={answering} onClick={() => answer(false)}>
          {t('approval.deny')}
        </Button>
        <Button look="primary" disabled={answering} onClick={() => answer(true)}>
          {t('approval.allow')}
        </Button>
      </footer>
    </section>
  );
}

function subjectOf(request: AccessRequest): string {
  if (request.kind === 'network') return '';
  return unmask(request.kind === 'command' ? request.command : request.path)
    .map(({ text }) => text)
    .join('');
}

interface ApprovalRowProps {
  readonly event: EventOf<'approval'>;
  readonly answer?: EventOf<'approval-answer'>;
  readonly result?: ToolResult;
}

export const ApprovalRow = memo(function ApprovalRow({ event, answer, result }: ApprovalRowProps): ReactNode {
  if (!answer && !result) return <Question event={event} />;
  const { request, callId } = event;
  const isAllowed = answer?.isAllowed === true;
  const verdict = answer ? (isAllowed ? 'allowed' : 'denied') : 'unanswered';
  const line = (
    <>
      <span className="step-verb">{t(`approval.${verdict}`, { what: t(`approval.${request.kind}.what`) })}</span>{' '}
      <code className="clip">{subjectOf(request)}</code>
      {isAllowed && result && <Outcome result={result} />}
    </>
  );
  return (
    <Step
      icon={isAllowed ? Check : Ban}
      isRunning={!result}
      line={line}
      preview={!result && <Glimpse callId={callId} />}
      notes={result && <Aftermath result={result} />}
    >
      <Request event={event} />
      {isAllowed && <Output callId={callId} final={result?.output} />}
    </Step>
  );
});
