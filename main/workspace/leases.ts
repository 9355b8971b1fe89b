import { Failure } from '../../app/failure.ts';

/** A process tree that was started under a grant. */
export interface Lease {
  readonly sessionId: string;
  readonly isTerminal?: boolean;
  /** What a person would lose if it were stopped now. Empty for an idle tool host. */
  liveWork(): readonly string[];
  /** Asks it to end. */
  revoke(): void;
  /** Settles when the whole tree has ended. Nothing else releases the lease. */
  readonly ended: Promise<unknown>;
}

/** Sessions without a workspace share the gate `null`. */
type GateKey = string | null;

/** Ends what runs under a workspace's grant, or one session's. Throws `busy` or `survivors` if it does not. */
export type Drain = (options: {
  readonly stopRunning: boolean;
  readonly sessionId?: string;
  readonly sparesTerminals?: boolean;
}) => Promise<void>;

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
  async behindGate<T>(key: GateKey, change: (drain: Drain) => T | Promise<T>): Promise<T> {
    while (this.closedGates.has(key)) await this.closedGates.get(key);
    const gate = Promise.withResolvers<void>();
    this.closedGates.set(key, gate.promise);
    try {
      return await change(async ({ stopRunning, sessionId, sparesTerminals }) => {
        const leases = [...this.held.keys()].filter(
          (lease) =>
            this.held.get(lease) === key &&
            (sessionId === undefined || lease.sessionId === sessionId) &&
            !(sparesTerminals && lease.isTerminal),
        );
        await this.drain(leases, stopRunning);
      });
    } finally {
      this.closedGates.delete(key);
      gate.resolve();
    }
  }

  /** Ends what is idle in every workspace. Throws `busy` if anything is not. */
  endIdle(): Promise<void> {
    return this.drain([...this.held.keys()], false);
  }

  /** Ends everything, and admits nothing more. */
  quit(): Promise<void> {
    this.isQuitting = true;
    return this.drain([...this.held.keys()], true);
  }

  private async drain(leases: readonly Lease[], stopRunning: boolean): Promise<void> {
    const count = leases.flatMap((lease) => lease.liveWork()).length;
    if (count > 0 && !stopRunning) throw new Failure('busy', 'failure.busy', { count });
    const survivors = new Map(leases.map((lease) => [lease, lease.liveWork().join(', ') || lease.sessionId]));
    for (const lease of leases) lease.revoke();
    const deadline = Promise.withResolvers<void>();
    const timer = setTimeout(deadline.resolve, this.deadlineMs);
    const allEnded = Promise.all(leases.map((lease) => lease.ended.then(() => survivors.delete(lease))));
    await Promise.race([allEnded, deadline.promise]);
    clearTimeout(timer);
    if (survivors.size > 0) {
      throw new Failure('survivors', 'failure.survivors', { names: [...survivors.values()].join(', ') });
    }
  }
}
