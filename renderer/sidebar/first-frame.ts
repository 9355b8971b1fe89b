// How much of the sidebar a start draws before anything else.
import { FIRST_LISTED } from '../../app/session.ts';
import { useAppState } from '../state/app-state.ts';
import { loadFirstSessions } from '../state/sessions.ts';
import { isFolded } from '../state/sidebar.ts';

const MAX_GROUPS = 12;
/** As --row-height. */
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

/** How many workspaces it takes, with their sessions, to fill the window. */
export function groupsInView(): number {
  const { extents } = useAppState.getState().sessions;
  let remainingRows = window.innerHeight / ROW_HEIGHT;
  const last = firstIds().findIndex((id) => {
    remainingRows -= 1 + (isFolded(id) ? 0 : Math.min(extents.get(id)?.active ?? 0, FIRST_LISTED));
    return remainingRows <= 0;
  });
  return last === -1 ? MAX_GROUPS : last + 1;
}
