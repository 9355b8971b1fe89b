// Steps that make sense only together. If one of them is skipped, so are those that depend on it.
import { basename, dirname, join } from 'node:path';
import { isWithin } from '../../../app/paths.ts';
import type { Direction, SkipReason } from '../../../app/undo.ts';
import { commonDirOf } from '../../git/layout.ts';
import { branchOf, nameInGit } from '../git/items.ts';
import { STASH_PREFIX } from '../git/refs.ts';
import type { Skipped, Step } from './plan.ts';

/** A Git directory as it is just before an undo. */
export interface RepositoryFacts {
  /** By name, HEAD included. */
  readonly refs: Readonly<Record<string, string>>;
  /** By the Git directory of each linked worktree. */
  readonly worktreeHeads: Readonly<Record<string, string | undefined>>;
  /** The paths of the refs from which an undo would take a commit that has been pushed. */
  readonly pushed: readonly string[];
}

export interface DryRun {
  readonly direction: Direction;
  /** The steps that can be taken, or are needless. */
  readonly possible: readonly Step[];
  /** The steps that are skipped, for whatever reason. */
  readonly blocked: readonly Skipped[];
  /** By Git directory. */
  readonly facts: ReadonlyMap<string, RepositoryFacts>;
  /** The paths of the steps that the user is shown, as opposed to such files as ORIG_HEAD. */
  readonly notable: ReadonlySet<string>;
  /** The paths that the user has ticked. */
  readonly selected: ReadonlySet<string>;
}

/** What Git keeps about the checkout and about a merge, rebase or bisect in progress. */
const CHECKOUT_STATE = /^(HEAD|index|[A-Z_]+|rebase-(merge|apply)(\/.*)?|sequencer(\/.*)?)$/;
/** SQLite keeps a database's latest changes in these. */
const JOURNAL = /-(wal|journal)$/;

const nameOf = ({ path, git }: Step): string => nameInGit(git?.gitDir ?? '', path);

class DependentSteps {
  /** By path, the steps that are to be skipped too. */
  readonly reasons = new Map<string, SkipReason>();
  private readonly possible: ReadonlyMap<string, Step>;
  private readonly blocked: ReadonlyMap<string, Step>;

  constructor(private readonly dryRun: DryRun) {
    this.possible = new Map(dryRun.possible.map((step) => [step.path, step]));
    this.blocked = new Map(dryRun.blocked.map((step) => [step.path, step]));
  }

  /**
   * HEAD and the index go back only together with the commit that they belong to. Otherwise the commits in between would
   * show as staged in reverse, and the user's next commit would take them back.
   */
  keepCheckoutIfMoved(gitDir: string, steps: readonly Step[]): void {
    const { direction, facts, selected } = this.dryRun;
    const head = facts.get(gitDir)?.refs.HEAD;
    const headPath = join(gitDir, 'HEAD');
    const headStep = this.possible.get(headPath);
    const pathOf = (value?: string): string =>
      branchOf(value) ? join(commonDirOf(gitDir), branchOf(value) ?? '') : '';
    /** Whether somebody has moved the branch that this value of HEAD names, from where the turn left it. */
    const hasMoved = (value: string | undefined, commit: string | undefined): boolean => {
      const [branch, path] = [branchOf(value), pathOf(value)];
      if (!branch || this.possible.has(path)) return false;
      return this.blocked.has(path) || facts.get(commonDirOf(gitDir))?.refs[branch] !== commit;
    };

    const endedOn = (step: Step): string | undefined =>
      (headStep ?? this.blocked.get(headPath))?.from?.content ?? step.git?.head;
    const { git } = headStep ?? this.possible.get(join(gitDir, 'index')) ?? {};
    const [fromCommit, toCommit] =
      direction === 'undo' || !headStep ? [git?.commitAfter, git?.commitBefore] : [git?.commitBefore, git?.commitAfter];
    const staysAsIs =
      this.blocked.has(headPath) ||
      this.blocked.has(pathOf(head)) ||
      (headStep
        ? hasMoved(headStep.to?.content, toCommit) || (head === headStep.from?.content && hasMoved(head, fromCommit))
        : git !== undefined && (git.head !== head || hasMoved(head, fromCommit)));

    for (const step of steps) {
      const isCurrentBranch = step.path === pathOf(head);
      const hasSwitched = head !== undefined && endedOn(step) !== undefined && endedOn(step) !== head;
      if (CHECKOUT_STATE.test(nameOf(step)) ? staysAsIs : isCurrentBranch && (staysAsIs || (hasSwitched && !headStep)))
        this.skip(step);
      // The user has left the branch, so work that the turn committed there may be in no file any more.
      else if (
        direction === 'undo' &&
        hasSwitched &&
        step.from &&
        step.path === pathOf(endedOn(step)) &&
        !selected.has(step.path)
      )
        this.skip(step, 'only-copy');
    }
  }

