import type { Session } from '../../app/session.ts';
import { currentPlace, select } from '../model/selection.ts';
import { hasTop, sessionsOf } from '../model/session-index.ts';
import { loadTops } from '../model/sessions.ts';
import { useModel } from '../model/store.ts';
import { requestFocus } from '../ui/focus.ts';

const WHOLE = Number.MAX_SAFE_INTEGER;

/** To the next or the previous session in the sidebar's order, and round at its ends. */
export async function stepSession(step: 1 | -1): Promise<void> {
  const { workspaces, sessions } = useModel.getState();
  const { workspace, session } = currentPlace();
  const owners = [...workspaces.map(({ id }) => id), null];
  const from = owners.indexOf(workspace?.id ?? null);
  for (let distance = session ? 0 : 1; distance <= owners.length; distance++) {
    const owner = owners.at((from + distance * step) % owners.length) ?? null;
    // Begun afresh, because more keys may be pressed during the wait.
    if (!hasTop(sessions, owner, WHOLE)) return (await loadTops([owner], WHOLE)) ? stepSession(step) : undefined;
    const stops = sessionsOf(sessions, owner).filter((other) => !other.archived || other === session);
    const next = distance === 0 ? stops[stops.indexOf(session as Session) + step] : stops.at(step === 1 ? 0 : -1);
    if (!next) continue;
    await select({ sessionId: next.id });
    return requestFocus('composer');
  }
}
