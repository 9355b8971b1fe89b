import type { Failed } from '../../app/failure.ts';
import { useModel } from '../model/store.ts';

/** Whether what a failure lacked, a model or a sandbox, has come since, so that its note is no longer true. */
export function useIsMended(failure: Partial<Pick<Failed, 'code'>> | undefined): boolean {
  const code = failure?.code;
  return useModel(
    ({ models, sandbox }) =>
      (code === 'no-model' && models.preferred !== null) || (code === 'no-sandbox' && sandbox.state === 'ready'),
  );
}
