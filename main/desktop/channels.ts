import type { Environment } from '../../app/bridge.ts';

export const CALL_CHANNEL = 'banyan:call';
export const EVENT_CHANNEL = 'banyan:events';

/**
 * The channel on which the preload asks for a `PreloadSetup` at each load. Main sends the calls' names, so that the
 * preload need not bundle their schemas.
 */
export const SETUP_CHANNEL = 'banyan:setup';

export interface PreloadSetup {
  readonly callNames: readonly string[];
  readonly environment: Environment;
}
