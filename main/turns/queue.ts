import type { Activity } from '../../app/agent.ts';
import type { Publish } from '../../app/bridge.ts';
import type { RunTurn, StopReason, TurnInput, TurnResult } from './run-turn.ts';

interface Parts {
  readonly runTurn: RunTurn;
  readonly publish: Publish;
  readonly notify: (sessionId: string, about: 'waiting') => void;
}

interface ActiveTurn {
  readonly stopper: AbortController;
  readonly ended: Promise<void>;
  activity: Activity;
}

/** Runs turns: one at a time in a session, and any number side by side. */
export class TurnQueue {
  private readonly active = new Map<string, ActiveTurn>();

  constructor(private readonly parts: Parts) {}

  activity(): Record<string, Activity> {
    return Object.fromEntries([...this.active].map(([sessionId, { activity }]) => [sessionId, activity]));
  }

  setWaiting(sessionId: string, isWaiting: boolean): void {
    const turn = this.active.get(sessionId);
    if (turn) turn.activity = isWaiting ? 'waiting' : 'running';
    this.parts.publish('activity.changed', this.activity());
    if (isWaiting) this.parts.notify(sessionId, 'waiting');
  }

  /** Without `input`, a retry. */
  async send(sessionId: string, input?: TurnInput): Promise<TurnResult> {
    while (this.active.has(sessionId)) await this.active.get(sessionId)?.ended;
    const stopper = new AbortController();
    const ended = Promise.withResolvers<void>();
    this.active.set(sessionId, { stopper, ended: ended.promise, activity: 'running' });
    this.parts.publish('activity.changed', this.activity());
    try {
      return await this.parts.runTurn(sessionId, input, stopper.signal);
    } finally {
      this.active.delete(sessionId);
      this.parts.publish('activity.changed', this.activity());
      ended.resolve();
    }
  }

  /** Settles once those turns have ended and logged it. */
  async stop(which: (sessionId: string) => boolean, reason: StopReason): Promise<void> {
    const turns = [...this.active].filter(([sessionId]) => which(sessionId)).map(([, turn]) => turn);
    for (const { stopper } of turns) stopper.abort(reason);
    await Promise.all(turns.map(({ ended }) => ended));
  }
}
