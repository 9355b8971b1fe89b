// The sandboxed worker that makes a Git commit. Unlike Banyan's other workers, it counts as running work.
import { z } from 'zod';
import type { ChangedFile } from '../../app/changes.ts';
import { ConfinedWorker } from '../sandbox/confined-worker.ts';
import type { Launch } from '../sandbox/launch.ts';
import type { CommitOutcome } from './worker/commit.ts';
import { REFUSALS } from './worker/commit-rules.ts';
import type { Confined } from './worker/confined/index.ts';

const names = z.array(z.string());
const outcome = z.object({
  commit: z.string().optional(),
  fault: z.string().optional(),
  refusal: z.object({ reason: z.enum(REFUSALS), names }).optional(),
  unchanged: names.optional(),
});

export class Committer {
  readonly ended: Promise<void>;
  wasStopped = false;
  private readonly worker: ConfinedWorker<Confined>;

  constructor(
    launch: Launch,
    script: string,
    readonly liveWork: () => readonly string[],
  ) {
    this.worker = new ConfinedWorker(launch, script);
    this.ended = this.worker.ended;
  }

  async commit(root: string, ticked: readonly ChangedFile[], message: string): Promise<CommitOutcome> {
    return outcome.parse(await this.worker.call('commit', this.worker.variables, root, ticked, message));
  }

  /** Stops the commit gracefully. It gets time to update the index, and to reply whether the commit was made. */
  revoke(): void {
    this.wasStopped = true;
    // If this call fails, the worker has already stopped.
    this.worker.call('stopCommit').catch(() => undefined);
    this.worker.finishAndStop();
  }

  /** Runs `work` and then ends the worker, with all that its hooks started. */
  once<T>(work: () => Promise<T>): Promise<T> {
    return this.worker.once(work);
  }
}
