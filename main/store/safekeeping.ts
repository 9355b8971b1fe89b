import type { Handlers, Publish } from '../../app/bridge.ts';
import type { StoreNotice } from '../../app/calls/diagnostics.ts';
import { Backups } from './backups.ts';
import type { Database } from './database.ts';
import { storedSetting } from './setting.ts';

export interface Safekeeping {
  readonly calls: Handlers<'store'>;
  /** Takes the last backup. */
  close(): Promise<void>;
}

/** Starts the backups, and keeps what the user has to be told about the store until they have read it. */
export function startSafekeeping(database: Database, workerScript: string, publish: Publish): Safekeeping {
  const notice = storedSetting<StoreNotice | null>(database, 'store-notice', null);
  if (database.recovery) {
    const count = (table: string): number =>
      database.all<{ n: number }>(`SELECT count(*) AS n FROM ${table}`)[0]?.n ?? 0;
    notice.set({
      about: 'recovered',
      ...database.recovery,
      workspaces: count('workspaces'),
      sessions: count('sessions'),
    });
  }
  const backups = new Backups(database, workerScript, () => publish('store.damaged', { about: 'damaged' }));
  return {
    calls: { 'store.notice': () => notice.get(), 'store.dismissNotice': () => notice.set(null) },
    close: () => backups.close(),
  };
}
