// Main's end of the worker that reads files, writes files and runs Git inside a sandbox.
import { createInterface } from 'node:readline';
import { z } from 'zod';
import { Failure } from '../../app/failure.ts';
import { Remote } from '../threads/remote.ts';
import type { Grant } from './grant.ts';
import type { Launch } from './launch.ts';
import { type PipedTree, type ProcessTree, startScript } from './process-tree.ts';

const reply = z.object({ id: z.int(), value: z.unknown().optional(), error: z.string().optional() });
/** What Git runs can write to this pipe too. */
const MAX_REPLY_BYTES = 100 * 2 ** 20;
const IDLE_MS = 20_000;

const failed = (detail: string): Failure => new Failure('sandbox-failed', 'changes.failed', { detail });

export class ConfinedWorker<Served> extends Remote<Served> implements ProcessTree {
  readonly ended: Promise<number>;
  readonly grant: Grant;
  readonly variables: Launch['variables'];
  readonly launcher: string;
  /** Whether it was ended from outside, and did not fail by itself. */
  wasStopped = false;
  private readonly tree: PipedTree;

  constructor(launch: Launch, script: string) {
    const tree = startScript(launch, script);
    super((question) => tree.input.write(`${JSON.stringify(question)}\n`), failed);
    this.tree = tree;
    this.grant = launch.grant;
    this.variables = launch.variables;
    this.launcher = launch.launcher;
    let unread = 0;
    tree.output.on('data', (chunk: Buffer) => {
      unread += chunk.length;
      if (unread > MAX_REPLY_BYTES) this.abandon(failed('too much output'));
    });
    createInterface(tree.output).on('line', (line) => {
      unread = 0;
      try {
        this.receive(reply.parse(JSON.parse(line)));
      } catch {
        this.abandon(failed('malformed reply'));
      }
    });
    this.ended = tree.ended.then((code) => {
      this.close(failed(tree.stderr() || `exit code ${code}`));
      return code;
    });
  }

  readonly stop = (): void => {
    this.wasStopped ||= !this.isClosed;
    this.abandon(new Failure('stale', 'changes.interrupted'));
  };

  /** Runs `work` and then ends the worker, with all that it started. */
  async once<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } finally {
      this.stop();
      await this.ended;
    }
  }

  private abandon(failure: Failure): void {
    this.close(failure);
    this.tree.stop();
  }
}

/** A worker for work that only looks: started on demand, replaced when its grant lapses, and ended when idle. */
export class StandingWorker<Served> {
  private starting: Promise<ConfinedWorker<Served>> | undefined;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(private readonly start: () => Promise<ConfinedWorker<Served>>) {}

  /** A commit ends the worker without asking. `work` then runs again, under the new grant. */
  async use<T>(work: (worker: ConfinedWorker<Served>) => Promise<T>): Promise<T> {
    const worker = await this.current();
    try {
      return await work(worker);
    } catch (error) {
      if (worker.wasStopped) return this.use(work);
      throw error;
    } finally {
      clearTimeout(this.idleTimer);
      this.idleTimer = setTimeout(() => worker.isIdle && worker.stop(), IDLE_MS).unref();
    }
  }

  private current(): Promise<ConfinedWorker<Served>> {
    const keepOrReplace = (
      worker: ConfinedWorker<Served>,
    ): ConfinedWorker<Served> | Promise<ConfinedWorker<Served>> => {
      if (!worker.isClosed && worker.grant.isCurrent()) return worker;
      worker.stop();
      return this.start();
    };
    this.starting = this.starting?.then(keepOrReplace, this.start) ?? this.start();
    return this.starting;
  }
}
