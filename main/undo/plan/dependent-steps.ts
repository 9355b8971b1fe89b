// Rules for steps that make sense only together. When a step is skipped, the steps that depend on it are skipped too.
import { basename, dirname, join } from 'node:path';
import { isWithin } from '../../../app/paths.ts';
import type { Direction, SkipReason } from '../../../app/undo.ts';
import { commonDirOf } from '../../git/layout.ts';
import { branchOf, nameInGit } from '../git/items.ts';
import { STASH_PREFIX } from '../git/refs.ts';
import type { Skipped, Step } from './plan.ts';

/** The state of a Git directory just before an undo. */
export interface RepositoryFacts {
  /** The value of each ref, including HEAD, by name. */
  readonly refs: Readonly<Record<string, string>>;
  /** The value of HEAD in each linked worktree, by its Git directory. */
  readonly worktreeHeads: Readonly<Record<string, string | undefined>>;
  /** The paths of the refs that contain a pushed commit which the undo would remove from them. */
  readonly pushed: readonly string[];
}

export interface DryRun {
  readonly direction: Direction;
  /** The steps that can be applied, or that are already done. */
  readonly possible: readonly Step[];
  /** The steps that are skipped, for any reason. */
  readonly blocked: readonly Skipped[];
  /** The state of each repository, by Git directory. */
  readonly facts: ReadonlyMap<string, RepositoryFacts>;
  /** The paths of the Git steps that the user is shown. Files such as ORIG_HEAD are not among them. */
  readonly reportedPaths: ReadonlySet<string>;
  /** The paths that the user has selected. */
  readonly selected: ReadonlySet<string>;
}

/** Matches Git's files for the checked-out commit, and for a merge, rebase or bisect in progress. */
const CHECKOUT_STATE = /^(HEAD|index|[A-Z_]+|rebase-(merge|apply)(\/.*)?|sequencer(\/.*)?)$/;
/** Matches the suffix of the files in which SQLite keeps a database's latest changes. */
const JOURNAL = /-(wal|journal)$/;

const nameOf = ({ path, git }: Step): string => nameInGit(git?.gitDir ?? '', path);

class DependentSteps {
  /** The result: the reason for each additional step to skip, by path. */
  readonly reasons = new Map<string, SkipReason>();
  private readonly possible: ReadonlyMap<string, Step>;
  private readonly blocked: ReadonlyMap<string, Step>;

  constructor(private readonly dryRun: DryRun) {
    this.possible = new Map(dryRun.possible.map((step) => [step.path, step]));
    this.blocked = new Map(dryRun.blocked.map((step) => [step.path, step]));
  }

  /**
   * Skips HEAD and the index unless the commit that they belong to is restored too. For example, if the user has
   * committed since the turn, the old index would stage the reverse of that commit, and the user's next commit would
   * revert it.
   */
  skipHeadIfBranchMoved(gitDir: string, steps: readonly Step[]): void {
    const { direction, facts, selected } = this.dryRun;
    const head = facts.get(gitDir)?.refs.HEAD;
    const headPath = join(gitDir, 'HEAD');
    const headStep = this.possible.get(headPath);
    const pathOf = (value?: string): string =>
      branchOf(value) ? join(commonDirOf(gitDir), branchOf(value) ?? '') : '';
    /** Whether somebody has moved the branch that this HEAD value names, since the turn left it at `commit`. */
    const hasMoved = (value: string | undefined, commit: string | undefined): boolean => {
      const [branch, path] = [branchOf(value), pathOf(value)];
      if (!branch || this.possible.has(path)) return false;
      return this.blocked.has(path) || facts.get(commonDirOf(gitDir))?.refs[branch] !== commit;
    };

    /** The value of HEAD that these steps expect to find. In an undo, that is where the turn left HEAD. */
    const expectedHead = (step: Step): string | undefined =>
      (headStep ?? this.blocked.get(headPath))?.from?.content ?? step.git?.head;
    const { git } = headStep ?? this.possible.get(join(gitDir, 'index')) ?? {};
    // A step takes a path `from` its present state `to` the restored one. A step of the index alone has no direction:
    // it is compared with the commit at the end of the turn.
    const [fromCommit, toCommit] =
      direction === 'undo' || !headStep ? [git?.commitAfter, git?.commitBefore] : [git?.commitBefore, git?.commitAfter];
    // HEAD and the index stay if HEAD or the current branch cannot be restored, or if somebody has since moved the
    // branch that HEAD leaves or would return to, or (when only the index is restored) has switched branches.
    const mustKeepHeadAndIndex =
      this.blocked.has(headPath) ||
      this.blocked.has(pathOf(head)) ||
      (headStep
        ? hasMoved(headStep.to?.content, toCommit) || (head === headStep.from?.content && hasMoved(head, fromCommit))
        : git !== undefined && (git.head !== head || hasMoved(head, fromCommit)));

    for (const step of steps) {
      const isCurrentBranch = step.path === pathOf(head);
      const userSwitchedBranch = head !== undefined && expectedHead(step) !== undefined && expectedHead(step) !== head;
      if (
        CHECKOUT_STATE.test(nameOf(step))
          ? mustKeepHeadAndIndex
          : isCurrentBranch && (mustKeepHeadAndIndex || (userSwitchedBranch && !headStep))
      )
        this.skip(step);
      // The user has switched to another branch, so this branch may hold the only copy of what the turn committed.
      else if (
        direction === 'undo' &&
        userSwitchedBranch &&
        step.from &&
        step.path === pathOf(expectedHead(step)) &&
        !selected.has(step.path)
      )
        this.skip(step, 'only-copy');
    }
  }

