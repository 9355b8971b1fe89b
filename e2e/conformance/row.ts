import type { BackendName, Gap } from '../../app/sandbox.ts';
import type { App, LaunchOptions } from '../support/app.ts';
import type { Disk } from '../support/disk.ts';
import type { Work } from '../support/work.ts';

export interface Setting {
  app: App;
  disk: Disk;
  backend: BackendName;
  /** A folder of this row's own, which holds `a`, `b` and `sibling`: three repositories. */
  parent: string;
  a: string;
  b: string;
  sibling: string;
  /** A workspace, by default of `a` and `b`. */
  open(members?: Parameters<typeof Work.create>[1], settings?: object): Promise<Work>;
  /** Whether the app told the user of this gap. A row may then expect the weaker result. */
  declares(gap: Gap): boolean;
  /** Another app on this backend, with a data folder of its own. */
  launchAnother(options?: LaunchOptions & { disk?: Disk }): Promise<{ app: App; disk: Disk }>;
}

export type Rows = Record<string, (setting: Setting) => Promise<void>>;
