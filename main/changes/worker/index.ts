// As a thread of main, this keeps a workspace's snapshots. As a process, it is inside a sandbox and holds no policy.
import { createInterface } from 'node:readline';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { answer, serve } from '../../threads/remote.ts';

async function serveSnapshots(port: MessagePort): Promise<void> {
  const { Snapshots } = await import('./snapshots/snapshots.ts');
  const { SnapshotStore } = await import('./snapshots/store.ts');
  const snapshots = new Snapshots(new SnapshotStore(workerData));
  snapshots.keepBeating();
  serve(snapshots, port);
}

async function serveConfined(): Promise<void> {
  const { confined } = await import('./confined/index.ts');
  createInterface(process.stdin)
    .on('line', async (line) => process.stdout.write(`${JSON.stringify(await answer(confined, JSON.parse(line)))}\n`))
    .on('close', () => process.exit());
}

void (parentPort ? serveSnapshots(parentPort) : serveConfined());
