import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { Result } from '../../app/failure.ts';
import { type GitItem, isDoubt, type UndoReport } from '../../app/undo.ts';
import type { Member } from '../../app/workspace.ts';
import { banyan, t } from '../bridge.ts';
import { type Reversal, useChangesView } from '../state/changes-pane.ts';
import { Button } from '../ui/Button.tsx';
import { Modal } from '../ui/Modal.tsx';
import { Note } from '../ui/Note.tsx';
import { PathText } from '../ui/PathText.tsx';
import { nameIn } from './names.ts';

const FIRST_ROWS = 100;
const MORE_ROWS = 1000;

/** By path, the ticks that the user has changed. */
type Chosen = Readonly<Record<string, boolean>>;

const close = (): void => useChangesView.setState({ reversal: undefined });

function reverse(
  { sessionId, turnId, direction }: Reversal,
  options: { readonly isPreview: true } | { readonly chosen: Chosen },
): Promise<Result<UndoReport>> {
  return banyan.changes[`${direction}Turn`]({ sessionId, turnId, ...options });
}

interface PathsProps {
  readonly heading: 'toRestore' | 'toRestoreInGit' | 'toRemove' | 'toKeep' | 'toChoose';
  readonly paths: readonly string[];
  readonly reasons: UndoReport['reasons'];
  /** By path. */
  readonly gitItems: ReadonlyMap<string, GitItem>;
  readonly members: readonly Member[];
  /** Undefined for a path about which there is no choice. */
  readonly isTicked: (path: string) => boolean | undefined;
  readonly onTick: (path: string, isTicked: boolean) => void;
}

const labelOf = ({ kind, name }: GitItem): string => t(`changes.git.${kind}`, { name });

function GitName({ item, members }: { readonly item: GitItem; readonly members: readonly Member[] }): ReactNode {
  const outcome = item.isRemoved ? t('changes.git.removed') : item.target;
  return (
    <span className="undo-git-name clip" title={item.path}>
      <span>{nameIn(members, item.repository)}: </span>
      {labelOf(item)}
      {outcome && <span> → {outcome}</span>}
    </span>
  );
}

function Paths({ heading, paths, reasons, gitItems, members, isTicked, onTick }: PathsProps): ReactNode {
  const [limit, setLimit] = useState(FIRST_ROWS);
  if (paths.length === 0) return null;
  const title = t(`changes.${heading}`, { count: paths.length });
  const rows = paths.slice(0, limit).map((path) => ({ path, item: gitItems.get(path) }));
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <ul>
        {rows.map(({ path, item }) => (
          <li key={path}>
            {isTicked(path) !== undefined && (
              <input
                type="checkbox"
                className="changes-chooser"
                aria-label={t('changes.choose', { name: item ? labelOf(item) : nameIn(members, path) })}
                checked={isTicked(path)}
                onChange={({ target }) => onTick(path, target.checked)}
              />
            )}
            {item ? <GitName item={item} members={members} /> : <PathText path={path} text={nameIn(members, path)} />}
            {reasons[path] && <span className="warning">{t(`changes.kept.${reasons[path]}`)}</span>}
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
  useEffect(() => void reverse(reversal, { isPreview: true }).then(setResult), [reversal]);
  const report = result?.ok ? result.value : undefined;
  const removed = new Set(report?.removed);
  const title = t(`changes.${reversal.direction}Turn`);
  const [chosen, setChosen] = useState<Chosen>({});
  const kept = new Set(report?.kept);
  const gitItems = new Map(report?.git.map((item) => [item.path, item]));
  const inGit = [...gitItems.keys()].filter((path) => !kept.has(path));
  const listed = [...(report?.restored ?? []), ...inGit, ...kept];

  /** What may not be the turn's own work is taken only if it is ticked. */
  function isTicked(path: string): boolean | undefined {
    const isFixed = stage === 'done' || (kept.has(path) && !isDoubt(report?.reasons[path]));
    return isFixed ? undefined : (chosen[path] ?? !kept.has(path));
  }
  const hasNothing = listed.length > 0 && !listed.some(isTicked);
  const common = {
    members,
    gitItems,
    reasons: report?.reasons ?? {},
    isTicked,
    onTick: (path: string, tick: boolean) => setChosen({ ...chosen, [path]: tick }),
  };

  // It can be taken back, so once the preview is there, Enter does what the dialog offers.
  const primary = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (report) primary.current?.focus();
  }, [report]);

  async function confirm(): Promise<void> {
    setStage('working');
    const outcome = await reverse(reversal, { chosen });
    const unticked = new Set(listed.filter((path) => !isTicked(path)));
    if (outcome.ok && new Set(outcome.value.kept).isSubsetOf(unticked)) return close();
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
              <p>
                {t(
                  report.restored.length > 0 || listed.some(isTicked)
                    ? `changes.${reversal.direction}.about`
                    : 'changes.nothingToDo',
                )}
              </p>
            )}
            <Paths heading="toKeep" paths={report.kept.filter((path) => isTicked(path) === undefined)} {...common} />
            {stage !== 'done' && (
              <>
                <Paths heading="toRestoreInGit" paths={inGit} {...common} />
                <Paths heading="toRestore" paths={report.restored.filter((path) => !removed.has(path))} {...common} />
                <Paths heading="toRemove" paths={report.removed} {...common} />
                <Paths
                  heading="toChoose"
                  paths={report.kept.filter((path) => isTicked(path) !== undefined)}
                  {...common}
                />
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
