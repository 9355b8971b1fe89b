// Commits exactly the ticked rows. The commit is put together in a copy of the index, in the private temp. The
// repository's own index is neither locked nor changed until the commit exists, so a failure or a kill leaves no trace.
import { existsSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { ChangedFile } from '../../../app/changes.ts';
import { gitLayoutAt, repositoryAround } from '../../git/layout.ts';
import type { Variables } from '../../sandbox/environment.ts';
import { type Git, gitErrorMessage, gitIn, gitPathOf, gitPathsOf } from '../../sandbox/run-git.ts';
import { removeTree } from '../../sandbox/scratch.ts';
import { type GitCommitRefusal, type Operation, refusalOf } from './git-commit-rules.ts';
import { copyIndex, type StagedChange, stagedChanges, stageFromDisk, stageRemovals, unstage } from './git-index.ts';
import { type Row, rowsAmong, versionOf } from './status.ts';

export interface GitCommitOutcome {
  /** The new commit's short name. */
  readonly commit?: string;
  /** What Git said. Beside a `commit`, it is why the index could not be updated. */
  readonly errorText?: string;
  readonly refusal?: GitCommitRefusal;
  /** Ticked files that turned out to have no changes, from the repository's top. */
  readonly unchanged?: readonly string[];
}

interface Repository {
  readonly root: string;
  readonly top: string;
  readonly gitDir: string;
  /** Works on the repository's own index. */
  readonly git: Git;
  /** Works on the copy. */
  readonly gitOnCopy: Git;
  /** Works on the copy, and ends when the commit is stopped. */
  readonly abortableGit: Git;
}

/** What the copy of the index holds, once it is ready to be committed. */
interface PreparedIndex {
  /** The commit that it builds on or, for a first commit, the empty tree. */
  readonly base: string;
  readonly committed: ReadonlySet<string>;
  readonly unchanged: readonly string[];
  /** What was staged without being ticked. */
  readonly others: ReadonlySet<string>;
  readonly operation: Operation;
}

/** Hooks run linters and tests. */
const TIMEOUT_MS = 600_000;
const POLL_MS = 200;
/** An editor's `git status` holds the lock for a moment. */
const LOCK_WAIT_MS = 2000;
/** Git's clean-up would see only the copy, and could prune objects that the real index needs. */
const OPTIONS = ['-c', 'gc.auto=0', '-c', 'maintenance.auto=false'];

const abortController = new AbortController();
let committing: Promise<unknown> = Promise.resolve();

const textOf = async (output: Promise<Buffer>): Promise<string> => (await output).toString().trim();
const namesIn = (changes: readonly StagedChange[]): Set<string> => new Set(changes.map(({ name }) => name));

/** The object that each ref names, or undefined if there is no such ref. */
async function resolve(git: Git, ...refs: string[]): Promise<(string | undefined)[]> {
  const answers = await textOf(git(['cat-file', '--batch-check=%(objectname)'], `${refs.join('\n')}\n`));
  return answers.split('\n').map((answer) => (answer.includes(' ') ? undefined : answer));
}

async function stateOf({ git, gitDir }: Repository): Promise<{ base: string; operation: Operation }> {
  const [head, merge, cherryPick, revert] = await resolve(git, 'HEAD', 'MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD');
  const isRebasing = ['rebase-merge', 'rebase-apply'].some((name) => existsSync(join(gitDir, name)));
  return {
    base: head ?? (await textOf(git(['hash-object', '-t', 'tree', '--stdin']))),
    operation: merge || cherryPick ? 'merge' : revert || isRebasing ? 'rebase' : undefined,
  };
}

async function isUnlocked({ gitDir }: Repository): Promise<boolean> {
  const deadline = Date.now() + LOCK_WAIT_MS;
  while (existsSync(join(gitDir, 'index.lock'))) {
    if (Date.now() > deadline) return false;
    await setTimeout(20);
  }
  return true;
}

/** Makes the copy of the index hold the last commit and the ticked rows, and nothing else. */
async function prepare(
  repository: Repository,
  selected: readonly ChangedFile[],
): Promise<PreparedIndex | GitCommitRefusal> {
  const { root, top, abortableGit: git } = repository;
  const [rows, { base, operation }] = await Promise.all([rowsAmong(git, root, top, selected), stateOf(repository)]);
  const named = (isWanted: (row: Row) => boolean): string[] => rows.filter(isWanted).map(({ name }) => name);
  const shown = new Map(selected.map(({ path, version }) => [path, version]));
  const changedSinceShown = (): string[] => named((row) => versionOf(row) !== shown.get(row.path));

  const conflicted = named(({ status }) => status === 'conflicted');
  const present = named(({ status }) => status !== 'deleted');
  if (conflicted.length === 0 && changedSinceShown().length === 0) {
    await stageRemovals(git, [
      ...named(({ status }) => status === 'deleted'),
      ...rows.flatMap(({ from }) => from ?? []),
    ]);
    await stageFromDisk(
      git,
      named(({ status, isStaged }) => status !== 'deleted' && !isStaged),
    );
  }
  // Asked again, because a file may have been saved while Git read it.
  const changed = changedSinceShown();
  if (changed.length > 0) return { reason: 'changed', names: changed };

  const selectedNames = new Set(rows.flatMap(({ name, from }) => (from ? [from, name] : name)));
  const { own = [], others = [] } = Object.groupBy(await stagedChanges(git, base), ({ name }) =>
    selectedNames.has(name) ? 'own' : 'others',
  );
  const refusal = refusalOf(operation, { present, conflicted }, others);
  if (refusal) return refusal;
  await unstage(git, others);
  const committed = namesIn(own);
  const unchanged = selected.map(({ path }) => gitPathOf(top, path)).filter((name) => !committed.has(name));
  return { base, committed, unchanged, others: namesIn(others), operation };
}

/** HEAD, if it has moved to our commit. It may also have moved to one that was made in a terminal meanwhile. */
async function landedCommit({ gitOnCopy }: Repository, { base }: PreparedIndex): Promise<string | undefined> {
  const [head] = await resolve(gitOnCopy, 'HEAD');
  return head && head !== base && (await stagedChanges(gitOnCopy, head)).length === 0 ? head : undefined;
}

/** Gives the repository's index the new commit's version of each file in it. Whatever else was staged stays staged. */
async function updateIndex(repository: Repository, { base, others }: PreparedIndex): Promise<void> {
  const { git, gitOnCopy } = repository;
  // Not only the ticked files: a hook may have added some.
  const [committed, staged] = await Promise.all([stagedChanges(gitOnCopy, base), stagedChanges(git, 'HEAD')]);
  const names = namesIn(committed).difference(others);
  const outdated = staged.filter(({ name }) => names.has(name));
  if (outdated.length === 0) return;
  await isUnlocked(repository);
  await unstage(git, outdated);
  // Records the files' sizes and times. It only saves later looks from reading them, so it may fail.
  await git(['update-index', '-q', '--unmerged', '--ignore-submodules', '--refresh']).catch(gitErrorMessage);
}

/**
 * Git runs the post-commit hook before it returns. That can take minutes, and the index must not lag for so long.
 * Gives the commit that the index was updated for, or undefined if Git ended first.
 */
async function updateIndexEarly(
  repository: Repository,
  prepared: PreparedIndex,
  gitEnded: Promise<unknown>,
): Promise<string | undefined> {
  while (await Promise.race([gitEnded.then(() => false), setTimeout(POLL_MS, true)])) {
    const landed = await landedCommit(repository, prepared);
    if (landed) return updateIndex(repository, prepared).then(() => landed);
  }
  return undefined;
}

async function commitIn(
  repository: Repository,
  selected: readonly ChangedFile[],
  message: string,
): Promise<GitCommitOutcome> {
  const prepared = await prepare(repository, selected);
  if ('reason' in prepared) return { refusal: prepared };
  const { committed, unchanged, operation } = prepared;
  if (committed.size === 0 && operation !== 'merge') return { unchanged };

  const gitEnded = repository
    .abortableGit(['commit', '--quiet', `--message=${message}`])
    .then(() => undefined, gitErrorMessage);
  // If this fails, the update below tries again and says why.
  const early = await updateIndexEarly(repository, prepared, gitEnded).catch(() => undefined);
  const errorText = await gitEnded;
  if (errorText !== undefined && !early && !(await landedCommit(repository, prepared))) return { errorText };
  const commit = await textOf(repository.git(['rev-parse', '--short', 'HEAD']));
  // A post-commit hook may have amended the commit since.
  const indexError = early?.startsWith(commit)
    ? undefined
    : await updateIndex(repository, prepared).then(() => undefined, gitErrorMessage);
  return { commit, unchanged, errorText: indexError };
}

async function commitThroughCopy(
  variables: Variables,
  root: string,
  selected: readonly ChangedFile[],
  message: string,
): Promise<GitCommitOutcome> {
  const top = repositoryAround(root) ?? root;
  const gitDir = gitLayoutAt(top)?.gitDir;
  if (!gitDir) return { unchanged: gitPathsOf(top, selected) };
  const folder = mkdtempSync(join(variables.TMPDIR as string, 'banyan-commit-'));
  const indexFile = join(folder, 'index');
  const repository: Repository = {
    ...{ root, top, gitDir },
    git: gitIn(top, variables, [], TIMEOUT_MS),
    gitOnCopy: gitIn(top, variables, [], TIMEOUT_MS, { indexFile }),
    abortableGit: gitIn(top, variables, OPTIONS, TIMEOUT_MS, { indexFile, signal: abortController.signal }),
  };
  try {
    if (!(await isUnlocked(repository))) return { refusal: { reason: 'locked', names: [join(gitDir, 'index.lock')] } };
    copyIndex(join(gitDir, 'index'), indexFile);
    return await commitIn(repository, selected, message);
  } catch (error) {
    return { errorText: gitErrorMessage(error) };
  } finally {
    await removeTree(folder);
  }
}

/** `selected` are rows of the group at `root`, each with the version that was shown. */
export async function gitCommit(...request: Parameters<typeof commitThroughCopy>): Promise<GitCommitOutcome> {
  // When Banyan crashes, the launcher sends these, and kills only a moment later.
  const signals = ['SIGHUP', 'SIGTERM'];
  for (const signal of signals) process.on(signal, stopGitCommit);
  const outcome = commitThroughCopy(...request);
  committing = outcome.catch(() => undefined);
  await committing;
  for (const signal of signals) process.off(signal, stopGitCommit);
  return outcome;
}

/** Ends Git, and settles once the index agrees with HEAD, whether or not the commit was made. */
export async function stopGitCommit(): Promise<void> {
  abortController.abort();
  await committing;
}
