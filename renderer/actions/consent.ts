// Asks the user before an action stops running programs. Main checks the confirmed list, so it stops only the programs
// that the user saw.
import type { CallInput } from '../../app/bridge.ts';
import { MAX_CONFIRMATIONS, notAgreed, type StopRunning } from '../../app/consent.ts';
import type { Result } from '../../app/failure.ts';
import { banyan, t } from '../bridge.ts';
import { askToConfirm, type Question } from '../ui/Confirm.tsx';

type StoppingCall<T> = (stopRunning: StopRunning) => Promise<Result<T>>;

interface Options {
  /** The names of the programs that the user has already agreed to stop. */
  readonly agreed?: readonly string[];
  /** Replaces the dialog's default title and confirm button. */
  readonly wording?: Pick<Question, 'title' | 'confirm'>;
}

/**
 * Makes a bridge call that may have to stop programs. If main reports any, this asks the user and repeats the call, and
 * asks again if another program has started meanwhile. Resolves to undefined if the user declines.
 */
export async function withConsent<T>(
  call: StoppingCall<T>,
  { agreed = [], wording = { title: t('busy.title'), confirm: t('busy.confirm') } }: Options = {},
): Promise<Result<T> | undefined> {
  let confirmed = agreed;
  for (let round = 1; ; round++) {
    const result = await call(confirmed);
    if (result.ok || !result.running) return result;
    const isLast = round === MAX_CONFIRMATIONS;
    const paragraphs = [confirmed.length > 0 ? t('busy.more') : '', isLast ? t('busy.keepsChanging') : ''];
    if (!(await askToConfirm({ ...wording, paragraphs, stops: result.running }))) return undefined;
    if (isLast) return call(true);
    confirmed = [...confirmed, ...notAgreed(result.running, confirmed)];
  }
}

/**
 * Asks `question`, listing the programs that run in `scope`, and then makes the call through `withConsent`. It is for
 * actions that always need confirmation. Resolves to undefined if the user declines.
 */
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
