import type { Environment } from '../../app/bridge.ts';

export const CALL_CHANNEL = 'banyan:call';
export const EVENT_CHANNEL = 'banyan:events';

/** Answers with a `PreloadSetup`, anew for each load. Handing the names over keeps the schemas out of the preload. */
export const SETUP_CHANNEL = 'banyan:setup';

export interface PreloadSetup {
  readonly callNames: readonly string[];
  readonly environment: Environment;
}
