import type { Handlers } from '../../app/bridge.ts';
import type { Sessions } from '../session/sessions.ts';
import { listModels } from './model-list.ts';
import type { Providers } from './providers.ts';

export function modelCalls(
  providers: Providers,
  sessions: Sessions,
  fetch: typeof globalThis.fetch,
): Handlers<'models'> {
  return {
    'models.settings': () => providers.settings(),
    'models.probe': (request) => listModels(providers.connectionTo(request), fetch),
    'models.save': (request) => providers.save(request),
    'models.remove': ({ id }) => providers.remove(id),
    'models.choose': ({ sessionId, ...model }) => {
      providers.prefer(model);
      if (sessionId) sessions.update(sessionId, { model });
    },
  };
}
