// The sandboxed worker that makes a Git commit. Unlike Banyan's other workers, it counts as running work.
import { setTimeout } from 'node:timers/promises';
import { z } from 'zod';
import type { ChangedFile } from '../../app/changes.ts';
import { ConfinedWorker } from '../sandbox/confined-worker.ts';
import type { Launch } from '../sandbox/launch.ts';
import type { ProcessTree } from '../sandbox/process-tree.ts';
import type { CommitOutcome } from './worker/confined/commit.ts';
import { REFUSALS } from './worker/confined/commit-rules.ts';
import type { Confined } from './worker/confined/index.ts';

const names = z.array(z.string());
const outcome = z.object({
  commit: z.string().optional(),
  fault: z.string().optional(),
  refusal: z.object({ reason: z.enum(REFUSALS), names }).optional(),
  unchanged: names.optional(),
});

/** How long a stopped commit gets to bring the index up to date. A shutdown waits five seconds in all. */
const STOP_GRACE_MS = 3000;

export class Committer implements ProcessTree {
  readonly ended: Promise<number>;
  wasStopped = false;
  private readonly worker: ConfinedWorker<Confined>;
  private answer: Promise<unknown> | undefined;

  constructor(
    launch: Launch,
    script: string,
    readonly liveWork: () => readonly string[],
  ) {
    this.worker = new ConfinedWorker(launch, script);
    this.ended = this.worker.ended;
  }

  async commit(root: string, ticked: readonly ChangedFile[], message: string): Promise<CommitOutcome> {
    this.answer = this.worker.call('commit', this.worker.variables, root, ticked, message);
    return outcome.parse(await this.answer);
  }

  readonly stop = (): void => {
    this.wasStopped = true;
    const graceEnded = setTimeout(STOP_GRACE_MS, undefined, { ref: false });
    // The commit's own answer may come after the stop's, and says whether the commit was made.
    const answers = Promise.allSettled([this.worker.call('stopCommit'), this.answer]);
    void Promise.race([answers, graceEnded]).then(this.worker.stop);
  };

  /** Runs `work` and then ends the worker, with all that its hooks started. */
  once<T>(work: () => Promise<T>): Promise<T> {
    return this.worker.once(work);
  }
}
