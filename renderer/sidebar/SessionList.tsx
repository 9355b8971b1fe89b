import { type ReactNode, useState } from 'react';
import type { Session } from '../../app/session.ts';
import { t } from '../bridge.ts';
import { SessionRow } from './SessionRow.tsx';

/** Drawing only the newest few of each workspace is what keeps ten thousand sessions quick. */
const FIRST_SHOWN = 5;
const MORE_SHOWN = 50;

function TextRow({ children, onClick }: { readonly children: string; readonly onClick: () => void }): ReactNode {
  return (
    <li className="row">
      <button type="button" className="row-main row-text" tabIndex={-1} onClick={onClick}>
        {children}
      </button>
    </li>
  );
}

/** About the room that a list will take, so that the scroll bar is right before it is drawn. */
export function SessionSpace({ count }: { readonly count: number }): ReactNode {
  return <div style={{ height: `calc(${Math.min(Math.max(1, count), FIRST_SHOWN + 1)} * var(--row-height))` }} />;
}

interface SessionListProps {
  readonly sessions: readonly Session[];
  readonly selectedId: string | null;
}

export function SessionList({ sessions, selectedId }: SessionListProps): ReactNode {
  const [limit, setLimit] = useState(FIRST_SHOWN);
  const [withArchived, setWithArchived] = useState(false);
  const archived = sessions.filter((session) => session.archived);
  const active = sessions.filter((session) => !session.archived);
  const listed = withArchived ? [...active, ...archived] : active;
  const shown = listed.slice(0, limit);
  const selected = sessions.find(({ id }) => id === selectedId);
  if (selected && !shown.includes(selected)) shown.push(selected);
  const rest = listed.length - shown.filter((session) => withArchived || !session.archived).length;

  function toggleArchived(): void {
    setWithArchived(!withArchived);
    setLimit(Math.max(FIRST_SHOWN, active.length + (withArchived ? 0 : MORE_SHOWN)));
  }

  return (
    <ul>
      {shown.map((session) => (
        <SessionRow key={session.id} session={session} selected={session === selected} />
      ))}
      {sessions.length === 0 && <li className="row-text">{t('sidebar.noSessions')}</li>}
      {rest > 0 && (
        <TextRow onClick={() => setLimit(limit + MORE_SHOWN)}>{t('sidebar.showMore', { count: rest })}</TextRow>
      )}
      {!withArchived && limit > FIRST_SHOWN && active.length > FIRST_SHOWN && (
        <TextRow onClick={() => setLimit(FIRST_SHOWN)}>{t('sidebar.showFewer')}</TextRow>
      )}
      {archived.length > 0 && (rest === 0 || withArchived) && (
        <TextRow onClick={toggleArchived}>
          {withArchived ? t('sidebar.hideArchived') : t('sidebar.showArchived', { count: archived.length })}
        </TextRow>
      )}
    </ul>
  );
}
