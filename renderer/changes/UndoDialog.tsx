import { type ReactNode, useEffect, useRef, useState } from 'react';
import { create } from 'zustand';
import type { Result } from '../../app/failure.ts';
import { type Direction, type GitItem, isDoubt, type UndoReport } from '../../app/undo.ts';
import type { Member } from '../../app/workspace.ts';
import { banyan, t } from '../bridge.ts';
import { displayName } from '../state/member-paths.ts';
import { useSelected } from '../state/selection.ts';
import { Button } from '../ui/Button.tsx';
import { Modal } from '../ui/Modal.tsx';
import { Note } from '../ui/Note.tsx';
import { PathText } from '../ui/PathText.tsx';

const FIRST_ROWS = 100;
const MORE_ROWS = 1000;

/** The checkboxes that the user has toggled, by path. */
type CheckboxOverrides = Readonly<Record<string, boolean>>;

interface UndoRequest {
  readonly sessionId: string;
  readonly turnId: string;
  readonly direction: Direction;
}

const useRequest = create<UndoRequest | null>(() => null);

export function openUndoDialog(sessionId: string, turnId: string, direction: Direction): void {
  useRequest.setState({ sessionId, turnId, direction }, true);
}

export const useIsUndoDialogOpen = (): boolean => useRequest((request) => request !== null);

const close = (): void => useRequest.setState(null, true);

function undoOrRedo(
  { sessionId, turnId, direction }: UndoRequest,
  options: { readonly isPreview: true } | { readonly chosen: CheckboxOverrides },
): Promise<Result<UndoReport>> {
  return banyan.changes[`${direction}Turn`]({ sessionId, turnId, ...options });
}

interface PathSectionProps {
  readonly heading: 'toRestore' | 'toRestoreInGit' | 'toRemove' | 'toSkip' | 'toChoose';
  readonly paths: readonly string[];
  readonly reasons: UndoReport['reasons'];
  /** The Git refs and other Git state that would be restored, by path. */
  readonly gitItems: ReadonlyMap<string, GitItem>;
  readonly members: readonly Member[];
  /** Returns undefined for a path that has no checkbox. */
  readonly isChecked: (path: string) => boolean | undefined;
  readonly onCheck: (path: string, isChecked: boolean) => void;
}

const labelOf = ({ kind, name }: GitItem): string => t(`changes.git.${kind}`, { name });

function GitName({ item, members }: { readonly item: GitItem; readonly members: readonly Member[] }): ReactNode {
  const outcome = item.isRemoved ? t('changes.git.removed') : item.target;
  return (
    <span className="undo-git-name clip" title={item.path}>
      <span>{displayName(members, item.repository)}: </span>
      {labelOf(item)}
      {outcome && <span> → {outcome}</span>}
    </span>
  );
}

function PathSection({ heading, paths, reasons, gitItems, members, isChecked, onCheck }: PathSectionProps): ReactNode {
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
            {isChecked(path) !== undefined && (
              <input
                type="checkbox"
                className="changes-checkbox"
                aria-label={t('changes.choose', { name: item ? labelOf(item) : displayName(members, path) })}
                checked={isChecked(path)}
                onChange={({ target }) => onCheck(path, target.checked)}
              />
            )}
            {item ? (
              <GitName item={item} members={members} />
            ) : (
              <PathText path={path} text={displayName(members, path)} />
            )}
            {reasons[path] && <span className="warning">{t(`changes.skipped.${reasons[path]}`)}</span>}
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

function OpenDialog({ request }: { readonly request: UndoRequest }): ReactNode {
  const members = useSelected().workspace?.members ?? [];
  const [result, setResult] = useState<Result<UndoReport>>();
  const [stage, setStage] = useState<'preview' | 'working' | 'done'>('preview');
  useEffect(() => void undoOrRedo(request, { isPreview: true }).then(setResult), [request]);
  const report = result?.ok ? result.value : undefined;
  const removed = new Set(report?.removed);
  const title = t(`changes.${request.direction}Turn`);
  const [chosen, setChosen] = useState<CheckboxOverrides>({});
  const skipped = new Set(report?.kept);
  const gitItems = new Map(report?.git.map((item) => [item.path, item]));
  const inGit = [...gitItems.keys()].filter((path) => !skipped.has(path));
  const listed = [...(report?.restored ?? []), ...inGit, ...skipped];

  /**
   * Whether a path is checked, or undefined if it has no checkbox. A change that may not be the turn's own starts
   * unchecked, and is reverted only if the user checks it.
   */
  function isChecked(path: string): boolean | undefined {
    const isFixed = stage === 'done' || (skipped.has(path) && !isDoubt(report?.reasons[path]));
    return isFixed ? undefined : (chosen[path] ?? !skipped.has(path));
  }
  const isNothingChecked = listed.length > 0 && !listed.some(isChecked);
  const sectionProps = {
    members,
    gitItems,
    reasons: report?.reasons ?? {},
    isChecked,
    onCheck: (path: string, checked: boolean) => setChosen({ ...chosen, [path]: checked }),
  };

  // An undo is reversible, so the confirm button takes the focus once the preview has loaded, and Enter presses it.
  const primary = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (report) primary.current?.focus();
  }, [report]);

  async function confirm(): Promise<void> {
    setStage('working');
    const outcome = await undoOrRedo(request, { chosen });
    const unchecked = new Set(listed.filter((path) => !isChecked(path)));
    if (outcome.ok && new Set(outcome.value.kept).isSubsetOf(unchecked)) return close();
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
                  report.restored.length > 0 || listed.some(isChecked)
                    ? `changes.${request.direction}.about`
                    : 'changes.nothingToDo',
                )}
              </p>
            )}
            <PathSection
              heading="toSkip"
              paths={report.kept.filter((path) => isChecked(path) === undefined)}
              {...sectionProps}
            />
            {stage !== 'done' && (
              <>
                <PathSection heading="toRestoreInGit" paths={inGit} {...sectionProps} />
                <PathSection
                  heading="toRestore"
                  paths={report.restored.filter((path) => !removed.has(path))}
                  {...sectionProps}
                />
                <PathSection heading="toRemove" paths={report.removed} {...sectionProps} />
                <PathSection
                  heading="toChoose"
                  paths={report.kept.filter((path) => isChecked(path) !== undefined)}
                  {...sectionProps}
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
            disabled={!report || isNothingChecked || stage === 'working'}
            onClick={confirm}
          >
            {title}
          </Button>
        )}
      </footer>
    </Modal>
  );
}

/**
 * The dialog that previews an undo or a redo, and then runs it. It stays open afterwards only if the call failed or
 * skipped more than the preview showed.
 */
export function UndoDialog(): ReactNode {
  const request = useRequest();
  return request && <OpenDialog request={request} />;
}
