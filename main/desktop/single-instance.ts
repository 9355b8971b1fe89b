import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app } from 'electron';

const RETRY_MS = 100;
const MAX_RETRIES = 600;

const markerPath = (): string => join(app.getPath('userData'), 'quitting');

/**
 * Takes the single-instance lock. Returns false if another instance holds it, in which case that instance has received
 * `launch`. An instance that is quitting has no window but may need seconds for its last backup, so this waits for it.
 */
export function becomeOnlyInstance(launch: object): boolean {
  for (let retries = 0; !app.requestSingleInstanceLock(launch); retries++) {
    if (!existsSync(markerPath()) || retries === MAX_RETRIES) return false;
    // This sleep blocks, because the rest of start-up must run before the app is ready.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
  }
  rmSync(markerPath(), { force: true });
  return true;
}

/** Leaves a marker file that tells a new launch to wait until this instance has exited. */
export function markQuitting(): void {
  app.removeAllListeners('second-instance');
  try {
    writeFileSync(markerPath(), '');
  } catch (error) {
    // A full disk must not keep the store from closing.
    console.error(error);
  }
}
