import { join } from 'node:path';
import { type BrowserWindow, screen } from 'electron';
import { z } from 'zod';
import type { Setting } from '../store/setting.ts';
import { type Bounds, fitBounds } from './bounds.ts';
import { settingsFile } from './settings-file.ts';

const DEFAULT_SIZE = { width: 1240, height: 820 };
/** Saving is debounced by this long, because a drag fires an event for every step. */
const SAVE_DELAY_MS = 400;

const schema = z.object({
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int().positive(), height: z.int().positive() }).optional(),
  isMaximized: z.boolean(),
});

/** Persists the window's position, size and maximised state. */
export class Placement {
  private readonly stored: Setting<z.infer<typeof schema>>;
  readonly bounds: Bounds;

  constructor(dataFolder: string) {
    this.stored = settingsFile(join(dataFolder, 'window.json'), schema, { isMaximized: false });
    // With no saved bounds, a position that is on no display makes `fitBounds` centre the window.
    const wanted = this.stored.get().bounds ?? { x: Infinity, y: Infinity, ...DEFAULT_SIZE };
    const areas = screen.getAllDisplays().map(({ workArea }) => workArea);
    this.bounds = fitBounds(wanted, screen.getPrimaryDisplay().workArea, areas);
  }

  /** Shows a window that was created with `bounds`, and saves its placement whenever that changes. */
  show(window: BrowserWindow): void {
    // Windows sizes a new window by the primary display's scale, whichever display it is on.
    if (process.platform === 'win32') window.setBounds(this.bounds);
    if (this.stored.get().isMaximized) window.maximize();
    window.show();

    let timer: NodeJS.Timeout | undefined;
    const save = (): void => {
      clearTimeout(timer);
      // A minimised window does not say whether it was maximised.
      if (window.isDestroyed() || window.isMinimized() || window.isFullScreen()) return;
      try {
        this.stored.set({ bounds: window.getNormalBounds(), isMaximized: window.isMaximized() });
      } catch (error) {
        // A failed save does not deserve a dialog, and must not keep the window from closing.
        console.error(error);
      }
    };
    const saveSoon = (): void => {
      clearTimeout(timer);
      timer = setTimeout(save, SAVE_DELAY_MS);
    };
    window.on('resize', saveSoon).on('move', saveSoon).on('maximize', saveSoon).on('unmaximize', saveSoon);
    window.on('close', save);
    saveSoon();
  }
}
