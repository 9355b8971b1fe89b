// Whether Git tracks or ignores a file, read without Git, which would have to be started in a sandbox for each look.
import { dirname, join, relative, sep } from 'node:path';
import { IgnoreRules } from '../git/ignore-rules.ts';
import { type IndexFile, readIndex } from '../git/index-file.ts';
import { gitLayoutAt, repositoryAround } from '../git/layout.ts';

/** One look at the repositories around some files. It reads each index once, so make a new one for the next look. */
export class GitState {
  private readonly indexes = new Map<string, IndexFile | undefined>();

  /** Undefined if the index is split and does not name the file, since its other part may. */
  isTracked(file: string): boolean | undefined {
    const top = repositoryAround(dirname(file));
    if (!top) return false;
    if (!this.indexes.has(top)) this.indexes.set(top, readIndex(gitLayoutAt(top)?.gitDir ?? top)?.file);
    const index = this.indexes.get(top);
    const name = relative(top, file).replaceAll(sep, '/');
    if (index?.offsets.some((_, record) => index.nameOf(record) === name)) return true;
    return index?.isSplit ? undefined : false;
  }

  isIgnored(file: string): boolean {
    const top = repositoryAround(dirname(file));
    if (!top) return false;
    let [folder, rules] = [top, IgnoreRules.above(top)];
    for (const name of relative(top, file).split(sep)) {
      rules = rules.inside(folder, ['.git', '.gitignore']);
      folder = join(folder, name);
      if (rules.ignores(folder, folder !== file)) return true;
    }
    return false;
  }

  /** Whether no commit would pick the file up: it is outside any repository, or it is ignored and not tracked. */
  staysOutOfGit(file: string): boolean {
    return !repositoryAround(dirname(file)) || (this.isIgnored(file) && this.isTracked(file) === false);
  }
}
