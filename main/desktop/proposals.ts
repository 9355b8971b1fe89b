import { deflateSync, inflateSync } from 'node:zlib';
import { app, type BrowserWindow, dialog } from 'electron';
import { z } from 'zod';
import type { Handlers, Publish } from '../../app/bridge.ts';
import type { Translate } from '../../app/messages/index.ts';
import { WORKSPACE_EXTENSION } from '../../app/workspace.ts';
import { launchPaths } from './launch-paths.ts';

/** macOS sends one event for each folder of a drop. Events this close together form one proposal. */
const DROP_GAP_MS = 100;

/**
 * Compresses a second launch's paths into short ASCII, for sending to the running instance. Electron cannot parse that
 * message if it has a space beside Chinese text, or exceeds 32 kB. The running instance then does not answer, and the
 * second instance kills it.
 */
const pack = (paths: readonly string[]): object => ({ packed: deflateSync(JSON.stringify(paths)).toString('base64') });

function unpack(data: unknown): string[] {
  const { packed } = z.object({ packed: z.string() }).parse(data);
  return z.array(z.string()).parse(JSON.parse(inflateSync(Buffer.from(packed, 'base64')).toString()));
}

/**
 * Folders and workspace files proposed by a command line or by a drop on the dock. They wait here until the window
 * takes them, and grant no access.
 */
export class Proposals {
  private readonly ownPaths = launchPaths({
    argv: process.argv,
    cwd: process.cwd(),
    hasAppPath: !app.isPackaged,
    windows: process.platform === 'win32',
  });
  /**
   * This launch's paths, to send to an instance that is already running. The argv that Chromium forwards is no use: it
   * is reordered, and mixed with Chromium's own switches.
   */
  readonly packedLaunchPaths: object = pack(this.ownPaths);
  private readonly waiting: string[][] = [];
  private announce: (() => void) | undefined;

  /**
   * Starts collecting proposals. Call it before the app is ready, because a drop that launches the app arrives that
   * early.
   */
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
