import { takes } from './declare.ts';

export type StoreNotice =
  /**
   * The store was damaged or missing at start-up. `setAside` is the folder that the damaged files were moved to.
   * `restoredFrom` is the time of the restored backup, and is omitted if there was no good backup.
   */
  | {
      readonly about: 'recovered';
      readonly setAside?: string;
      readonly restoredFrom?: number;
      readonly workspaces: number;
      readonly sessions: number;
    }
  /** Damage was found while Banyan was running. */
  | { readonly about: 'damaged' };

export const storeCalls = {
  'store.notice': takes({}).gives<StoreNotice | null>(),
  'store.dismissNotice': takes({}).gives(),
} as const;

export interface StoreEvents {
  'store.damaged': StoreNotice;
}
