// Reads and applies Git's ignore files, without running Git.
import { hash } from 'node:crypto';
import { dirname, join, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { readSmallFile } from '../disk/read.ts';
import { gitLayoutAt, isRepository } from './layout.ts';

/**
 * The ripgrep options for a member that is not in a repository. Its own ignore files still apply, but those above it do
 * not, because they may be meant for something else.
 */
export const RIPGREP_OUTSIDE_REPOSITORY: readonly string[] = ['--no-require-git', '--no-ignore-parent'];

/** The ignore rules in force in one folder: those of one ignore file, linked to the rules of the folders above. */
export class IgnoreRules {
  private static readonly NONE = new IgnoreRules('', '');
  /** A hash of the rules. Rules with equal keys ignore the same paths. */
  readonly key: string;
  private matcher: Ignore | undefined;

  private constructor(
    private readonly folder: string,
    private readonly text: string,
    private readonly outer?: IgnoreRules,
  ) {
    this.key = hash('sha1', `${outer?.key}\0${folder}\0${text}`);
  }

  /**
   * The rules that an enclosing repository sets for a member. Returns undefined if no repository encloses the member,
   * or if that repository ignores the member.
   */
  static enclosing(member: string): IgnoreRules | undefined {
    const parent = dirname(member);
    if (parent === member) return undefined;
    const outer = isRepository(parent) ? IgnoreRules.NONE : IgnoreRules.enclosing(parent);
    const rules = outer?.withRulesFrom(parent, ['.git', '.gitignore']);
    return rules?.matches(member, true) ? undefined : rules;
  }

  /** The rules that a member inherits from an enclosing repository. They are empty if `enclosing` finds none. */
  static inheritedBy(member: string): IgnoreRules {
    return IgnoreRules.enclosing(member) ?? IgnoreRules.NONE;
  }

  /**
   * These rules, plus those that `folder` adds. A nested repository does not inherit the outer rules. `entryNames` is
   * the folder's listing, which saves looking for a `.git` or `.gitignore` that is not there. A caller without a
   * listing passes both names.
   */
  withRulesFrom(folder: string, entryNames: readonly string[]): IgnoreRules {
    const layout = entryNames.includes('.git') ? gitLayoutAt(folder) : undefined;
    const outer = layout ? new IgnoreRules(folder, readSmallFile(join(layout.commonDir, 'info', 'exclude'))) : this;
    const text = entryNames.includes('.gitignore') ? readSmallFile(join(folder, '.gitignore')) : '';
    return text ? new IgnoreRules(folder, text, outer) : outer;
  }

  /**
   * Whether a path is ignored. A nested repository never counts as ignored, because the outer repository usually lists
   * it only to keep it out of its own commits.
   */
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
