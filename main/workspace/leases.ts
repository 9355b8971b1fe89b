import { requireConsent, type StopRunning } from '../../app/consent.ts';
import { Failure } from '../../app/failure.ts';

/** A process tree that was started under a grant. */
export interface Lease {
  readonly sessionId: string;
  readonly isTerminal?: boolean;
  /** The names of the programs that a person would lose if it were stopped now. Empty for an idle shell or tool host. */
  liveWork(): readonly string[];
  /** Asks it to end. */
  revoke(): void;
  /** Called when the change that revoked it is over. The change's caller is answered once this has settled. */
  afterChange?(): Promise<unknown> | undefined;
  /** Settles when the whole tree has ended. Nothing else releases the lease. */
  readonly ended: Promise<unknown>;
}

/** Sessions without a workspace share the gate `null`. */
type GateKey = string | null;

/** Selects leases. What is left out selects all. */
interface LeaseScope {
  readonly workspaceId?: GateKey;
  readonly sessionId?: string;
  readonly sparesTerminals?: boolean;
}

/** Ends what runs under a workspace's grant, or one session's. Throws `busy` or `survivors` if it does not. */
export type Drain = (options: Omit<LeaseScope, 'workspaceId'> & { readonly stopRunning: StopRunning }) => Promise<void>;

/** Keeps spawns and changes of grant apart, so that no process outlives its grant. */
export class Leases {
  private readonly held = new Map<Lease, GateKey>();
  private readonly closedGates = new Map<GateKey, Promise<void>>();
  private isQuitting = false;

  constructor(private readonly deadlineMs: number) {}

  /**
   * Runs `step` once the gate is open. It must read the grant and take its lease synchronously: anything it awaited
   * would let a commit slip in between. The key is asked for again after each wait, as a session's owner can change.
   */
  async admit<T>(keyOf: () => GateKey, step: (hold: (lease: Lease) => void) => T): Promise<T> {
    while (this.closedGates.has(keyOf())) await this.closedGates.get(keyOf());
    if (this.isQuitting) throw new Failure('busy', 'failure.quitting');
    const key = keyOf();
    return step((lease) => {
      this.held.set(lease, key);
      void lease.ended.finally(() => this.held.delete(lease));
    });
  }

  /** Runs `change` with the gate closed, after any earlier change, and reopens it whatever happens. */
  async withGateClosed<T>(key: GateKey, change: (drain: Drain) => T | Promise<T>): Promise<T> {
    while (this.closedGates.has(key)) await this.closedGates.get(key);
    const gate = Promise.withResolvers<void>();
    this.closedGates.set(key, gate.promise);
    const revoked: Lease[] = [];
    try {
      return await change(({ stopRunning, ...scope }) =>
        this.drain(this.within({ ...scope, workspaceId: key }), stopRunning, revoked),
      );
    } finally {
      this.closedGates.delete(key);
      gate.resolve();
      await this.untilDeadline(revoked.map((lease) => lease.afterChange?.()));
    }
  }

  /** The names of the programs that a drain would end. */
  liveWork(scope: LeaseScope): string[] {
    return this.within(scope).flatMap((lease) => lease.liveWork());
  }

  /** Ends the idle tool hosts and workers of every workspace. Throws `busy` if a program runs or a terminal is open. */
  endIdle(): Promise<void> {
    return this.drain([...this.held.keys()], false);
  }

  /** Ends everything, and admits nothing more. */
  quit(): Promise<void> {
    this.isQuitting = true;
    return this.drain([...this.held.keys()], true);
  }

  private within({ workspaceId, sessionId, sparesTerminals }: LeaseScope): Lease[] {
    return [...this.held.keys()].filter(
      (lease) =>
        (workspaceId === undefined || this.held.get(lease) === workspaceId) &&
        (sessionId === undefined || lease.sessionId === sessionId) &&
        !(sparesTerminals && lease.isTerminal),
    );
  }

  private async untilDeadline(work: readonly unknown[]): Promise<void> {
    const deadline = Promise.withResolvers<void>();
    const timer = setTimeout(deadline.resolve, this.deadlineMs);
    await Promise.race([Promise.all(work), deadline.promise]);
    clearTimeout(timer);
  }

  /** Checks and revokes in one synchronous step, so that what it ends is what the user agreed to. */
  private async drain(leases: readonly Lease[], stopRunning: StopRunning, revoked: Lease[] = []): Promise<void> {
    const work = new Map(leases.map((lease) => [lease, lease.liveWork()]));
    requireConsent([...work.values()].flat(), stopRunning);
    const count = leases.filter(({ isTerminal }) => isTerminal).length;
    if (count > 0 && stopRunning === false) throw new Failure('busy', 'failure.terminalsOpen', { count });

    const survivors = new Map(leases.map((lease) => [lease, work.get(lease)?.join(', ') || lease.sessionId]));
    for (const lease of leases) lease.revoke();
    revoked.push(...leases);
    await this.untilDeadline(leases.map((lease) => lease.ended.then(() => survivors.delete(lease))));
    if (survivors.size > 0) {
      throw new Failure('survivors', 'failure.survivors', { names: [...survivors.values()].join(', ') });
    }
  }
}
