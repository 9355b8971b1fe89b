import type { Environment } from '../../app/bridge.ts';

export const CALL_CHANNEL = 'banyan:call';
export const EVENT_CHANNEL = 'banyan:events';

/** Followed by a `PreloadSetup` as URL-encoded JSON. Handing the names over keeps the schemas out of the preload. */
export const SETUP_SWITCH = '--banyan-setup=';

export interface PreloadSetup {
  readonly callNames: readonly string[];
  readonly environment: Environment;
}
