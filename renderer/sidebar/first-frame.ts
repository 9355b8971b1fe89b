// Decides how much of the sidebar is loaded and rendered for the first frame.
import { FIRST_PAGE_SIZE } from '../../app/session.ts';
import { useAppState } from '../state/app-state.ts';
import { loadFirstSessions } from '../state/sessions.ts';
import { isFolded } from '../state/sidebar.ts';

const MAX_GROUPS = 12;
/** This matches --row-height in sidebar.css. */
const ROW_HEIGHT = 28;

function firstIds(): string[] {
  return useAppState
    .getState()
    .workspaces.slice(0, MAX_GROUPS)
    .map(({ id }) => id);
}

export async function loadFirstLists(): Promise<void> {
  await loadFirstSessions([...firstIds(), null]);
}

/** Returns how many workspaces, with their sessions, fill the window. */
export function groupsInView(): number {
  const { listCounts } = useAppState.getState().sessions;
  let remainingRows = window.innerHeight / ROW_HEIGHT;
  const last = firstIds().findIndex((id) => {
    remainingRows -= 1 + (isFolded(id) ? 0 : Math.min(listCounts.get(id)?.active ?? 0, FIRST_PAGE_SIZE));
    return remainingRows <= 0;
  });
  return last === -1 ? MAX_GROUPS : last + 1;
}
