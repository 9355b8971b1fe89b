import { deflateSync, inflateSync } from 'node:zlib';
import { app, type BrowserWindow, dialog } from 'electron';
import { z } from 'zod';
import type { Handlers, Publish } from '../../app/bridge.ts';
import type { Translate } from '../../app/messages/index.ts';
import { WORKSPACE_EXTENSION } from '../../app/workspace.ts';
import { launchPaths } from './launch-paths.ts';

/** macOS reports each folder of one drop by itself. Those that come this close together are one proposal. */
const DROP_GAP_MS = 100;

/**
 * What a second launch sends is packed into a little ASCII. Electron's parser trips over a space beside Chinese text,
 * and over a message past 32 kB, and the second instance then kills the first for not answering.
 */
const pack = (paths: readonly string[]): object => ({ packed: deflateSync(JSON.stringify(paths)).toString('base64') });

function unpack(data: unknown): string[] {
  const { packed } = z.object({ packed: z.string() }).parse(data);
  return z.array(z.string()).parse(JSON.parse(inflateSync(Buffer.from(packed, 'base64')).toString()));
}

/** Paths from command lines and from the dock. They wait here until the window asks, and grant nothing. */
export class Proposals {
  private readonly ownPaths = launchPaths({
    argv: process.argv,
    cwd: process.cwd(),
    namesApp: !app.isPackaged,
    windows: process.platform === 'win32',
  });
  /** For a running instance. The arguments that Chromium would forward are reordered, and mixed with its own. */
  readonly ownLaunch: object = pack(this.ownPaths);
  private readonly waiting: string[][] = [];
  private announce: (() => void) | undefined;

  /** To be called before the app is ready, which is when a drop that starts it arrives. */
  listen(): void {
    this.add(this.ownPaths);
    app.on('second-instance', (_event, _argv, _cwd, data) => this.add(unpack(data)));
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
