import { type BrowserWindow, clipboard, dialog, shell } from 'electron';
import type { Handlers } from '../../app/bridge.ts';
import type { Core } from '../core.ts';
import { type LogFile, versions } from './log-file.ts';

const COPIED_LOG_LINES = 200;

export function desktopCalls(
  window: BrowserWindow,
  log: LogFile,
  diagnostics: Core['diagnostics'],
): Handlers<'desktop'> {
  return {
    'desktop.pickFolders': async ({ multiple, ...options }) => {
      const { filePaths } = await dialog.showOpenDialog(window, {
        ...options,
        properties: ['openDirectory', 'createDirectory', ...(multiple ? (['multiSelections'] as const) : [])],
      });
      return filePaths;
    },
    // The file is only shown in the file manager, because opening it could run it.
    'desktop.reveal': ({ path }) => shell.showItemInFolder(path),
    'desktop.openLink': ({ url }) => shell.openExternal(url),
    'desktop.copy': ({ text }) => clipboard.writeText(text),
    'desktop.readClipboard': () => clipboard.readText(),
    'desktop.copyDiagnostics': async () =>
      clipboard.writeText(
        [versions(), JSON.stringify(await diagnostics(), null, 2), log.tail(COPIED_LOG_LINES)].join('\n\n'),
      ),
    'desktop.showLog': () => shell.showItemInFolder(log.path),
  };
}
