import { constants, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Actor } from '../../app/sandbox.ts';
import type { ConfinedMode, Mode, Session } from '../../app/session.ts';
import type { Workspace } from '../../app/workspace.ts';
import type { Lease, Leases } from '../workspace/leases.ts';
import type { Variables } from './environment.ts';
import type { Grant } from './grant.ts';
import type { Grants } from './grants.ts';
import { type Launch, planLaunch } from './launch.ts';
import type { ProcessTree } from './process-tree.ts';
import type { ScratchSpace } from './scratch.ts';
import type { BackendSelection } from './selection.ts';
import { canAccess } from './survey.ts';

/**
 * Starts a process tree under the session's grant as it is now, and holds its lease until it has ended. `approvedMode`
 * replaces the session's, for what the user has approved by itself.
 */
export type Spawn = <Tree extends Lease>(
  actor: Actor,
  cwd: string,
  start: (launch: Launch) => Tree,
  approvedMode?: Mode,
) => Tree;

interface Parts {
  readonly sessionOf: (id: string) => Session;
  readonly workspaceOf: (id: string) => Workspace;
  readonly leases: Leases;
  readonly grants: Grants;
  readonly selection: BackendSelection;
  readonly scratch: ScratchSpace;
  readonly launcher: string;
  readonly userVariables: Promise<Variables>;
}

/** The one way in which work starts. */
export class Spawner {
  constructor(private readonly parts: Parts) {}

  /** Waits for all that a spawn can wait for, then runs `step`, which must not keep `spawn` for later. */
  async admit<T>(sessionId: string, step: (session: Session, spawn: Spawn) => T): Promise<T> {
    const { sessionOf, leases, grants } = this.parts;
    const user = await this.ready();
    return leases.admit(
      () => sessionOf(sessionId).workspaceId,
      (hold) => {
        const session = sessionOf(sessionId);
        return step(session, (actor, cwd, start, mode = session.mode) => {
          const tree = start(this.launchFor(() => grants.forSession({ ...session, mode }, actor), user, cwd));
          hold(tree);
          return tree;
        });
      },
    );
  }

  /** For Banyan's own work in a workspace, such as Git. It is not live work: a commit ends it without asking. */
  async spawnInWorkspace<Tree extends ProcessTree>(
    workspaceId: string,
    { mode, actor }: { readonly mode: ConfinedMode; readonly actor: Actor },
    start: (launch: Launch) => Tree,
  ): Promise<Tree> {
    const { workspaceOf, leases, grants } = this.parts;
    const user = await this.ready();
    return leases.admit(
      () => workspaceId,
      (hold) => {
        const tree = start(this.launchFor(() => grants.forWorkspace(workspaceOf(workspaceId), mode, actor), user));
        hold({ sessionId: '', liveWork: () => [], revoke: tree.stop, ended: tree.ended });
        return tree;
      },
    );
  }

  private async ready(): Promise<Variables> {
    await this.parts.selection.settled();
    return this.parts.userVariables;
  }

  /** Without `cwd`, it starts in the private temp. */
  private launchFor(makeGrant: () => Grant, user: Variables, cwd?: string): Launch {
    const { selection, scratch, launcher } = this.parts;
    let grant = makeGrant();
    const backend = grant.policy.mode === 'full-access' ? null : selection.require();
    const missingHooks = grant.missingHooks.filter((hooks) => canAccess(dirname(hooks), constants.W_OK));
    for (const hooks of missingHooks) mkdirSync(hooks, { recursive: true });
    if (missingHooks.length > 0) grant = makeGrant();
    scratch.prepare(grant.scratch);
    return planLaunch(launcher, backend, grant, user, cwd);
  }
}
