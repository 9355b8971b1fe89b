import type { Handlers } from '../../app/bridge.ts';
import { listModels } from '../agent/providers/model-list.ts';
import type { Providers } from '../agent/providers/providers.ts';
import type { SessionModels } from '../agent/providers/session-models.ts';

export function modelCalls(
  providers: Providers,
  sessionModels: SessionModels,
  fetch: typeof globalThis.fetch,
): Handlers<'models'> {
  return {
    'models.settings': () => providers.settings(),
    'models.probe': (request) => listModels(providers.connectionTo(request), fetch),
    'models.save': (request) => providers.save(request),
    'models.remove': ({ id }) => providers.remove(id),
    'models.choose': ({ sessionId, ...choice }) => sessionModels.choose(choice, sessionId),
  };
}
