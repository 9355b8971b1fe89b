// A thread pool for work that mostly waits for system calls, such as a stat of every file.
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';

const MAX_HELPERS = 3;

/** Creates an atomic counter, which threads increment to claim the next part of a job. */
export const sharedCounter = (): Int32Array => new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));

export class HelperThreads {
  private readonly threads: Worker[] = [];

  /** `script` must reply to each job with one message. */
  constructor(private readonly script: string) {}

  /**
   * Sends a job to at most `wanted` threads. The caller must work on the job too, since there may be no threads, and
   * then await the returned promise.
   */
  share(job: object, wanted: number): Promise<unknown> {
    const count = Math.max(0, Math.min(wanted, MAX_HELPERS, availableParallelism() - 1));
    while (this.threads.length < count) this.threads.push(new Worker(this.script));
    const helpers = this.threads.slice(0, count);
    for (const thread of helpers) thread.postMessage(job);
    return Promise.all(helpers.map((thread) => once(thread, 'message'))).catch((error) => {
      for (const thread of this.threads.splice(0)) void thread.terminate();
      throw error;
    });
  }
}
