import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app } from 'electron';

const RETRY_MS = 100;
const MOST_RETRIES = 600;

const markPath = (): string => join(app.getPath('userData'), 'quitting');

/**
 * False if another instance has the data folder, and has been handed `launch`. One that is quitting has no window to
 * show, but may take seconds over its last backup, so it is waited for.
 */
export function becomeOnlyInstance(launch: object): boolean {
  for (let retries = 0; !app.requestSingleInstanceLock(launch); retries++) {
    if (!existsSync(markPath()) || retries === MOST_RETRIES) return false;
    // Blocks, because what follows must be done before the app is ready.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
  }
  rmSync(markPath(), { force: true });
  return true;
}

export function markQuitting(): void {
  app.removeAllListeners('second-instance');
  try {
    writeFileSync(markPath(), '');
  } catch (error) {
    // A full disk must not keep the store from closing.
    console.error(error);
  }
}
