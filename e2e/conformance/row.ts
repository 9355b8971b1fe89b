import type { BackendName, Gap } from '../../app/sandbox.ts';
import type { App, LaunchOptions } from '../support/app.ts';
import type { Disk } from '../support/disk.ts';
import type { Work } from '../support/work.ts';

/** What each row of the conformance table is given. */
export interface RowContext {
  app: App;
  disk: Disk;
  backend: BackendName;
  /** A folder for this row alone. It contains three Git repositories: `a`, `b` and `sibling`. */
  parent: string;
  a: string;
  b: string;
  sibling: string;
  /** Creates a workspace and a session. The default members are `a` and `b`. */
  open(members?: Parameters<typeof Work.create>[1], settings?: object): Promise<Work>;
  /** Whether gaps.ts pins this gap for the backend. If so, the row expects the weaker result. */
  hasGap(gap: Gap): boolean;
  /** Launches another app on the same backend, with its own data folder. */
  launchAnother(options?: LaunchOptions & { disk?: Disk }): Promise<{ app: App; disk: Disk }>;
}

export type Rows = Record<string, (context: RowContext) => Promise<void>>;
