import { lstatSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { realPathOf } from '../disk/read.ts';

function lookAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    // Behind a folder that cannot be entered, or on a disk that has gone: either way it is not there to grant.
    return undefined;
  }
}

/** Inode numbers are reused, so the time of birth is compared too. */
const isSame = (a: Stats | undefined, b: Stats | undefined): boolean =>
  a?.ino === b?.ino && a?.dev === b?.dev && a?.birthtimeMs === b?.birthtimeMs && a?.mode === b?.mode;

/** The looks at the disk that went into one grant, remembered so that they can cheaply be taken again. */
export class Survey {
  private readonly seen = new Map<string, Stats | undefined>();

  /** Does not follow a final link. */
  entry(path: string): Stats | undefined {
    if (!this.seen.has(path)) {
      if (dirname(path) !== path) this.entry(dirname(path));
      this.seen.set(path, lookAt(path));
    }
    return this.seen.get(path);
  }

  /** Where a path leads now, if anywhere. */
  resolve(path: string): string | undefined {
    const real = this.entry(path) && realPathOf(path);
    return real && this.entry(real) && real;
  }

  /** Whether every path looked at is still the same file, or still absent. */
  holds(): boolean {
    for (const [path, stats] of this.seen) if (!isSame(stats, lookAt(path))) return false;
    return true;
  }
}
