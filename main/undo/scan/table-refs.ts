// A cache of refs in the reftable format. Reading them means waiting for Git, but a scan is synchronous, so the scan
// uses the cached refs. Git directories whose tables have changed are read afterwards, and then scanned again.
import type { Remote } from '../../threads/remote.ts';
import type { Ref } from '../git/refs.ts';
import { stampOfTables } from '../git/refs.ts';
import type { MainServices } from '../main-services.ts';

export class TableRefs {
  /** The cached refs by Git directory. `refs` is undefined if they could not be read. */
  private readonly cache = new Map<string, { readonly stamp: string; readonly refs?: ReadonlyMap<string, Ref> }>();
  private readonly outdated = new Set<string>();

  constructor(private readonly main: Remote<MainServices>) {}

  /** The cached refs, or undefined if they have not been read yet or could not be read. */
  refsOf(gitDir: string): ReadonlyMap<string, Ref> | undefined {
    const cached = this.cache.get(gitDir);
    if (cached?.stamp !== stampOfTables(gitDir)) this.outdated.add(gitDir);
    return cached?.refs;
  }

  isUnreadable(gitDir: string): boolean {
    return this.cache.has(gitDir) && !this.cache.get(gitDir)?.refs;
  }

  /** Forgets failed reads, because Git may have been installed or updated since. */
  retryUnreadable(): void {
    for (const gitDir of this.cache.keys()) if (this.isUnreadable(gitDir)) this.cache.delete(gitDir);
  }

  /** Reads the outdated refs, and returns the Git directories that must be scanned again. */
  async update(): Promise<string[]> {
    const gitDirs = [...this.outdated];
    this.outdated.clear();
    for (const gitDir of gitDirs) {
      const stamp = stampOfTables(gitDir);
      const refs = await this.main.call('readReftable', gitDir);
      this.cache.set(gitDir, { stamp, refs: refs ? new Map(refs) : undefined });
    }
    return gitDirs;
  }
}
