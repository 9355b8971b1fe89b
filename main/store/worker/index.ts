// Takes one backup, off the main thread, and says whether the store was sound.
import { backup, DatabaseSync } from 'node:sqlite';
import { parentPort, workerData as store } from 'node:worker_threads';
import { adoptCopy, copyPathOf } from '../backup-files.ts';
import { isDamage } from '../health.ts';

async function take(): Promise<boolean> {
  const source = new DatabaseSync(store, { readOnly: true });
  try {
    const copy = copyPathOf(store);
    // In one step: SQLite starts a copy again whenever main writes between two.
    await backup(source, copy, { rate: 2 ** 31 - 1 });
    return adoptCopy(store, copy);
  } catch (error) {
    if (isDamage(error)) return false;
    throw error;
  } finally {
    source.close();
    // On a full disk, half a copy would take what room there is.
    copyPathOf(store);
  }
}

void take().then((isSound) => parentPort?.postMessage(isSound));
