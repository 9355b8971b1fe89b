import { app, type BrowserWindow, dialog } from 'electron';
import type { Translate } from '../../app/messages/index.ts';

const MOST_LISTED = 8;
const LINE_LENGTH = 80;

function listOf(work: readonly string[], t: Translate): string {
  const lines = work
    .slice(0, MOST_LISTED)
    .map((line) => line.replace(/\s+/g, ' ').slice(0, LINE_LENGTH).toWellFormed());
  if (work.length > MOST_LISTED) lines.push(t('common.andMore', { count: work.length - MOST_LISTED }));
  return lines.map((line) => `• ${line}`).join('\n');
}

/**
 * Asks before closing the window ends work. A signal or a logout is not held up. The dialog is the system's, so that
 * it comes even if the page hangs.
 */
export function askBeforeClosing(window: BrowserWindow, workAtStake: () => readonly string[], t: Translate): void {
  let state: 'open' | 'asking' | 'quitting' = 'open';
  app.on('before-quit', () => {
    state = 'quitting';
  });

  async function ask(work: readonly string[]): Promise<void> {
    state = 'asking';
    const { response } = await dialog.showMessageBox(window, {
      type: 'question',
      title: app.name,
      message: t('quit.title'),
      detail: `${t('quit.stops')}\n\n${listOf(work, t)}`,
      buttons: [t('quit.confirm'), t('common.cancel')],
      defaultId: 1,
      cancelId: 1,
      noLink: true,
    });
    if (response === 0) app.quit();
    else if (state === 'asking') state = 'open';
  }

  window.on('close', (event) => {
    const work = state === 'quitting' ? [] : workAtStake();
    if (work.length === 0) return;
    event.preventDefault();
    if (state === 'open') void ask(work);
  });
}
