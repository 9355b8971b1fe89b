// Watches the roots for changes, so that the snapshots around each tool need not scan every file. This is only an
// optimization: full scans at the start and end of a turn find whatever the system did not report.
import { type FSWatcher, readFileSync, type Stats, watch } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { codeOf } from '../../disk/error-code.ts';
import { pathOnDisk } from '../../disk/file-names.ts';
import { tryFs } from '../../disk/read.ts';

/** The reported names in each folder. The value is true if the name was created, deleted or replaced. */
export type Reported = ReadonlyMap<string, ReadonlyMap<string, boolean>>;

/**
 * The event count above which events may be missing. Linux drops events once 16,384 are queued, and Node does not
 * report that.
 */
const MAX_TRUSTED_EVENTS = 8000;
const MAX_REMEMBERED_EVENTS = 500_000;
/** How long to wait for events on Windows and macOS. Linux queues an event before the write returns. */
const LATENCY_MS = 120;
/** The error codes for a folder that is gone or inaccessible. The parent folder's watch reports that change. */
const INACCESSIBLE = ['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM', 'ELOOP', 'ENAMETOOLONG'];

/** The most watches to use: half of the system's limit, which the user's editor and the agent's tools share. */
const maxWatches = (): number =>
  Number(tryFs(() => readFileSync('/proc/sys/fs/inotify/max_user_watches', 'utf8')) ?? 8192) / 2;

export class ChangeWatch {
  /** The watchers by folder. A watch is tied to an inode, so a folder that was replaced needs a new watch. */
  private readonly watchers = new Map<string, { readonly identity: string; readonly watcher: FSWatcher }>();
  private readonly watchesTrees = process.platform !== 'linux';
  private readonly limit = maxWatches();
  private reported = new Map<string, Map<string, boolean>>();
  private events = 0;
  private hasFailed = false;

  /** Watches a folder. Call this before reading the folder. Windows and macOS watch a whole root with one handle. */
  add(folder: string, { ino, birthtimeMs }: Stats, isRoot: boolean): void {
    if (this.hasFailed || (this.watchesTrees && !isRoot)) return;
    const identity = `${ino} ${birthtimeMs}`;
    if (this.watchers.get(folder)?.identity === identity) return;
    this.remove(folder);
    try {
      const watcher = watch(pathOnDisk(folder), { recursive: this.watchesTrees, persistent: false }, (event, name) =>
        this.note(name === null ? undefined : join(folder, name), event === 'rename'),
      );
      this.watchers.set(folder, { identity, watcher: watcher.on('error', () => this.fail()) });
      if (this.watchers.size > this.limit) this.fail();
    } catch (error) {
      if (!INACCESSIBLE.includes(codeOf(error))) this.fail();
    }
  }

  remove(folder: string): void {
    this.watchers.get(folder)?.watcher.close();
    this.watchers.delete(folder);
  }

  /**
   * Waits for pending events. Windows and macOS deliver events late, but the wait for them is noticeable, so it happens
   * only after a command.
   */
  async flush(isAfterCommand: boolean): Promise<void> {
    if (this.watchesTrees && isAfterCommand) await setTimeout(LATENCY_MS);
    // The second iteration of the event loop polls for events that arrived during the first.
    await setImmediate();
    await setImmediate();
  }

  /** Returns the events since the last call, and whether it is certain that none was lost. */
  take(): { readonly reported: Reported; readonly isComplete: boolean } {
    const taken = { reported: this.reported, isComplete: !this.hasFailed && this.events <= MAX_TRUSTED_EVENTS };
    this.reported = new Map();
    this.events = 0;
    return taken;
  }

  /** Closes recursive watches between turns. On Windows, a watch stops the user from renaming the folders above it. */
  closeUntilNextTurn(): void {
    if (this.watchesTrees) this.close();
  }

  close(): void {
    for (const folder of this.watchers.keys()) this.remove(folder);
    this.events = Number.POSITIVE_INFINITY;
  }

  /** Records an event. An undefined path means that the system has lost events. */
  private note(path: string | undefined, isRenamed: boolean): void {
    this.events = path === undefined ? Number.POSITIVE_INFINITY : this.events + 1;
    if (path === undefined || this.events > MAX_REMEMBERED_EVENTS) return;
    const names = this.reported.get(dirname(path)) ?? new Map<string, boolean>();
    this.reported.set(dirname(path), names.set(basename(path), isRenamed || names.get(basename(path)) === true));
  }

  private fail(): void {
    this.hasFailed = true;
    this.close();
  }
}