  /** A branch that somebody has checked out in another worktree is not removed from under them. */
  keepBranchesOfWorktrees(gitDir: string, withSteps: ReadonlySet<string>): void {
    for (const [worktree, head] of Object.entries(this.dryRun.facts.get(gitDir)?.worktreeHeads ?? {})) {
      const step = this.possible.get(join(gitDir, branchOf(head) ?? ''));
      if (
        step?.from?.kind === 'ref' &&
        !step.to &&
        (!withSteps.has(worktree) || this.isSkipped(join(worktree, 'HEAD')))
      )
        this.skip(step);
    }
  }

  /** A repository or a worktree is removed whole or not at all. */
  keepWholeIfInUse(gitDir: string): void {
    const { possible, facts, notable } = this.dryRun;
    const isRemoval = (path: string): boolean => {
      const step = this.possible.get(path) ?? this.blocked.get(path);
      return step !== undefined && !step.to;
    };
    if (!isRemoval(gitDir) && !isRemoval(join(gitDir, 'objects'))) return;
    const isInUse =
      this.isSkipped(gitDir) ||
      notable.values().some((path) => this.isSkipped(path) && isWithin(path, gitDir)) ||
      Object.keys(facts.get(gitDir)?.refs ?? {}).some((name) => !isRemoval(join(gitDir, name)));
    for (const step of isInUse ? possible : []) {
      // A worktree or a submodule finds its Git directory through a `.git` file.
      const isPointer =
        basename(gitDir) !== '.git' && basename(step.path) === '.git' && step.from?.kind === 'file' && !step.to;
      if (isPointer || isWithin(step.path, gitDir)) this.skip(step);
    }
  }

  /** Where a file cannot be put back, whatever the turn moved or stashed it to is the only place that has its content. */
  keepOnlyCopies(): void {
    const { possible, blocked, selected } = this.dryRun;
    const unrestored = blocked.filter(({ git, to, reason }) => !git && to?.kind === 'file' && reason !== 'outside');
    const contents = new Set(unrestored.map(({ to }) => to?.content));
    for (const step of unrestored.length > 0 ? possible : []) {
      const { from, to, git, path } = step;
      const holdsContent = git
        ? nameOf(step).startsWith(STASH_PREFIX)
        : from?.kind === 'file' && from.size > 0 && contents.has(from.content);
      if (holdsContent && !to && !selected.has(path)) this.skip(step, 'only-copy');
    }
  }

  /** An SQLite database is damaged by a journal from another time. */
  keepDatabasesWhole(): void {
    const inUse = new Set(this.blocked.keys().map((path) => path.replace(JOURNAL, '')));
    for (const step of this.dryRun.possible)
      if (inUse.has(step.path.replace(JOURNAL, '')) && !this.dryRun.selected.has(step.path)) this.skip(step);
  }

  /** Packages that stay keep their `pyvenv.cfg`. Without that file, the next snapshot would copy all of them. */
  keepEnvironmentMarkers(): void {
    const { possible, blocked } = this.dryRun;
    for (const step of possible) {
      if (step.to || basename(step.path) !== 'pyvenv.cfg') continue;
      if (blocked.some(({ path, reason }) => reason === 'ignored' && isWithin(path, dirname(step.path))))
        this.skip(step);
    }
  }

  private isSkipped(path: string): boolean {
    return this.blocked.has(path) || this.reasons.has(path);
  }

  private skip({ path }: Step, reason: SkipReason = 'depends'): void {
    this.reasons.set(path, reason);
  }
}

/** By path, the further steps to skip. */
export function dependentStepsToSkip(dryRun: DryRun): Map<string, SkipReason> {
  const rules = new DependentSteps(dryRun);
  const byGitDir = Map.groupBy(
    dryRun.possible.filter(({ git }) => git),
    ({ git }) => git?.gitDir ?? '',
  );
  // Deepest first, since a worktree or a submodule that stays keeps the repository around it.
  const gitDirs = [...byGitDir.keys()].sort((a, b) => b.length - a.length);
  for (const [gitDir, steps] of byGitDir) rules.keepCheckoutIfMoved(gitDir, steps);
  rules.keepOnlyCopies();
  for (const gitDir of gitDirs) {
    rules.keepBranchesOfWorktrees(gitDir, new Set(gitDirs));
    rules.keepWholeIfInUse(gitDir);
  }
  rules.keepDatabasesWhole();
  rules.keepEnvironmentMarkers();
  return rules.reasons;
}
