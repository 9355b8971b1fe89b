import type { Result } from '../../app/failure.ts';
import type { Session } from '../../app/session.ts';
import { banyan, t } from '../bridge.ts';
import { currentPlace, select } from '../model/selection.ts';
import { adoptSession, useModel } from '../model/store.ts';
import { stopsSentence, withConsent } from '../running/consent.ts';
import { ask } from '../ui/Confirm.tsx';
import { requestFocus } from '../ui/focus.ts';
import { reported } from '../ui/Toasts.tsx';

export function titleOf(session: Session): string {
  return session.title || t('session.untitled');
}

async function createSession(workspaceId: string, cwd?: string): Promise<Result<Session>> {
  const result = await banyan.sessions.create({ workspaceId, cwd });
  if (result.ok) {
    adoptSession(result.value);
    select({ sessionId: result.value.id });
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
  change: Partial<Pick<Session, 'title' | 'pinned' | 'archived'>>,
): Promise<void> {
  await reported(banyan.sessions.update({ id, ...change }));
}

export async function deleteSession(session: Session): Promise<void> {
  const running = useModel.getState().running.filter(({ sessionId }) => sessionId === session.id);
  const agreed = await ask({
    title: t('session.delete.title', { title: titleOf(session) }),
    paragraphs: [t('session.delete.body'), stopsSentence(running)],
    confirm: t('session.delete.confirm'),
  });
  if (!agreed) return;
  await reported(
    withConsent((stopRunning) => banyan.sessions.delete({ id: session.id, stopRunning }), running.length > 0),
  );
}

export async function moveSession({ id }: Session, workspaceId: string): Promise<void> {
  await reported(withConsent((stopRunning) => banyan.sessions.reattach({ id, workspaceId, stopRunning })));
}
