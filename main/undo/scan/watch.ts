// Says which folders have changed, so that the snapshots around each tool need not walk every file. It is only a
// shortcut: a turn begins and ends with a full walk, which finds whatever the system has not reported.
import { type FSWatcher, readFileSync, type Stats, watch } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { codeOf } from '../../disk/error-code.ts';
import { pathOnDisk } from '../../disk/file-names.ts';
import { tryFs } from '../../disk/read.ts';

/** By folder, the names in it that were reported. True for one that came, went or was replaced. */
export type Reported = ReadonlyMap<string, ReadonlyMap<string, boolean>>;

/** Linux drops events once 16,384 are waiting, and Node does not say so. Well before that, they are not trusted. */
const MAX_TRUSTED_EVENTS = 8000;
const MAX_REMEMBERED_EVENTS = 500_000;
/** Linux reports a change before the write returns. Windows and macOS report it a moment later. */
const LATENCY_MS = 120;
/** The folder is gone or closed, which its parent's watch reports. */
const INACCESSIBLE = ['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM', 'ELOOP', 'ENAMETOOLONG'];

/** Half of the system's allowance, which the user's editor and the agent's tools need too. */
const maxWatches = (): number =>
  Number(tryFs(() => readFileSync('/proc/sys/fs/inotify/max_user_watches', 'utf8')) ?? 8192) / 2;

export class ChangeWatch {
  /** By folder. A watch follows its folder, so one that has been replaced needs a new watch. */
  private readonly watchers = new Map<string, { readonly identity: string; readonly watcher: FSWatcher }>();
  private readonly watchesTrees = process.platform !== 'linux';
  private readonly limit = maxWatches();
  private reported = new Map<string, Map<string, boolean>>();
  private events = 0;
  private hasFailed = false;

  /** To be called before the folder is read. Windows and macOS watch a whole root with one handle. */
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

  /** Waits for reports that are on their way. With `isAfterCommand`, even where that takes a noticeable time. */
  async flush(isAfterCommand: boolean): Promise<void> {
    if (this.watchesTrees && isAfterCommand) await setTimeout(LATENCY_MS);
    // The second turn of the event loop polls for events that arrived during the first.
    await setImmediate();
    await setImmediate();
  }

  /** What was reported since the last call, and whether that is all that has changed. */
  take(): { readonly reported: Reported; readonly isComplete: boolean } {
    const taken = { reported: this.reported, isComplete: !this.hasFailed && this.events <= MAX_TRUSTED_EVENTS };
    this.reported = new Map();
    this.events = 0;
    return taken;
  }

  /** On Windows, a watch keeps the user from renaming the folders above it, so it does not outlast the turns. */
  closeUntilNextTurn(): void {
    if (this.watchesTrees) this.close();
  }

  close(): void {
    for (const folder of this.watchers.keys()) this.remove(folder);
    this.events = Number.POSITIVE_INFINITY;
  }

  /** Without a path, the system has lost events. */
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
