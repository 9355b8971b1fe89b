import { app, type BrowserWindow, dialog, powerMonitor } from 'electron';
import { MAX_CONFIRMATIONS, notAgreed } from '../../app/consent.ts';
import type { Translate } from '../../app/messages/index.ts';

const MAX_LISTED = 20;
const MAX_LINE_LENGTH = 80;

function listOf(work: readonly string[], t: Translate): string {
  const lines = work
    .slice(0, MAX_LISTED)
    .map((line) => line.replace(/\s+/g, ' ').slice(0, MAX_LINE_LENGTH).toWellFormed());
  if (work.length > MAX_LISTED) lines.push(t('common.andMore', { count: work.length - MAX_LISTED }));
  return lines.map((line) => `• ${line}`).join('\n');
}

/**
 * Asks for confirmation if closing the window would end running work. A signal or a logout is never delayed. The dialog
 * is native, so it appears even if the page hangs.
 */
export function askBeforeClosing(window: BrowserWindow, runningWork: () => readonly string[], t: Translate): void {
  let state: 'open' | 'asking' | 'quitting' = 'open';
  const allowQuit = (): void => {
    state = 'quitting';
  };

  async function confirm(work: readonly string[], isLast: boolean): Promise<boolean> {
    const { response } = await dialog.showMessageBox(window, {
      type: 'question',
      title: app.name,
      message: t('quit.title'),
      detail: [t('quit.stops'), listOf(work, t), ...(isLast ? [t('busy.keepsChanging')] : [])].join('\n\n'),
      buttons: [t('quit.confirm'), t('common.cancel')],
      defaultId: 1,
      cancelId: 1,
      noLink: true,
    });
    return response === 0;
  }

  /** Shows the question, and shows it again if more work started while it was open. */
  async function ask(work: readonly string[], round = 1): Promise<void> {
    state = 'asking';
    const isLast = round === MAX_CONFIRMATIONS;
    if (!(await confirm(work, isLast))) {
      if (state === 'asking') state = 'open';
      return;
    }
    const now = runningWork();
    if (!isLast && notAgreed(now, work).length > 0) return ask(now, round + 1);
    allowQuit();
    app.quit();
  }

  function interceptQuit(event: Electron.Event): void {
    const work = state === 'quitting' ? [] : runningWork();
    if (work.length === 0) return;
    event.preventDefault();
    if (state === 'open') void ask(work);
  }

  window.on('close', interceptQuit);
  // On macOS, Quit in the Dock or the app switcher arrives as `before-quit`, and must ask first. SIGTERM and a logout
  // also cause `before-quit`, but must not ask: the two listeners below call `allowQuit` for them.
  app.on('before-quit', (event) =>
    process.platform === 'darwin' && !window.isDestroyed() ? interceptQuit(event) : allowQuit(),
  );
  process.prependListener('SIGTERM', allowQuit);
  if (process.platform === 'darwin') powerMonitor.on('shutdown', allowQuit);
}
