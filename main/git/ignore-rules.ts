// Git's ignore files, read without Git.
import { hash } from 'node:crypto';
import { dirname, join, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { readSmallFile } from '../disk/read.ts';
import { gitLayoutAt, isRepository } from './layout.ts';

/** Ignore files count without Git, but only those in the member: one above it may be about something else. */
export const RIPGREP_OUTSIDE_REPOSITORY: readonly string[] = ['--no-require-git', '--no-ignore-parent'];

export class IgnoreRules {
  private static readonly NONE = new IgnoreRules('', '');
  /** Equal keys give equal verdicts. */
  readonly key: string;
  private matcher: Ignore | undefined;

  private constructor(
    private readonly folder: string,
    private readonly text: string,
    private readonly outer?: IgnoreRules,
  ) {
    this.key = hash('sha1', `${outer?.key}\0${folder}\0${text}`);
  }

  /** What an enclosing repository lays down for a member. Undefined if there is none, or it ignores the member. */
  static enclosing(member: string): IgnoreRules | undefined {
    const parent = dirname(member);
    if (parent === member) return undefined;
    const outer = isRepository(parent) ? IgnoreRules.NONE : IgnoreRules.enclosing(parent);
    const rules = outer?.inside(parent, ['.git', '.gitignore']);
    return rules?.matches(member, true) ? undefined : rules;
  }

  static above(member: string): IgnoreRules {
    return IgnoreRules.enclosing(member) ?? IgnoreRules.NONE;
  }

  /** The rules in a folder that holds `names`. A repository starts afresh. */
  inside(folder: string, names: readonly string[]): IgnoreRules {
    const layout = names.includes('.git') ? gitLayoutAt(folder) : undefined;
    const outer = layout ? new IgnoreRules(folder, readSmallFile(join(layout.commonDir, 'info', 'exclude'))) : this;
    const text = names.includes('.gitignore') ? readSmallFile(join(folder, '.gitignore')) : '';
    return text ? new IgnoreRules(folder, text, outer) : outer;
  }

  /** A repository is never ignored: one that holds others usually lists them only to keep them out of its own commits. */
  ignores(path: string, isFolder: boolean): boolean {
    return this.matches(path, isFolder) && !(isFolder && isRepository(path));
  }

  private matches(path: string, isFolder: boolean): boolean {
    if (this.text !== '') {
      this.matcher ??= ignore({ ignorecase: process.platform !== 'linux', allowRelativePaths: true }).add(this.text);
      const name = path.slice(this.folder.length + (this.folder.endsWith(sep) ? 0 : 1)).replaceAll(sep, '/');
      const { ignored, unignored } = this.matcher.test(isFolder ? `${name}/` : name);
      if (ignored || unignored) return ignored;
    }
    return this.outer?.matches(path, isFolder) ?? false;
  }
}
