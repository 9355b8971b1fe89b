import { ChevronRight } from 'lucide-react';
import { type ComponentProps, type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { t } from '../bridge.ts';
import { useAppState } from '../state/app-state.ts';
import { useSelection } from '../state/selection.ts';
import { sessionsOf } from '../state/session-index.ts';
import { loadFirstSessions } from '../state/sessions.ts';
import { setFolded, useFolded } from '../state/sidebar.ts';
import { IconButton } from '../ui/Button.tsx';
import { ActivityIcons } from './ActivityIcons.tsx';
import { SessionList } from './SessionList.tsx';

interface SessionGroupProps extends ComponentProps<'button'> {
  /** Null for the Unassigned group. */
  readonly workspaceId: string | null;
  readonly name: string;
  readonly detail: string;
  /** A control that replaces `detail` on hover. */
  readonly action?: ReactNode;
}

/** A foldable heading and the list of its sessions. Remaining props go to the heading's button. */
export function SessionGroup({
  workspaceId,
  name,
  detail,
  action,
  onKeyDown,
  ...heading
}: SessionGroupProps): ReactNode {
  const sessions = useAppState((state) => sessionsOf(state.sessions, workspaceId));
  const current = useSelection((selection) => selection.workspaceId === workspaceId);
  const selectedId = useSelection((selection) => (selection.workspaceId === workspaceId ? selection.sessionId : null));
  const folded = useFolded(workspaceId);
  const counts = useAppState((state) => state.sessions.listCounts.get(workspaceId));
  useEffect(() => void loadFirstSessions([workspaceId]), [workspaceId]);

  // Selecting a session unfolds its group. The selection that is restored at start-up does not.
  const seenId = useRef(selectedId);
  useEffect(() => {
    if (selectedId !== null && selectedId !== seenId.current) setFolded(workspaceId, false);
    seenId.current = selectedId;
  }, [workspaceId, selectedId]);

  function foldByKey(event: KeyboardEvent<HTMLButtonElement>): void {
    if (event.key === 'ArrowLeft' || event.key === 'ArrowRight') setFolded(workspaceId, event.key === 'ArrowLeft');
    onKeyDown?.(event);
  }

  return (
    <>
      <div className="row group-row" data-selected={current && (folded || selectedId === null)}>
        <IconButton
          icon={ChevronRight}
          label={t(folded ? 'sidebar.unfold' : 'sidebar.fold')}
          className="row-fold"
          data-folded={folded}
          tabIndex={-1}
          onClick={() => setFolded(workspaceId, !folded)}
        />
        <button
          type="button"
          className="row-main"
          tabIndex={current ? 0 : -1}
          aria-expanded={!folded}
          onKeyDown={foldByKey}
          {...heading}
        >
          <span className="row-title clip" title={name}>
            {name}
          </span>
          {folded && <ActivityIcons sessions={sessions} hasFullAccess={counts?.hasFullAccess} />}
          <span className="row-detail">{detail}</span>
        </button>
        {action}
      </div>
      {!folded &&
        (counts ? (
          <SessionList workspaceId={workspaceId} counts={counts} selectedId={selectedId} />
        ) : (
          <div className="list-space" />
        ))}
    </>
  );
}
