import { type BrowserWindow, clipboard, dialog, shell } from 'electron';
import type { Handlers } from '../../app/bridge.ts';
import type { diagnosticCalls } from '../../app/calls/diagnostics.ts';

export function desktopCalls(window: BrowserWindow): Omit<Handlers<'desktop'>, keyof typeof diagnosticCalls> {
  return {
    'desktop.pickFolders': async ({ multiple, ...options }) => {
      const { filePaths } = await dialog.showOpenDialog(window, {
        ...options,
        properties: ['openDirectory', 'createDirectory', ...(multiple ? (['multiSelections'] as const) : [])],
      });
      return filePaths;
    },
    // Shown, never opened: opening could run it.
    'desktop.reveal': ({ path }) => shell.showItemInFolder(path),
    'desktop.openLink': ({ url }) => shell.openExternal(url),
    'desktop.copy': ({ text }) => clipboard.writeText(text),
    'desktop.readClipboard': () => clipboard.readText(),
  };
}
