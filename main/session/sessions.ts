import type { Publish, Request } from '../../app/bridge.ts';
import type { StopRunning } from '../../app/consent.ts';
import { Failure } from '../../app/failure.ts';
import { samePath } from '../../app/paths.ts';
import { FIRST_LISTED, type Session } from '../../app/session.ts';
import type { SandboxPolicy } from '../sandbox/policy.ts';
import { newId } from '../store/ids.ts';
import type { SessionChange, SessionStore } from '../store/session-store.ts';
import { type Checkout, defaultCheckout } from '../workspace/checkout.ts';
import type { Folders } from '../workspace/folders.ts';
import type { Leases } from '../workspace/leases.ts';
import type { WorkspaceRegistry } from '../workspace/registry.ts';

/** Creates and changes sessions. Whatever changes a session's grant goes through the same drain as a commit. */
export class Sessions {
  constructor(
    private readonly store: SessionStore,
    private readonly registry: WorkspaceRegistry,
    private readonly sandboxPolicy: SandboxPolicy,
    private readonly leases: Leases,
    private readonly folders: Folders,
    private readonly publish: Publish,
  ) {}

  async create({ workspaceId, cwd }: Request<'sessions.create'>): Promise<Session> {
    const directory = await this.memberAt(defaultCheckout(workspaceId), cwd);
    const session = this.store.insert(newId(), workspaceId, directory, Date.now());
    this.relist([workspaceId], [session]);
    return session;
  }

  /** The real path of the current member that `text` names, in either spelling. By default, the primary. */
  async memberAt(checkout: Checkout | undefined, text?: string): Promise<string> {
    if (!checkout) throw new Failure('not-found', 'failure.noWorkspace');
    const named =
      text === undefined ? undefined : [...this.folders.candidatePaths(text), await this.folders.locate(text)];
    const member = this.sandboxPolicy
      .rootsOf(checkout)
      .members.find(({ path }) => named?.some((name) => samePath(name, path)) ?? true);
    if (!member) throw new Failure('invalid', 'failure.notMember', { path: text });
    return member.path;
  }

  update(id: string, change: SessionChange): void {
    const given = Object.fromEntries(Object.entries(change).filter(([, value]) => value !== undefined));
    const session = this.store.update(id, given);
    this.relist([session.workspaceId], [session]);
  }

  async setMode({ id, mode, stopRunning }: Request<'sessions.setMode'>): Promise<void> {
    const session = this.store.require(id);
    if (session.workspaceId === null && mode !== 'read-only') throw new Failure('invalid', 'failure.unassigned');
    await this.withGateClosed(id, async (stop) => {
      if (this.store.require(id).mode === mode) return;
      await stop(stopRunning);
      this.update(id, { mode });
    });
  }

  async reattach({ id, workspaceId, stopRunning }: Request<'sessions.reattach'>): Promise<void> {
    if (this.store.require(id).workspaceId !== null) throw new Failure('invalid', 'failure.assigned');
    if (!this.registry.directoriesOf(workspaceId)) throw new Failure('not-found', 'failure.noWorkspace');
    await this.withGateClosed(id, async (stop) => {
      await stop(stopRunning);
      this.relist([null, workspaceId], [this.store.update(id, { workspaceId, mode: 'workspace-write' })]);
    });
  }

  delete({ id, stopRunning }: Request<'sessions.delete'>): Promise<void> {
    return this.withGateClosed(id, async (stop) => {
      await stop(stopRunning);
      const { workspaceId } = this.store.require(id);
      this.store.delete(id);
      this.relist([workspaceId], [], [id]);
    });
  }

  /** Takes up what a workspace's removal or a Locate has just written about its sessions. Gives the ids of those in use. */
  rereadIn(workspaceId: string): string[] {
    const changed = this.store.rereadIn(workspaceId);
    this.relist([workspaceId, null], changed);
    return changed.map(({ id }) => id);
  }

  private withGateClosed(
    id: string,
    change: (stop: (stopRunning: StopRunning) => Promise<void>) => Promise<void>,
  ): Promise<void> {
    const { workspaceId } = this.store.require(id);
    return this.leases.withGateClosed(workspaceId, (drain) => {
      // Its owner changed during the wait, so this is no longer the gate that its spawns pass.
      if (this.store.require(id).workspaceId !== workspaceId) throw new Failure('not-found', 'failure.noWorkspace');
      return change((stopRunning) => drain({ stopRunning, sessionId: id }));
    });
  }

  private relist(
    lists: readonly (string | null)[],
    changed: readonly Session[],
    deleted: readonly string[] = [],
  ): void {
    this.registry.refreshSessionHeaders();
    const tops = lists.map((workspaceId) => this.registry.topOf(workspaceId, FIRST_LISTED));
    this.publish('sessions.changed', { changed, deleted, tops });
  }
}
