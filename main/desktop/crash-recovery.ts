import type { BrowserWindow } from 'electron';

/** A page that crashes as it loads is tried again this slowly, so that it does not spin. */
const QUICK_SUCCESSION_MS = 5000;

/** Terminals and turns live in main, so a crashed page loses nothing by being loaded again. */
export function reloadAfterCrash(window: BrowserWindow): void {
  let crashedAt = 0;
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'clean-exit') return;
    const delay = Date.now() - crashedAt < QUICK_SUCCESSION_MS ? QUICK_SUCCESSION_MS : 0;
    crashedAt = Date.now();
    setTimeout(() => window.isDestroyed() || window.webContents.reload(), delay);
  });
}
