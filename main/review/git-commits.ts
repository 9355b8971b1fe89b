// The pane's Commit, across repositories. worker/confined/commit.ts makes the commit in each of them.
import { relative } from 'node:path';
import type { ChangeGroup, CommitResult } from '../../app/changes.ts';
import { Failure } from '../../app/failure.ts';
import type { Translate } from '../../app/messages/index.ts';
import { deepestAt, isWithin } from '../../app/paths.ts';
import type { Committer } from './committer.ts';
import type { CommitOutcome } from './worker/commit.ts';

/** What the user ticked, sorted into repositories. */
export interface Ticked {
  /** Each file has the version that its row showed. */
  readonly groups: readonly ChangeGroup[];
  /** Paths that have no row any more, by the repository or member that they are in. */
  readonly unlisted: ReadonlyMap<string, readonly string[]>;
}

const MAX_NAMED = 20;

function listOf(names: readonly string[], t: Translate): string {
  const rest = names.length > MAX_NAMED ? [t('changes.more', { count: names.length - MAX_NAMED })] : [];
  return [...names.slice(0, MAX_NAMED), ...rest].join('\n').toWellFormed();
}

function resultOf(root: string, outcome: CommitOutcome, t: Translate): CommitResult {
  const { commit, fault, refusal, unchanged = [] } = outcome;
  const said = [
    fault && (commit ? t('commit.indexOutdated', { detail: fault }) : fault),
    refusal && t(`commit.refused.${refusal.reason}`, { names: listOf(refusal.names, t) }),
    unchanged.length > 0 && t('commit.unchanged', { names: listOf(unchanged, t) }),
  ];
  return { root, commit, fault: said.filter(Boolean).join('\n') || undefined };
}

/** Sorts `paths` into the groups that list them. Any other path goes to the deepest group or root that holds it. */
export function sortTicked(paths: readonly string[], found: readonly ChangeGroup[], roots: readonly string[]): Ticked {
  const wanted = new Set(paths);
  const groups = found
    .map((group) => ({ ...group, files: group.files.filter(({ path }) => wanted.has(path)) }))
    .filter(({ root, files, fault }) => files.length > 0 || (fault && paths.some((path) => isWithin(path, root))));
  const listed = new Set(groups.flatMap(({ files }) => files.map(({ path }) => path)));
  const places = [...found.map(({ root }) => root), ...roots].map((path) => ({ path }));
  return { groups, unlisted: Map.groupBy(wanted.difference(listed), (path) => deepestAt(places, path)?.path ?? path) };
}

/** One workspace's Git commits. They run one at a time, since each builds on the last. */
export class GitCommits {
  /** How many commits have ended, well or badly. */
  ended = 0;
  private label: string | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly start: (liveWork: () => readonly string[]) => Promise<Committer>,
    private readonly t: Translate,
  ) {}

  /** A line for the commit that is being made, if any. */
  private readonly liveWork = (): string[] => (this.label ? [this.label] : []);

  commit(message: string, findTicked: () => Promise<Ticked>): Promise<CommitResult[]> {
    const results = this.queue.then(async () => {
      this.label = this.t('commit.running', { subject: message.split('\n', 1)[0] });
      try {
        return await this.commitNow(message, findTicked());
      } finally {
        this.label = undefined;
      }
    });
    this.queue = results.catch(() => undefined);
    return results;
  }

  private async commitNow(message: string, ticked: Promise<Ticked>): Promise<CommitResult[]> {
    // The sandbox starts while Git looks. If either fails, the other is still waited for.
    const starting = this.start(this.liveWork);
    await Promise.allSettled([starting, ticked]);
    const committer = await starting;
    return committer.once(async () => {
      const { groups, unlisted } = await ticked;
      const outcomes = new Map<string, CommitOutcome>();
      // A submodule comes before the repository that records its commit.
      for (const group of groups.toSorted((a, b) => b.root.length - a.root.length)) {
        const { root, fault } = group;
        outcomes.set(root, fault ? { fault } : await this.commitIn(group, message, committer));
        this.ended++;
      }
      for (const [root, paths] of unlisted) {
        const outcome = outcomes.get(root);
        const names = paths.map((path) => relative(root, path) || path);
        if (!outcome?.fault) outcomes.set(root, { ...outcome, unchanged: [...(outcome?.unchanged ?? []), ...names] });
      }
      const all = [...outcomes.values()];
      if (all.every(({ commit, fault, refusal }) => !commit && !fault && !refusal)) {
        const names = all.flatMap(({ unchanged = [] }) => unchanged);
        throw new Failure('stale', 'commit.unchanged', { names: listOf(names, this.t) });
      }
      return [...outcomes].map(([root, outcome]) => resultOf(root, outcome, this.t));
    });
  }

  private async commitIn({ root, files }: ChangeGroup, message: string, committer: Committer): Promise<CommitOutcome> {
    try {
      const outcome = await committer.commit(root, files, message);
      return committer.wasStopped && !outcome.commit ? { fault: this.t('commit.stopped') } : outcome;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return { fault: committer.wasStopped ? this.t('commit.stopped') : this.t(error.key, error.values) };
    }
  }
}
