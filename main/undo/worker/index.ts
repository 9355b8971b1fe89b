// The entry point of undo's worker script, which has three roles:
// - As a thread of main, it is the snapshot thread, which scans the roots and owns the store.
// - As a thread of the snapshot thread, it helps with stats and hard links.
// - As a process in a sandbox, it reads the members' files and restores them.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { Failure } from '../../../app/failure.ts';
import { Remote, serve, serveLines } from '../../threads/remote.ts';
import type { MainServices } from '../main-services.ts';

async function serveAsHelper(port: MessagePort): Promise<void> {
  const [{ sweepPart }, { linkPart }] = await Promise.all([
    import('../scan/sweep.ts'),
    import('../store/object-backup.ts'),
  ]);
  port.on('message', (job) => port.postMessage(job.sweep ? sweepPart(job.sweep) : linkPart(job.link)));
}

async function serveSnapshots(port: MessagePort): Promise<void> {
  const { script, folder, toMain } = workerData as { script: string; folder: string; toMain: MessagePort };
  const { Snapshots } = await import('../record/snapshots.ts');
  const { SnapshotStore } = await import('../store/store.ts');
  const { HelperThreads } = await import('../helper-threads.ts');
  const main = new Remote<MainServices>(
    (question) => toMain.postMessage(question),
    (detail) => new Failure('store', 'changes.failed', { detail }),
  );
  toMain.on('message', (reply) => main.receive(reply));
  const snapshots = new Snapshots(new SnapshotStore(folder), new HelperThreads(script), main);
  snapshots.startHeartbeat();
  serve(snapshots, port);
}

async function serveConfined(): Promise<void> {
  const { confined } = await import('./confined.ts');
  serveLines(confined, () => process.exit());
}

// Electron would show a member's .asar file as a folder.
process.noAsar = true;
void (parentPort ? (workerData ? serveSnapshots : serveAsHelper)(parentPort) : serveConfined());
