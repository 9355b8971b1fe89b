import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { backupsOf } from './backup-files.ts';
import type { Database } from './database.ts';

const CHECK_INTERVAL_MS = 15_000;
const BACKUP_INTERVAL_MS = 10 * 60_000;

/** Backs the store up in the background when it has changed, at most every ten minutes, and at quit. */
export class Backups {
  private readonly timer = setInterval(
    () => Date.now() - this.triedAt > BACKUP_INTERVAL_MS && this.take(),
    CHECK_INTERVAL_MS,
  ).unref();
  private triedAt: number;
  private changesBackedUp = 0;
  private taking: Promise<void> = Promise.resolve();

  constructor(
    private readonly database: Database,
    private readonly workerScript: string,
  ) {
    this.triedAt = backupsOf(database.file)[0]?.takenAt ?? 0;
    // A run that crashed took none at its end.
    if (database.wasLeftOpen) this.changesBackedUp = -1;
  }

  close(): Promise<void> {
    clearInterval(this.timer);
    return this.take();
  }

  private take(): Promise<void> {
    this.taking = this.taking.then(() => this.copy()).catch(console.error);
    return this.taking;
  }

  private async copy(): Promise<void> {
    const { changes, file } = this.database;
    if (changes === this.changesBackedUp) return;
    this.triedAt = Date.now();
    const [isSound] = await once(new Worker(this.workerScript, { workerData: file }), 'message');
    this.changesBackedUp = changes;
    if (!isSound) this.database.reportDamage();
  }
}
