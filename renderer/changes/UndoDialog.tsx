import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { UndoReport } from '../../app/changes.ts';
import type { Result } from '../../app/failure.ts';
import type { Member } from '../../app/workspace.ts';
import { banyan, t } from '../bridge.ts';
import { Button } from '../ui/Button.tsx';
import { Modal } from '../ui/Modal.tsx';
import { Note } from '../ui/Note.tsx';
import { PathText } from '../ui/PathText.tsx';
import { nameIn } from './names.ts';
import { type Reversal, useChangesView } from './store.ts';

const FIRST_ROWS = 100;
const MORE_ROWS = 1000;

const close = (): void => useChangesView.setState({ reversal: undefined });

function reverse({ sessionId, turnId, direction }: Reversal, isPreview: boolean): Promise<Result<UndoReport>> {
  return banyan.changes[`${direction}Turn`]({ sessionId, turnId, isPreview });
}

interface PathsProps {
  readonly heading: 'toRestore' | 'toRemove' | 'toKeep';
  readonly paths: readonly string[];
  readonly reasons?: UndoReport['reasons'];
  readonly members: readonly Member[];
}

function Paths({ heading, paths, reasons, members }: PathsProps): ReactNode {
  const [limit, setLimit] = useState(FIRST_ROWS);
  if (paths.length === 0) return null;
  const title = t(`changes.${heading}`, { count: paths.length });
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <ul>
        {paths.slice(0, limit).map((path) => (
          <li key={path}>
            <PathText path={path} text={nameIn(members, path)} />
            {reasons?.[path] && <span className="warning">{t(`changes.kept.${reasons[path]}`)}</span>}
          </li>
        ))}
      </ul>
      {paths.length > limit && (
        <Button look="link" small onClick={() => setLimit(limit + MORE_ROWS)}>
          {t('changes.more', { count: paths.length - limit })}
        </Button>
      )}
    </section>
  );
}

interface UndoDialogProps {
  readonly reversal: Reversal;
  readonly members: readonly Member[];
}

/** Shows what an undo or a redo would do. It stays open afterwards only if less was done than it had shown. */
export function UndoDialog({ reversal, members }: UndoDialogProps): ReactNode {
  const [result, setResult] = useState<Result<UndoReport>>();
  const [stage, setStage] = useState<'preview' | 'working' | 'done'>('preview');
  useEffect(() => void reverse(reversal, true).then(setResult), [reversal]);
  const report = result?.ok ? result.value : undefined;
  const removed = new Set(report?.removed);
  const title = t(`changes.${reversal.direction}Turn`);
  const hasNothing = report?.restored.length === 0 && report.kept.length > 0;

  // It can be taken back, so once the preview is there, Enter does what the dialog offers.
  const primary = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (report) primary.current?.focus();
  }, [report]);

  async function confirm(): Promise<void> {
    setStage('working');
    const outcome = await reverse(reversal, false);
    if (outcome.ok && new Set(outcome.value.kept).isSubsetOf(new Set(report?.kept))) return close();
    setResult(outcome);
    setStage('done');
  }

  return (
    <Modal className="undo" title={title} onDismiss={() => stage !== 'working' && close()}>
      <div className="modal-body">
        {!result && <p>{t('changes.checking')}</p>}
        {result?.ok === false && <Note tone="error">{result.message}</Note>}
        {report && (
          <>
            {stage === 'done' ? (
              <Note tone="warning">{t('changes.differed')}</Note>
            ) : (
              <p>{t(report.restored.length > 0 ? `changes.${reversal.direction}.about` : 'changes.nothingToDo')}</p>
            )}
            <Paths heading="toKeep" paths={report.kept} reasons={report.reasons} members={members} />
            {stage !== 'done' && (
              <>
                <Paths
                  heading="toRestore"
                  paths={report.restored.filter((path) => !removed.has(path))}
                  members={members}
                />
                <Paths heading="toRemove" paths={report.removed} members={members} />
              </>
            )}
          </>
        )}
      </div>
      <footer className="modal-footer">
        <Button disabled={stage === 'working'} onClick={close}>
          {t(stage === 'done' ? 'changes.done' : 'common.cancel')}
        </Button>
        {stage !== 'done' && (
          <Button
            ref={primary}
            look="primary"
            disabled={!report || hasNothing || stage === 'working'}
            onClick={confirm}
          >
            {title}
          </Button>
        )}
      </footer>
    </Modal>
  );
}
