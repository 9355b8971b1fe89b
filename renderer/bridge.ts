import type { Bridge } from '../app/bridge.ts';
import { createTranslate, type Translate } from '../app/messages/index.ts';
import { withTilde } from '../app/paths.ts';

declare global {
  interface Window {
    readonly banyan: Bridge;
  }
}

export const banyan: Bridge = window.banyan;
export const t: Translate = createTranslate(banyan.environment.language, banyan.environment.home);
export const isMac: boolean = banyan.environment.platform === 'darwin';

/** A path as this user would write it. */
export function displayPath(path: string): string {
  return withTilde(path, banyan.environment.home);
}
