import { constants, mkdirSync, rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf } from '../disk/error-code.ts';
import { canAccess } from '../disk/read.ts';
import type { Setting } from '../store/setting.ts';
import type { Grant } from './grant.ts';

/** The `rmdir` errors which mean that a placeholder now has content, was replaced, or is already gone. */
const NO_LONGER_A_PLACEHOLDER = ['ENOTEMPTY', 'EEXIST', 'ENOTDIR', 'ENOENT'];

/**
 * Creates an empty `hooks` folder in a repository that has none, for as long as a sandbox protects it, because only an
 * existing path can be made read-only. Each folder is recorded before it is created, so that the next start can
 * remove it after a crash.
 */
export class Placeholders {
  private readonly inUse = new Set<Grant>();

  constructor(private readonly made: Setting<readonly string[]>) {}

  /**
   * Creates a grant's missing `hooks` folders. Returns true if there were any, in which case the grant is now stale.
   */
  make({ missingHooks }: Grant): boolean {
    const wanted = missingHooks.filter((hooks) => canAccess(dirname(hooks), constants.W_OK));
    if (wanted.length === 0) return false;
    this.made.set([...new Set([...this.made.get(), ...wanted])]);
    for (const hooks of wanted) mkdirSync(hooks, { recursive: true });
    return true;
  }

  /** Keeps the placeholders that a grant protects until its sandbox has ended. */
  keepUntil(ended: Promise<unknown>, grant: Grant): void {
    this.inUse.add(grant);
    void ended.then(() => {
      this.inUse.delete(grant);
      this.removeUnused();
    });
  }

  removeUnused(): void {
    const made = this.made.get();
    const isUsed = (folder: string): boolean =>
      this.inUse.values().some(({ layers }) => layers.some(({ path }) => path === folder));
    const remaining = made.filter((folder) => isUsed(folder) || !remove(folder));
    try {
      if (remaining.length < made.length) this.made.set(remaining);
    } catch (error) {
      // Saving fails on a full disk, for example. The next call corrects the record.
      console.error(error);
    }
  }
}

/** Removes an empty placeholder. Returns whether the folder can be dropped from the record. */
function remove(folder: string): boolean {
  try {
    rmdirSync(folder);
    return true;
  } catch (error) {
    return NO_LONGER_A_PLACEHOLDER.includes(codeOf(error));
  }
}
