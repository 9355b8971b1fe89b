// Asking before an act stops running programs. Main does the checking, so what is stopped is what was named.
import type { CallInput } from '../../app/bridge.ts';
import { MAX_QUESTIONS, notAgreed, type StopRunning } from '../../app/consent.ts';
import type { Result } from '../../app/failure.ts';
import { banyan, t } from '../bridge.ts';
import { askToConfirm, type Question } from '../ui/Confirm.tsx';

type StoppingCall<T> = (stopRunning: StopRunning) => Promise<Result<T>>;

interface Options {
  /** The programs that the user has already seen named. */
  readonly agreed?: readonly string[];
  /** In place of the general title and button. */
  readonly wording?: Pick<Question, 'title' | 'confirm'>;
}

/**
 * Makes a call that may have to stop programs. If any is in the way, the user is asked and the call is made again. It
 * asks again if another has started meanwhile. There is no result if they decline.
 */
export async function withConsent<T>(
  call: StoppingCall<T>,
  { agreed = [], wording = { title: t('busy.title'), confirm: t('busy.confirm') } }: Options = {},
): Promise<Result<T> | undefined> {
  let confirmed = agreed;
  for (let round = 1; ; round++) {
    const result = await call(confirmed);
    if (result.ok || !result.running) return result;
    const isLast = round === MAX_QUESTIONS;
    const paragraphs = [confirmed.length > 0 ? t('busy.more') : '', isLast ? t('busy.keepsChanging') : ''];
    if (!(await askToConfirm({ ...wording, paragraphs, stops: result.running }))) return undefined;
    if (isLast) return call(true);
    confirmed = [...confirmed, ...notAgreed(result.running, confirmed)];
  }
}

/** The same for an act that asks in any case. Its own question names what runs in `scope`. */
export async function confirmThenCall<T>(
  question: Question,
  scope: CallInput<'running.names'>,
  call: StoppingCall<T>,
): Promise<Result<T> | undefined> {
  const names = await banyan.running.names(scope);
  if (!names.ok) return names;
  if (!(await askToConfirm({ ...question, stops: names.value }))) return undefined;
  return withConsent(call, { agreed: names.value, wording: question });
}
