import type { Bridge } from '../app/bridge.ts';
import { createTranslate, type Translate } from '../app/messages/index.ts';
import { withTilde } from '../app/paths.ts';

declare global {
  interface Window {
    readonly banyan: Bridge;
  }
}

/** The bridge to main, which the preload script exposes. */
export const banyan: Bridge = window.banyan;
/** Translates a message key into the window's language. */
export const t: Translate = createTranslate(banyan.environment.language, banyan.environment.home);
export const isMac: boolean = banyan.environment.platform === 'darwin';

/** Formats a path for display, with `~` for the home directory. */
export function displayPath(path: string): string {
  return withTilde(path, banyan.environment.home);
}
