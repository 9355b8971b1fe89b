import { type ReactNode, useEffect, useState } from 'react';
import { FIRST_PAGE_SIZE, type Session } from '../../app/session.ts';
import { t } from '../bridge.ts';
import { useAppState } from '../state/app-state.ts';
import { type ListCounts, sessionsOf } from '../state/session-index.ts';
import { loadFirstSessions } from '../state/sessions.ts';
import { SessionRow } from './SessionRow.tsx';

const MORE_LISTED = 50;

function TextRow({ children, onClick }: { readonly children: string; readonly onClick: () => void }): ReactNode {
  return (
    <li className="row">
      <button type="button" className="row-main row-text" tabIndex={-1} onClick={onClick}>
        {children}
      </button>
    </li>
  );
}

interface SessionListProps {
  readonly workspaceId: string | null;
  readonly counts: ListCounts;
  readonly selectedId: string | null;
}

export function SessionList({ workspaceId, counts, selectedId }: SessionListProps): ReactNode {
  const sessions = useAppState((state) => sessionsOf(state.sessions, workspaceId));
  const [{ limit, withArchived }, setView] = useState({ limit: FIRST_PAGE_SIZE, withArchived: false });
  const { active, archived } = counts;
  // After a change, main sends only the first page of the list, so any further rows in view are loaded again.
  useEffect(() => {
    if (counts.cachedCount < limit) void loadFirstSessions([workspaceId], limit);
  }, [workspaceId, limit, counts]);

  const isListed = (session: Session): boolean => withArchived || !session.archived;
  const total = withArchived ? active + archived : active;
  const listed = sessions.slice(0, total > limit ? limit - 1 : limit).filter(isListed);
  const selected = sessions.find(({ id }) => id === selectedId);
  const shown = selected && !listed.includes(selected) ? [...listed, selected] : listed;
  const rest = total - shown.filter(isListed).length;

  async function show(limit: number, withArchived: boolean): Promise<void> {
    if (await loadFirstSessions([workspaceId], limit))
      setView({ limit: Math.max(FIRST_PAGE_SIZE, limit), withArchived });
  }

  return (
    <ul>
      {shown.map((session) => (
        <SessionRow key={session.id} session={session} selected={session === selected} />
      ))}
      {sessions.length === 0 && <li className="row-text">{t('sidebar.noSessions')}</li>}
      {rest > 0 && (
        <TextRow onClick={() => show(limit + MORE_LISTED, withArchived)}>
          {t('sidebar.showMore', { count: rest })}
        </TextRow>
      )}
      {!withArchived && limit > FIRST_PAGE_SIZE && active > FIRST_PAGE_SIZE && (
        <TextRow onClick={() => show(FIRST_PAGE_SIZE, false)}>{t('sidebar.showFewer')}</TextRow>
      )}
      {archived > 0 && (rest <= 0 || withArchived) && (
        <TextRow onClick={() => show(active + (withArchived ? 0 : MORE_LISTED), !withArchived)}>
          {withArchived ? t('sidebar.hideArchived') : t('sidebar.showArchived', { count: archived })}
        </TextRow>
      )}
    </ul>
  );
}
