import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Handlers } from '../../app/bridge.ts';
import { Failure } from '../../app/failure.ts';
import type { Database } from '../store/database.ts';
import { Remote } from '../threads/remote.ts';
import { Indexer } from './indexer.ts';
import type { Finder } from './worker/finder.ts';

/** After this long without a search, the thread goes, with its memory. */
const IDLE_MS = 60_000;

interface Thread {
  readonly worker: Worker;
  readonly finder: Remote<Finder>;
  readonly idleTimer: NodeJS.Timeout;
}

const failureOf = (detail: string): Failure => new Failure('store', 'failure.passageSearch', { detail });

/** Finds sessions by what was said and run in them. Main writes the index, and a thread reads it. */
export class PassageSearch {
  readonly indexer: Indexer;
  private thread: Thread | undefined;

  constructor(
    private readonly database: Database,
    private readonly outFolder: string,
  ) {
    this.indexer = new Indexer(database);
  }

  readonly calls: Handlers<'passages'> = {
    'passages.search': async ({ query }) => {
      await this.indexer.catchUp();
      this.thread ??= this.startThread();
      this.thread.idleTimer.refresh();
      return this.thread.finder.call('find', query);
    },
  };

  async close(): Promise<void> {
    this.indexer.close();
    await this.stopThread('closed');
  }

  private startThread(): Thread {
    const worker = new Worker(join(this.outFolder, 'transcript-search-worker/index.cjs'), {
      workerData: this.database.file,
    });
    const finder = new Remote<Finder>((question) => worker.postMessage(question), failureOf);
    worker.on('message', (reply) => finder.receive(reply)).on('error', (error) => void this.stopThread(String(error)));
    return { worker, finder, idleTimer: setTimeout(() => void this.stopThread('idle'), IDLE_MS) };
  }

  private async stopThread(reason: string): Promise<void> {
    const { thread } = this;
    this.thread = undefined;
    clearTimeout(thread?.idleTimer);
    thread?.finder.break(failureOf(reason));
    await thread?.worker.terminate();
  }
}
