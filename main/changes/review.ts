// What the pane shows of one workspace, and its commit. Git runs only in confined workers, whose replies are untrusted.
import { z } from 'zod';
import type { Request } from '../../app/bridge.ts';
import { type ChangeGroup, type CommitResult, type FileDiff, FORMS, STATUSES } from '../../app/changes.ts';
import { Failure } from '../../app/failure.ts';
import type { Translate } from '../../app/messages/index.ts';
import { isWithin } from '../../app/paths.ts';
import type { Grant } from '../sandbox/grant.ts';
import type { ConfinedWorker, StandingWorker } from './confined-worker.ts';
import { readableReach } from './reach.ts';
import type { WorkspaceSnapshots } from './workspace-snapshots.ts';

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
const group = z.object({ root: z.string(), files: z.array(file), branch: text, fault: text });
const fileDiff = z.object({ diff: z.string(), form });
const commitResult = z.object({ root: z.string(), commit: text, fault: text });

interface Parts {
  /** Not the snapshots' reader: what a repository makes Git run could take this one over. */
  readonly git: StandingWorker;
  readonly startCommitter: () => Promise<ConfinedWorker>;
  readonly snapshots: WorkspaceSnapshots;
  readonly grant: () => Grant;
  readonly t: Translate;
}

export class Review {
  private lastFound: readonly ChangeGroup[] = [];
  private commitsEnded = 0;

  constructor(private readonly parts: Parts) {}

  /** Where Git has no answer, the last turn's changes stand in. */
  async uncommitted(): Promise<ChangeGroup[]> {
    const { snapshots, grant } = this.parts;
    const { roots } = readableReach(grant());
    const found = await this.repositories();
    const isGits = (path: string): boolean => found.some(({ root, fault }) => !fault && isWithin(path, root));
    const recorded =
      snapshots.exists && !roots.every(isGits) ? await snapshots.use((store) => store.call('lastGroups', roots)) : [];
    return [...found, ...recorded.filter(({ root }) => !isGits(root))].filter(
      ({ files, fault }) => files.length > 0 || fault,
    );
  }

  async ofTurn(turnId: string): Promise<ChangeGroup[]> {
    const members = this.parts.grant().policy.members.map(({ path }) => path);
    const groups = await this.parts.snapshots.use((store) => store.call('groupsOf', turnId, members));
    if (!groups) throw new Failure('not-found', 'changes.pruned');
    return groups;
  }

  async diff({ turnId, root, path, from }: Request<'changes.diff'>): Promise<FileDiff> {
    const { snapshots, git } = this.parts;
    if (turnId) return snapshots.use((store) => store.call('diff', turnId, path, from));
    if (!isWithin(path, root) || this.inMembers([{ root }]).length === 0) {
      throw new Failure('invalid', 'changes.notInMember', { path });
    }
    return fileDiff.parse(await git.use((worker) => worker.call('diff', worker.variables, root, path, from ?? path)));
  }

  async commit(message: string, paths: readonly string[]): Promise<CommitResult[]> {
    const { startCommitter, t } = this.parts;
    const starting = startCommitter();
    // Its sandbox starts while Git looks. If either fails, the other is still waited for.
    const chosen = this.chosen(paths);
    await Promise.allSettled([starting, chosen]);
    const committer = await starting;
    return committer.once(async () => {
      const results: CommitResult[] = [];
      for (const { root, files, fault } of await chosen) {
        try {
          results.push(
            fault
              ? { root, fault }
              : commitResult.parse(await committer.call('commit', committer.variables, root, files, message)),
          );
        } catch (error) {
          if (!(error instanceof Failure)) throw error;
          results.push({ root, fault: t(error.key, error.values) });
        }
        this.commitsEnded++;
      }
      return results;
    });
  }

  /** Files that were in the last list are looked at by themselves. For any other, all repositories are. */
  private async chosen(paths: readonly string[]): Promise<ChangeGroup[]> {
    const wanted = new Set(paths);
    const narrowed = (groups: readonly ChangeGroup[]): ChangeGroup[] =>
      groups
        .map(({ root, files }) => ({ root, files: files.filter(({ path }) => wanted.has(path)) }))
        .filter(({ files }) => files.length > 0);
    const again = async (known: ChangeGroup): Promise<ChangeGroup> => ({
      ...group.parse(await this.parts.git.use((worker) => worker.call('statusOf', worker.variables, known))),
      root: known.root,
    });
    const listed = narrowed(this.inMembers(this.lastFound));
    const wereAllListed = listed.flatMap(({ files }) => files).length === wanted.size;
    const current = wereAllListed ? await Promise.all(listed.map(again)) : narrowed(await this.repositories());
    const groups = current.filter(({ files, fault }) => files.length > 0 || fault);
    if (groups.length === 0) throw new Failure('stale', 'changes.nothingToCommit');
    // A submodule comes before the repository that records its commit.
    return groups.sort((a, b) => b.root.length - a.root.length);
  }

  /** A look that began before a commit ended is taken again, or it would list what has just been committed. */
  private async repositories(): Promise<readonly ChangeGroup[]> {
    const { git, grant } = this.parts;
    const commitsBefore = this.commitsEnded;
    const found = await git.use((worker) => worker.call('status', worker.variables, readableReach(grant())));
    if (commitsBefore !== this.commitsEnded) return this.repositories();
    this.lastFound = this.inMembers(z.array(group).parse(found));
    return this.lastFound;
  }

  private inMembers<T extends { readonly root: string }>(groups: readonly T[]): T[] {
    const { roots } = readableReach(this.parts.grant());
    return groups.filter(({ root }) => roots.some((member) => isWithin(root, member)));
  }
}
