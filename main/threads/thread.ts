import { Worker, type WorkerOptions } from 'node:worker_threads';
import type { Failure } from '../../app/failure.ts';
import { Remote } from './remote.ts';

/** A worker thread, together with the client of the object that its script passes to `serve`. */
export interface Thread<Served> extends Remote<Served> {
  /** For messages outside the RPC. Such a message must have a `type` field, and no `method` field. */
  readonly worker: Worker;
  /** Rejects all pending and future calls with `reason`, and terminates the thread. */
  stop(reason: Failure): Promise<void>;
}

/** Starts a worker thread. If a method throws or the thread dies, calls are rejected with `toFailure(detail)`. */
export function startThread<Served>(
  script: string,
  toFailure: (detail: string) => Failure,
  options?: WorkerOptions,
): Thread<Served> {
  const worker = new Worker(script, options);
  const remote = new Remote<Served>((request) => worker.postMessage(request), toFailure);
  worker
    .on('message', (message) => 'type' in message || remote.receive(message))
    .on('error', (error) => remote.close(toFailure(error.message)))
    .on('exit', (code) => remote.close(toFailure(`exit code ${code}`)));

  async function stop(reason: Failure): Promise<void> {
    remote.close(reason);
    await worker.terminate();
  }
  return Object.assign(remote, { worker, stop });
}
