// Default deny. The window shows Banyan's own page and nothing else; links and the clipboard go through the bridge.
import { app, session } from 'electron';
import { PAGE_URL } from './page.ts';

export function lockDown(): void {
  app.on('web-contents-created', (_event, contents) => {
    // A reload is the one navigation there is.
    contents.on('will-frame-navigate', (event) => event.url !== PAGE_URL && event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
  const { defaultSession } = session;
  defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  defaultSession.setPermissionCheckHandler(() => false);
  defaultSession.on('will-download', (event) => event.preventDefault());
  // With any language set, it downloads a dictionary.
  defaultSession.setSpellCheckerLanguages([]);
  defaultSession.setSpellCheckerEnabled(false);
}
