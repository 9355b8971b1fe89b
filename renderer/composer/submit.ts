import { MAX_ATTACHMENTS } from '../../app/agent.ts';
import { modelOf } from '../../app/models.ts';
import { MAX_INPUT_LENGTH } from '../../app/session.ts';
import { ensureSession } from '../actions/sessions.ts';
import { isBusy, sendMessage } from '../actions/turns.ts';
import { banyan, t } from '../bridge.ts';
import { useAppState } from '../state/app-state.ts';
import { sayFailed, setFeedback } from '../state/composer-feedback.ts';
import { attachmentsOf } from '../state/mentions.ts';
import { enqueue } from '../state/queues.ts';
import type { Selected } from '../state/selection.ts';
import { setFollowing } from '../state/transcript/log.ts';
import { commandIn } from './command.ts';
import { restoreDraft, setDraft } from './drafts.ts';

/** Empties the composer at once, and puts `draft` back unless `deliver` answers that it was taken. */
async function handOver(selected: Selected, draft: string, deliver: (id: string) => Promise<boolean>): Promise<void> {
  setDraft(selected, '');
  setFeedback(selected.session?.id, undefined);
  const target = await ensureSession();
  setFollowing(true);
  if (!target.ok) sayFailed(selected.session?.id, target);
  else if (await deliver(target.value.id)) return;
  restoreDraft({ ...selected, session: target.ok ? target.value : selected.session }, draft);
}

/** A command never waits for a turn. */
export function runCommand(selected: Selected, draft: string, command: string): Promise<void> {
  return handOver(selected, draft, async (id) => {
    const result = await banyan.sessions.run({ id, command });
    if (!result.ok) sayFailed(id, result);
    return result.ok;
  });
}

export async function submit(selected: Selected, draft: string): Promise<void> {
  const { session } = selected;
  const text = draft.trim();
  const command = commandIn(draft);
  if (text === '') return;
  if ((command ?? text).length > MAX_INPUT_LENGTH) {
    const message = t('composer.tooLong', { length: (command ?? text).length, limit: MAX_INPUT_LENGTH });
    setFeedback(session?.id, { tone: 'error', message });
  } else if (command) await runCommand(selected, draft, command);
  else if (command === '') setFeedback(session?.id, { tone: 'info', message: t('composer.needsCommand') });
  else if (!modelOf(session?.model ?? null, useAppState.getState().models)) {
    const message = t(useAppState.getState().models.preferred ? 'failure.chooseModel' : 'composer.needsModel');
    setFeedback(session?.id, { tone: 'info', code: 'no-model', message });
  } else if (attachmentsOf(selected.workspace, text).length > MAX_ATTACHMENTS) {
    setFeedback(session?.id, { tone: 'info', message: t('search.tooManyMentions', { limit: MAX_ATTACHMENTS }) });
  } else {
    await handOver(selected, draft, async (id) => {
      if (!isBusy(id)) return sendMessage(id, text);
      enqueue(id, text);
      return true;
    });
  }
}
