// The data behind the Changes pane for one checkout. Git runs only in confined workers, whose replies are untrusted.
import { z } from 'zod';
import type { Request } from '../../app/bridge.ts';
import {
  type ChangedFile,
  type ChangeGroup,
  type FileDiff,
  FORMS,
  type GitCommitResult,
  STATUSES,
} from '../../app/changes.ts';
import { Failure } from '../../app/failure.ts';
import type { Translate } from '../../app/messages/index.ts';
import { isWithin } from '../../app/paths.ts';
import type { ReaderService } from '../sandbox/confined-worker.ts';
import type { Grant } from '../sandbox/grant.ts';
import { readableMemberPaths } from '../sandbox/member-paths.ts';
import type { WorkspaceSnapshots } from '../undo/workspace-snapshots.ts';
import type { GitCommitter } from './git-commits.ts';
import { GitCommits, groupSelection, type Selection } from './git-commits.ts';
import type { ReviewOperations } from './worker/index.ts';

const text = z.string().optional();
const count = z.int().optional();
const form = z.enum(FORMS).optional();
const file = z.object({
  path: z.string(),
  status: z.enum(STATUSES),
  from: text,
  added: count,
  removed: count,
  form,
  version: z.string(),
});
const group = z.object({ root: z.string(), files: z.array(file), branch: text, error: text });
const fileDiff = z.object({ diff: z.string(), form });

interface Dependencies {
  /**
   * The worker that runs Git. It is separate from undo's reader, because Git runs a repository's filter programs, and
   * those could take control of the worker.
   */
  readonly git: ReaderService<ReviewOperations>;
  /** `liveWork` names the Git commit while it runs, so that the user is asked before it is stopped. */
  readonly startCommitter: (liveWork: GitCommitter['liveWork']) => Promise<GitCommitter>;
  readonly snapshots: WorkspaceSnapshots;
  readonly grant: () => Grant;
  readonly t: Translate;
}

export class Review {
  private readonly commits: GitCommits;
  private lastStatus: readonly ChangeGroup[] = [];
  /** The version of each path in the last list sent to the pane. A path is removed once a commit of it is attempted. */
  private shownVersions = new Map<string, string>();

  constructor(private readonly deps: Dependencies) {
    this.commits = new GitCommits(deps.startCommitter, deps.t);
  }

  /** The uncommitted changes. Where there is no repository, or Git fails, the last turn's changes are used instead. */
  async uncommitted(): Promise<ChangeGroup[]> {
    const { snapshots, grant } = this.deps;
    const { roots } = readableMemberPaths(grant());
    const found = await this.readStatus();
    this.shownVersions = new Map(found.flatMap(({ files }) => files.map(({ path, version }) => [path, version])));
    const isInRepository = (path: string): boolean => found.some(({ root, error }) => !error && isWithin(path, root));
    const recorded =
      snapshots.exists && !roots.every(isInRepository)
        ? await snapshots.use((store) => store.call('groupsOfLastTurn', roots))
        : [];
    return [...found, ...recorded.filter(({ root }) => !isInRepository(root))].filter(
      ({ files, error }) => files.length > 0 || error,
    );
  }

  async ofTurn(turnId: string): Promise<ChangeGroup[]> {
    const members = this.deps.grant().policy.members.map(({ path }) => path);
    const groups = await this.deps.snapshots.use((store) => store.call('groupsOf', turnId, members));
    if (!groups) throw new Failure('not-found', 'changes.pruned');
    return groups;
  }

  async diff({ turnId, root, path, from }: Request<'changes.diff'>): Promise<FileDiff> {
    const { snapshots, git } = this.deps;
    if (turnId) return snapshots.use((store) => store.call('diff', turnId, path, from));
    if (!isWithin(path, root) || this.inMembers([{ root }]).length === 0) {
      throw new Failure('invalid', 'changes.notInMember', { path });
    }
    const status = this.lastStatus.flatMap(({ files }) => files).find((row) => row.path === path)?.status;
    const row = { path, from, status };
    return fileDiff.parse(await git.use((worker) => worker.call('diff', worker.variables, root, row)));
  }

  gitCommit({ message, paths, versions = {} }: Request<'changes.commit'>): Promise<GitCommitResult[]> {
    const shown = new Map(paths.map((path) => [path, versions[path] ?? this.shownVersions.get(path)]));
    for (const path of paths) this.shownVersions.delete(path);
    return this.commits.commit(message, () => this.findSelection(shown));
  }

  /**
   * Looks up the selected files. The pane's last list is reused if it has them all, since a new `git status` would scan
   * every repository. `shown` has the version of each file, a fingerprint that reveals an edit made after the user saw it.
   * A file that was never shown is taken as it is now.
   */
  private async findSelection(shown: ReadonlyMap<string, string | undefined>): Promise<Selection> {
    const { roots } = readableMemberPaths(this.deps.grant());
    const paths = [...shown.keys()];
    const fromLastStatus = groupSelection(paths, this.inMembers(this.lastStatus), roots);
    const wereAllShown = fromLastStatus.unlisted.size === 0 && paths.every((path) => shown.get(path));
    const { groups, unlisted } = wereAllShown ? fromLastStatus : groupSelection(paths, await this.readStatus(), roots);
    const asShown = (row: ChangedFile): ChangedFile => ({ ...row, version: shown.get(row.path) ?? row.version });
    return { groups: groups.map((found) => ({ ...found, files: found.files.map(asShown) })), unlisted };
  }

  /**
   * Runs `git status` in every repository. It runs again if a commit ended meanwhile, since its result would be stale.
   */
  private async readStatus(): Promise<readonly ChangeGroup[]> {
    const { git, grant } = this.deps;
    const commitsBefore = this.commits.endedCount;
    const found = await git.use((worker) => worker.call('status', worker.variables, readableMemberPaths(grant())));
    if (commitsBefore !== this.commits.endedCount) return this.readStatus();
    this.lastStatus = this.inMembers(z.array(group).parse(found));
    return this.lastStatus;
  }

  private inMembers<T extends { readonly root: string }>(groups: readonly T[]): T[] {
    const { roots } = readableMemberPaths(this.deps.grant());
    return groups.filter(({ root }) => roots.some((member) => isWithin(root, member)));
  }
}
