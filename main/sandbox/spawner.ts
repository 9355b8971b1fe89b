import { constants, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Actor } from '../../app/sandbox.ts';
import type { Mode, Session } from '../../app/session.ts';
import type { Lease, Leases } from '../workspace/leases.ts';
import type { Variables } from './environment.ts';
import type { Grant } from './grant.ts';
import type { Grants } from './grants.ts';
import { type Launch, planLaunch } from './launch.ts';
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
  readonly leases: Leases;
  readonly grants: Grants;
  readonly selection: BackendSelection;
  readonly scratch: ScratchSpace;
  readonly launcher: string;
  readonly userVariables: Promise<Variables>;
}

/** The one way in which a session's work starts. */
export class Spawner {
  constructor(private readonly parts: Parts) {}

  /** Waits for all that a spawn can wait for, then runs `step`, which must not keep `spawn` for later. */
  async admit<T>(sessionId: string, step: (session: Session, spawn: Spawn) => T): Promise<T> {
    const { sessionOf, leases, selection, scratch, launcher, userVariables } = this.parts;
    const [user] = await Promise.all([userVariables, selection.settled()]);
    return leases.admit(
      () => sessionOf(sessionId).workspaceId,
      (hold) => {
        const session = sessionOf(sessionId);
        return step(session, (actor, cwd, start, mode = session.mode) => {
          const backend = mode === 'full-access' ? null : selection.require();
          const grant = this.grantFor({ ...session, mode }, actor);
          scratch.prepare(grant.scratch);
          const tree = start(planLaunch(launcher, backend, grant, user, cwd));
          hold(tree);
          return tree;
        });
      },
    );
  }

  private grantFor(session: Session, actor: Actor): Grant {
    const grant = this.parts.grants.forSession(session, actor);
    const missing = grant.missingHooks.filter((hooks) => canAccess(dirname(hooks), constants.W_OK));
    if (missing.length === 0) return grant;
    for (const hooks of missing) mkdirSync(hooks, { recursive: true });
    return this.parts.grants.forSession(session, actor);
  }
}
