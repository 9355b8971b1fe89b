import { constants, mkdirSync, rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf } from '../disk/error-code.ts';
import { canAccess } from '../disk/read.ts';
import type { Setting } from '../store/setting.ts';
import type { Grant } from './grant.ts';

/** It has been put to use, or is gone already. */
const NOT_OURS = ['ENOTEMPTY', 'EEXIST', 'ENOTDIR', 'ENOENT'];

/**
 * Only what exists can be made read-only, so a repository without a `hooks` folder is lent an empty one for as long as
 * a sandbox protects it. Each is on record before it is made, so that one which a crash leaves is found again.
 */
export class Placeholders {
  private readonly inUse = new Set<Grant>();

  constructor(private readonly made: Setting<readonly string[]>) {}

  /** Returns whether it made any, after which the grant is out of date. */
  make({ missingHooks }: Grant): boolean {
    const wanted = missingHooks.filter((hooks) => canAccess(dirname(hooks), constants.W_OK));
    if (wanted.length === 0) return false;
    this.made.set([...new Set([...this.made.get(), ...wanted])]);
    for (const hooks of wanted) mkdirSync(hooks, { recursive: true });
    return true;
  }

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
    const left = made.filter((folder) => isUsed(folder) || !remove(folder));
    try {
      if (left.length < made.length) this.made.set(left);
    } catch (error) {
      // As on a full disk. The record is put right the next time.
      console.error(error);
    }
  }
}

function remove(folder: string): boolean {
  try {
    rmdirSync(folder);
    return true;
  } catch (error) {
    return NOT_OURS.includes(codeOf(error));
  }
}