  /** Skips the removal of a branch that is checked out in another worktree. */
  skipBranchesOfWorktrees(gitDir: string, gitDirsWithSteps: ReadonlySet<string>): void {
    for (const [worktree, head] of Object.entries(this.dryRun.facts.get(gitDir)?.worktreeHeads ?? {})) {
      const step = this.possible.get(join(gitDir, branchOf(head) ?? ''));
      if (
        step?.from?.kind === 'ref' &&
        !step.to &&
        (!gitDirsWithSteps.has(worktree) || this.isSkipped(join(worktree, 'HEAD')))
      )
        this.skip(step);
    }
  }

  /** Skips the removal of a whole repository or worktree if any part of it has to stay. */
  skipRepositoryInUse(gitDir: string): void {
    const { possible, facts, reportedPaths } = this.dryRun;
    const isRemoval = (path: string): boolean => {
      const step = this.possible.get(path) ?? this.blocked.get(path);
      return step !== undefined && !step.to;
    };
    if (!isRemoval(gitDir) && !isRemoval(join(gitDir, 'objects'))) return;
    const isInUse =
      this.isSkipped(gitDir) ||
      reportedPaths.values().some((path) => this.isSkipped(path) && isWithin(path, gitDir)) ||
      Object.keys(facts.get(gitDir)?.refs ?? {}).some((name) => !isRemoval(join(gitDir, name)));
    for (const step of isInUse ? possible : []) {
      // A worktree or a submodule finds its Git directory through a `.git` file.
      const isPointer =
        basename(gitDir) !== '.git' && basename(step.path) === '.git' && step.from?.kind === 'file' && !step.to;
      if (isPointer || isWithin(step.path, gitDir)) this.skip(step);
    }
  }

  /**
   * If a file cannot be restored, keeps any new file with the same content, and any new stash. Either may be the file's
   * last copy.
   */
  skipOnlyCopies(): void {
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

  /**
   * Skips an SQLite database and its journals together, because a journal that belongs to another version corrupts the
   * database.
   */
  skipDatabasesWithJournals(): void {
    const inUse = new Set(this.blocked.keys().map((path) => path.replace(JOURNAL, '')));
    for (const step of this.dryRun.possible)
      if (inUse.has(step.path.replace(JOURNAL, '')) && !this.dryRun.selected.has(step.path)) this.skip(step);
  }

  /**
   * Snapshots omit a Python environment's packages, so an undo leaves them in place. This keeps the environment's
   * `pyvenv.cfg` too: without that marker, the next snapshot would copy every package.
   */
  skipEnvironmentMarkers(): void {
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

/** The additional steps to skip after a dry run, as a reason for each path. */
export function dependentStepsToSkip(dryRun: DryRun): Map<string, SkipReason> {
  const rules = new DependentSteps(dryRun);
  const byGitDir = Map.groupBy(
    dryRun.possible.filter(({ git }) => git),
    ({ git }) => git?.gitDir ?? '',
  );
  // Deepest first, because if a worktree or submodule is not removed, the repository around it must not be removed
  // either.
  const gitDirs = [...byGitDir.keys()].sort((a, b) => b.length - a.length);
  for (const [gitDir, steps] of byGitDir) rules.skipHeadIfBranchMoved(gitDir, steps);
  rules.skipOnlyCopies();
  for (const gitDir of gitDirs) {
    rules.skipBranchesOfWorktrees(gitDir, new Set(gitDirs));
    rules.skipRepositoryInUse(gitDir);
  }
  rules.skipDatabasesWithJournals();
  rules.skipEnvironmentMarkers();
  return rules.reasons;
}
