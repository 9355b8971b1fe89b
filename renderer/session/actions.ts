import type { Result } from '../../app/failure.ts';
import type { Session } from '../../app/session.ts';
import { banyan, t } from '../bridge.ts';
import { currentPlace, select } from '../model/selection.ts';
import { adoptSessions } from '../model/sessions.ts';
import { useModel } from '../model/store.ts';
import { stopsSentence, withConsent } from '../running/consent.ts';
import { ofSession } from '../running/stops.ts';
import { ask } from '../ui/Confirm.tsx';
import { requestFocus } from '../ui/focus.ts';
import { reported, showProblem } from '../ui/Toasts.tsx';

export function titleOf(session: Session): string {
  return session.title || t('session.untitled');
}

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
  if (await reported(createSession(workspaceId, cwd))) requestFocus('composer');
}

/** In the selected workspace, or from Unassigned, in the first one. */
export async function startSessionHere(): Promise<void> {
  const workspace = currentPlace().workspace ?? useModel.getState().workspaces[0];
  if (workspace) await startSession(workspace.id);
}

let creating: Promise<Result<Session>> | undefined;

/** The selected session. A workspace that has none gets one, and only one however many ask at once. */
export async function ensureSession(): Promise<Result<Session>> {
  const { workspace, session } = currentPlace();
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
  await reported(banyan.sessions.update({ id, ...change }));
}

/** What would be stopped with the session, in sentences. */
function stopsIn({ id }: Session): string[] {
  const { running, activity } = useModel.getState();
  const own = ofSession(running, id);
  return [id in activity ? t('session.stopsTurn') : '', stopsSentence(own)].filter(Boolean);
}

/** False if some of it could not be stopped. The turn goes first, or it would start more. */
async function stopWork({ id }: Session): Promise<boolean> {
  const turn = await banyan.sessions.stop({ id });
  const running = (await reported(banyan.running.list())) ?? [];
  const rest = ofSession(running, id).map((item) => banyan.running.stop({ id: item.id }));
  const failure = [turn, ...(await Promise.all(rest))].find((result) => !result.ok);
  if (failure) showProblem(failure.message);
  return !failure;
}

/** An archived session is out of sight, so nothing is left running in it. */
export async function toggleArchived(session: Session): Promise<void> {
  const { id, archived } = session;
  if (!archived) {
    const paragraphs = stopsIn(session);
    const title = t('session.archive.title', { title: titleOf(session) });
    if (paragraphs.length > 0 && !(await ask({ title, paragraphs, confirm: t('session.archive.confirm') }))) return;
    if (!(await stopWork(session))) return;
  }
  await reported(banyan.sessions.update({ id, archived: !archived }));
}

export async function deleteSession(session: Session): Promise<void> {
  const stops = stopsIn(session);
  const agreed = await ask({
    title: t('session.delete.title', { title: titleOf(session) }),
    paragraphs: [t('session.delete.body'), ...stops],
    confirm: t('session.delete.confirm'),
  });
  if (!agreed) return;
  await reported(
    withConsent((stopRunning) => banyan.sessions.delete({ id: session.id, stopRunning }), stops.length > 0),
  );
}

export async function moveSession({ id }: Session, workspaceId: string): Promise<void> {
  await reported(withConsent((stopRunning) => banyan.sessions.reattach({ id, workspaceId, stopRunning })));
}
