import type { Publish } from '../../app/bridge.ts';
import type { StoreNotice } from '../../app/calls/store.ts';
import type { Database } from './database.ts';
import { type Setting, storedSetting } from './setting.ts';

const DAMAGED: StoreNotice = { about: 'damaged' };

/** What the user has to be told about the store. A notice of a recovery is persisted until the user dismisses it. */
export class StoreNotices {
  private readonly persisted: Setting<StoreNotice | null>;

  constructor(
    private readonly database: Database,
    publish: Publish,
  ) {
    this.persisted = storedSetting<StoreNotice | null>(database, 'store-notice', null);
    if (database.recovery) {
      this.persisted.set({
        about: 'recovered',
        ...database.recovery,
        workspaces: database.count('workspaces'),
        sessions: database.count('sessions'),
      });
    }
    database.onDamage = () => publish('store.damaged', DAMAGED);
  }

  current(): StoreNotice | null {
    return this.database.isDamaged ? DAMAGED : this.persisted.get();
  }

  dismiss(): void {
    this.persisted.set(null);
  }
}
