import type { Result } from '../../app/failure.ts';
import type { RunningItem } from '../../app/sandbox.ts';
import { t } from '../bridge.ts';
import { ask } from '../ui/Confirm.tsx';

/**
 * Makes a call that may have to stop live work. Unless the user has been `told` so already, it is tried without
 * stopping anything, and they are asked if main answers `busy`. There is no result if they decline.
 */
export async function withConsent<T>(
  call: (stopRunning: boolean) => Promise<Result<T>>,
  told = false,
): Promise<Result<T> | undefined> {
  const result = await call(told);
  if (result.ok || result.code !== 'busy') return result;
  const agreed = await ask({ title: t('busy.title'), paragraphs: [result.message], confirm: t('busy.confirm') });
  return agreed ? call(true) : undefined;
}

/** Empty when there is nothing to stop. */
export function stopsSentence(running: readonly RunningItem[]): string {
  return running.length > 0 ? t('running.stops', { count: running.length }) : '';
}
