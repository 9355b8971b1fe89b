// The snapshots and undo's worker in the test's own process, without threads or a sandbox.
import { join } from 'node:path';
import { ROOT } from '../../build/run.ts';
import { Activity } from '../../main/undo/activity.ts';
import { HelperThreads } from '../../main/undo/helper-threads.ts';
import { Snapshots } from '../../main/undo/record/snapshots.ts';
import { SnapshotStore } from '../../main/undo/store/store.ts';
import { confined } from '../../main/undo/worker/confined.ts';
import { BASE_ENV } from '../support/disk.ts';

/** A stand-in for a `Remote` that calls the object directly. */
export const direct = (served) => ({ call: async (method, ...args) => served[method](...args) });

export function directSnapshots(home: string, roots: string[], maxEntries?: number) {
  const activity = new Activity();
  const store = new SnapshotStore(`${roots[0]}-store`);
  const variables = { ...BASE_ENV, HOME: home, TMPDIR: store.files };
  const main = direct({
    spans: (...since) => activity.since(...since),
    copy: (files) => confined.copy(store.files, files),
    readConversions: (gitDir) => confined.readConversions(variables, gitDir),
    compareWithBlobs: (...request) => confined.compareWithBlobs(variables, ...request),
  });
  const snapshots = new Snapshots(store, new HelperThreads('unused for so few files'), main, maxEntries);
  const scope = { roots, excluded: [], extras: [] };
  return {
    activity,
    store,
    snapshots,
    worker: { ...direct(confined), variables, launcher: join(ROOT, 'out/native/banyan-launch') },
    capture: (isFull = false) => snapshots.capture({ scope, limit: 1e9, startedAt: activity.now(), isFull }),
  };
}
