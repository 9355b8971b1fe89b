import { Eye, type LucideIcon, ShieldCheck, ShieldOff } from 'lucide-react';
import type { Result } from '../../app/failure.ts';
import type { Mode, Session } from '../../app/session.ts';
import { banyan, t } from '../bridge.ts';
import { useModel } from '../model/store.ts';
import { withConsent } from '../running/consent.ts';
import { ofSession, stopSentences } from '../running/stops.ts';
import { ask } from '../ui/Confirm.tsx';
import { ensureSession } from './actions.ts';

export const MODE_ICONS: Readonly<Record<Mode, LucideIcon>> = {
  'read-only': Eye,
  'workspace-write': ShieldCheck,
  'full-access': ShieldOff,
};

/** The mode in force. A workspace without a session shows the one that its first will have. */
export function modeOf(session: Session | undefined): Mode {
  if (!session) return 'workspace-write';
  return session.workspaceId === null ? 'read-only' : session.mode;
}

/** Changes the selected session's mode. There is no result if the user thinks better of it. */
export async function changeMode(mode: Mode): Promise<Result<void> | undefined> {
  const session = await ensureSession();
  if (!session.ok) return session;
  if (session.value.mode === mode) return undefined;
  const running = ofSession(useModel.getState().running, session.value.id);
  const stops = mode === 'full-access' ? stopSentences(running, true, banyan.environment.language, t) : [];
  if (mode === 'full-access') {
    const question = {
      title: t('fullAccess.title'),
      paragraphs: [t('fullAccess.body'), ...stops],
      confirm: t('fullAccess.confirm'),
    };
    if (!(await ask(question))) return undefined;
  }
  return withConsent(
    (stopRunning) => banyan.sessions.setMode({ id: session.value.id, mode, stopRunning }),
    stops.length > 0,
  );
}
