import { app, type BrowserWindow, dialog } from 'electron';
import { z } from 'zod';
import type { Handlers, Publish } from '../../app/bridge.ts';
import type { Translate } from '../../app/messages/index.ts';
import { WORKSPACE_EXTENSION } from '../../app/workspace.ts';
import { launchPaths } from './launch-paths.ts';

/** macOS reports each folder of one drop by itself. Those that come this close together are one proposal. */
const DROP_GAP_MS = 100;

/** On Windows, data that holds only an empty list arrives as null. */
const launchData = z.object({ paths: z.array(z.string()) }).nullable();

/** Paths from command lines and from the dock. They wait here until the window asks, and grant nothing. */
export class Proposals {
  /** For a running instance. The arguments that Chromium would forward are reordered, and mixed with its own. */
  readonly ownLaunch: { readonly paths: string[] } = {
    paths: launchPaths({
      argv: process.argv,
      cwd: process.cwd(),
      namesApp: !app.isPackaged,
      windows: process.platform === 'win32',
    }),
  };
  private readonly waiting: string[][] = [];
  private announce: (() => void) | undefined;

  /** To be called before the app is ready, which is when a drop that starts it arrives. */
  listen(): void {
    this.add(this.ownLaunch.paths);
    app.on('second-instance', (_event, _argv, _cwd, data) => this.add(launchData.parse(data)?.paths ?? []));
    const dropped: string[] = [];
    let timer: NodeJS.Timeout | undefined;
    app.on('open-file', (event, path) => {
      event.preventDefault();
      dropped.push(path);
      clearTimeout(timer);
      timer = setTimeout(() => this.add(dropped.splice(0)), DROP_GAP_MS);
    });
  }

  serve(window: BrowserWindow, publish: Publish, t: Translate): Handlers<'proposals'> {
    this.announce = () => publish('proposals.arrived', null);
    return {
      'proposals.take': () => this.waiting.splice(0),
      'proposals.pickFile': async () => {
        const filters = [{ name: t('fileType.workspace'), extensions: [WORKSPACE_EXTENSION] }];
        return (await dialog.showOpenDialog(window, { properties: ['openFile'], filters })).filePaths;
      },
    };
  }

  private add(paths: string[]): void {
    if (paths.length === 0) return;
    this.waiting.push(paths);
    this.announce?.();
  }
}
