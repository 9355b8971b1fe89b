// Wires the Changes pane's calls together. Nothing starts until the pane asks.
import { hash } from 'node:crypto';
import { join } from 'node:path';
import type { Handlers } from '../../app/bridge.ts';
import type { Translate } from '../../app/messages/index.ts';
import { ConfinedWorker, readerService } from '../sandbox/confined-worker.ts';
import type { Grants } from '../sandbox/grants.ts';
import type { Spawner } from '../sandbox/spawner.ts';
import type { UndoService } from '../undo/index.ts';
import { type Checkout, defaultCheckout } from '../workspace/checkout.ts';
import { Committer } from './committer.ts';
import { Review } from './review.ts';
import type { Confined } from './worker/confined/index.ts';

interface Parts {
  readonly grants: Grants;
  readonly spawner: Spawner;
  readonly undo: UndoService;
  readonly outFolder: string;
  readonly t: Translate;
}

export interface Changes {
  readonly calls: Omit<Handlers<'changes'>, keyof UndoService['calls']>;
  checkoutRemoved(checkout: Checkout): void;
}

const TO_LOOK = { mode: 'read-only', actor: 'agent' } as const;
/** Signing and hooks need what they have in the user's terminal. */
const TO_COMMIT = { mode: 'workspace-write', actor: 'person' } as const;

export function startChanges({ grants, spawner, undo, outFolder, t }: Parts): Changes {
  const script = join(outFolder, 'review-worker', 'index.cjs');
  const byCheckout = new Map<string, Review>();

  function assemble(checkout: Checkout): Review {
    return new Review({
      git: readerService((step) =>
        spawner.admitInCheckout(checkout, TO_LOOK, (launch) => new ConfinedWorker<Confined>(launch, script), step),
      ),
      startCommitter: (liveWork) =>
        spawner.spawnInCheckout(checkout, TO_COMMIT, (launch) => new Committer(launch, script, liveWork)),
      snapshots: undo.snapshotsOf(checkout),
      grant: () => grants.forCheckout(checkout, 'workspace-write', 'agent'),
      t,
    });
  }

  function reviewOf(workspaceId: string): Review {
    const checkout = defaultCheckout(workspaceId);
    const found = byCheckout.get(checkout.id) ?? assemble(checkout);
    byCheckout.set(checkout.id, found);
    return found;
  }

  return {
    calls: {
      'changes.list': async ({ workspaceId }) =>
        (await reviewOf(workspaceId).uncommitted()).flatMap(({ files }) => files),
      'changes.groups': async ({ workspaceId, turnId, known }) => {
        const review = reviewOf(workspaceId);
        const groups = await (turnId ? review.ofTurn(turnId) : review.uncommitted());
        const version = hash('sha256', JSON.stringify(groups));
        return version === known ? { version } : { version, groups };
      },
      'changes.diff': (request) => reviewOf(request.workspaceId).diff(request),
      'changes.commit': (request) =>
        undo.asUser(defaultCheckout(request.workspaceId), TO_COMMIT.mode, () =>
          reviewOf(request.workspaceId).commit(request),
        ),
    },
    checkoutRemoved: ({ id }) => void byCheckout.delete(id),
  };
}
