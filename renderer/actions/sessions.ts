import type { StopRunning } from '../../app/consent.ts';
import type { Result } from '../../app/failure.ts';
import type { Mode, Session } from '../../app/session.ts';
import { banyan, t } from '../bridge.ts';
import { useAppState } from '../state/app-state.ts';
import { getSelected, select } from '../state/selection.ts';
import { hasTop, sessionsOf } from '../state/session-index.ts';
import { adoptSessions, loadTops, sessionTitle } from '../state/sessions.ts';
import { requestFocus } from '../ui/focus.ts';
import { toastOnFailure } from '../ui/Toasts.tsx';
import { confirmThenCall, withConsent } from './consent.ts';
import { ofSession, restartSentence } from './stop-sentences.ts';

async function createSession(workspaceId: string, cwd?: string): Promise<Result<Session>> {
  const result = await banyan.sessions.create({ workspaceId, cwd });
  if (result.ok) {
    adoptSessions([result.value]);
    await select({ sessionId: result.value.id });
  }
  return result;
}

/** Starts a session in `cwd`, or in the primary, ready to type in. */
export async function startSession(workspaceId: string, cwd?: string): Promise<void> {
  if (await toastOnFailure(createSession(workspaceId, cwd))) requestFocus('composer');
}

/** In the selected workspace, or from Unassigned, in the first one. */
export async function startSessionHere(): Promise<void> {
  const workspace = getSelected().workspace ?? useAppState.getState().workspaces[0];
  if (workspace) await startSession(workspace.id);
}

let creating: Promise<Result<Session>> | undefined;

/** The selected session. A workspace that has none gets one, and only one however many ask at once. */
export async function ensureSession(): Promise<Result<Session>> {
  const { workspace, session } = getSelected();
  if (session) return { ok: true, value: session };
  if (!workspace) return { ok: false, code: 'not-found', message: t('failure.noWorkspace') };
  creating ??= createSession(workspace.id).finally(() => {
    creating = undefined;
  });
  return creating;
}

export async function updateSession(
  { id }: Session,
  change: Partial<Pick<Session, 'title' | 'pinned'>>,
): Promise<void> {
  await toastOnFailure(banyan.sessions.update({ id, ...change }));
}

/** An archived session is out of sight, so nothing is left running in it. */
async function archive(session: Session): Promise<Result<void> | undefined> {
  const { id } = session;
  const wording = {
    title: t('session.archive.title', { title: sessionTitle(session) }),
    confirm: t('session.archive.confirm'),
  };
  const stopped = await withConsent((stopRunning) => banyan.sessions.stopAll({ id, stopRunning }), { wording });
  return stopped?.ok ? banyan.sessions.update({ id, archived: true }) : stopped;
}

export async function toggleArchived(session: Session): Promise<void> {
  await toastOnFailure(
    session.archived ? banyan.sessions.update({ id: session.id, archived: false }) : archive(session),
  );
}

export async function deleteSession(session: Session): Promise<void> {
  const { id } = session;
  const question = {
    title: t('session.delete.title', { title: sessionTitle(session) }),
    paragraphs: [t('session.delete.body')],
    confirm: t('session.delete.confirm'),
  };
  const scope = { sessionId: id, withTurns: true };
  await toastOnFailure(confirmThenCall(question, scope, (stopRunning) => banyan.sessions.delete({ id, stopRunning })));
}

export async function moveSession({ id }: Session, workspaceId: string): Promise<void> {
  await toastOnFailure(withConsent((stopRunning) => banyan.sessions.reattach({ id, workspaceId, stopRunning })));
}

/** Changes the selected session's mode. There is no result if the user thinks better of it. */
export async function changeMode(mode: Mode): Promise<Result<void> | undefined> {
  const session = await ensureSession();
  if (!session.ok) return session;
  if (session.value.mode === mode) return undefined;
  const { id } = session.value;
  const setMode = (stopRunning: StopRunning): Promise<Result<void>> =>
    banyan.sessions.setMode({ id, mode, stopRunning });
  if (mode !== 'full-access') return withConsent(setMode);
  const question = {
    title: t('fullAccess.title'),
    paragraphs: [t('fullAccess.body'), restartSentence(ofSession(useAppState.getState().running, id), t)],
    confirm: t('fullAccess.confirm'),
  };
  return confirmThenCall(question, { sessionId: id }, setMode);
}

const WHOLE = Number.MAX_SAFE_INTEGER;

/** To the next or the previous session in the sidebar's order, and round at its ends. */
export async function stepSession(step: 1 | -1): Promise<void> {
  const { workspaces, sessions } = useAppState.getState();
  const { workspace, session } = getSelected();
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
