// Refs in the reftable format are read by Git, which a scan cannot wait for. So it gets the last answer, and the Git
// directories whose tables have changed are asked about afterwards, and scanned again.
import type { Remote } from '../../threads/remote.ts';
import type { Ref } from '../git/refs.ts';
import { stampOfTables } from '../git/refs.ts';
import type { MainServices } from '../main-services.ts';

export class TableRefs {
  /** By Git directory. Without `refs`, they could not be read. */
  private readonly answers = new Map<string, { readonly stamp: string; readonly refs?: ReadonlyMap<string, Ref> }>();
  private readonly outdated = new Set<string>();

  constructor(private readonly main: Remote<MainServices>) {}

  /** Undefined if they have not been read yet, or could not be. */
  refsOf(gitDir: string): ReadonlyMap<string, Ref> | undefined {
    const answer = this.answers.get(gitDir);
    if (answer?.stamp !== stampOfTables(gitDir)) this.outdated.add(gitDir);
    return answer?.refs;
  }

  isUnreadable(gitDir: string): boolean {
    return this.answers.has(gitDir) && !this.answers.get(gitDir)?.refs;
  }

  /** Git may have been installed or updated since. */
  retryUnreadable(): void {
    for (const gitDir of this.answers.keys()) if (this.isUnreadable(gitDir)) this.answers.delete(gitDir);
  }

  /** Returns the Git directories to scan again. */
  async update(): Promise<string[]> {
    const gitDirs = [...this.outdated];
    this.outdated.clear();
    for (const gitDir of gitDirs) {
      const stamp = stampOfTables(gitDir);
      const refs = await this.main.call('tableRefsIn', gitDir);
      this.answers.set(gitDir, { stamp, refs: refs ? new Map(refs) : undefined });
    }
    return gitDirs;
  }
}
