// Finds out whether Git tracks or ignores a file. It reads Git's files directly, because running Git would need a
// sandbox for each check.
import { dirname, join, relative, sep } from 'node:path';
import { IgnoreRules } from '../git/ignore-rules.ts';
import { type IndexFile, readIndex } from '../git/index-file.ts';
import { gitLayoutAt, repositoryAround } from '../git/layout.ts';

/** The Git state of files at one moment. It caches each repository's index, so create a new instance for each scan. */
export class GitState {
  private readonly indexes = new Map<string, IndexFile | undefined>();

  /**
   * Whether Git tracks the file. Returns undefined if the repository uses a split index and the file is not in its main
   * part: the file may be in the shared part, which is not read.
   */
  isTracked(file: string): boolean | undefined {
    const top = repositoryAround(dirname(file));
    if (!top) return false;
    if (!this.indexes.has(top)) this.indexes.set(top, readIndex(gitLayoutAt(top)?.gitDir ?? top)?.file);
    const index = this.indexes.get(top);
    const name = relative(top, file).replaceAll(sep, '/');
    if (index?.offsets.some((_, entryIndex) => index.nameOf(entryIndex) === name)) return true;
    return index?.isSplit ? undefined : false;
  }

  isIgnored(file: string): boolean {
    const top = repositoryAround(dirname(file));
    if (!top) return false;
    let [folder, rules] = [top, IgnoreRules.inheritedBy(top)];
    for (const name of relative(top, file).split(sep)) {
      rules = rules.withRulesFrom(folder, ['.git', '.gitignore']);
      folder = join(folder, name);
      if (rules.ignores(folder, folder !== file)) return true;
    }
    return false;
  }

  /** Whether no Git commit would include the file: it is outside any repository, or it is ignored and not tracked. */
  staysOutOfGit(file: string): boolean {
    return !repositoryAround(dirname(file)) || (this.isIgnored(file) && this.isTracked(file) === false);
  }
}
