import { rmSync } from 'node:fs';
import PQueue from 'p-queue';
import { Failure } from '../../app/failure.ts';
import { startThread, type Thread } from '../threads/thread.ts';
import { listBackups } from './backup-files.ts';
import type { Database } from './database.ts';
import type { BackupWork } from './worker/index.ts';

const CHECK_INTERVAL_MS = 15_000;
const BACKUP_INTERVAL_MS = 10 * 60_000;

/** Backs the store up in the background when it has changed, at most every ten minutes, and at quit. */
export class Backups {
  private readonly timer = setInterval(
    () => Date.now() - this.lastAttemptAt > BACKUP_INTERVAL_MS && this.enqueueBackup(),
    CHECK_INTERVAL_MS,
  ).unref();
  private lastAttemptAt: number;
  /** The value of `database.changes` at the last backup. -1 matches no value, and so forces a backup. */
  private changesBackedUp = 0;
  private readonly queue = new PQueue({ concurrency: 1 });

  constructor(
    private readonly database: Database,
    private readonly workerScript: string,
  ) {
    this.lastAttemptAt = listBackups(database.file)[0]?.takenAt ?? 0;
    // A run that crashed took no backup at quit, so treat the store as changed.
    if (database.wasLeftOpen) this.changesBackedUp = -1;
  }

  close(): Promise<void> {
    clearInterval(this.timer);
    return this.enqueueBackup();
  }

  /** Removes the given sessions from every backup. If `signal` aborts, the work stops before the next backup. */
  erase(ids: readonly string[], signal: AbortSignal): Promise<void> {
    return this.queue.add(async () => {
      const backups = listBackups(this.database.file);
      if (backups.length === 0) return;
      const damaged: string[] = [];
      await this.inThread(async (thread) => {
        for (const { file } of backups) {
          if (signal.aborted) return;
          if (!(await thread.call('erase', file, ids))) damaged.push(file);
        }
      });
      // A damaged backup can be neither rewritten nor restored. It is deleted once a new backup has replaced it.
      if (damaged.length > 0) await this.backUpIfChanged();
      if (!this.database.isDamaged) for (const file of damaged) rmSync(file, { force: true });
    });
  }

  private enqueueBackup(): Promise<void> {
    return this.queue.add(() => this.backUpIfChanged()).catch(console.error);
  }

  private async backUpIfChanged(): Promise<void> {
    const { changes } = this.database;
    if (changes === this.changesBackedUp) return;
    this.lastAttemptAt = Date.now();
    const isHealthy = await this.inThread((thread) => thread.call('take'));
    this.changesBackedUp = changes;
    if (!isHealthy) this.database.reportDamage();
  }

  private async inThread<T>(work: (thread: Thread<BackupWork>) => Promise<T>): Promise<T> {
    const failureOf = (detail: string): Failure => new Failure('store', 'failure.storeWrite', { detail });
    const thread = startThread<BackupWork>(this.workerScript, failureOf, { workerData: this.database.file });
    try {
      return await work(thread);
    } finally {
      await thread.stop(failureOf('closed'));
    }
  }
}
