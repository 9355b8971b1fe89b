import { type FSWatcher, lstatSync, readdirSync, watch } from 'node:fs';
import { join, sep } from 'node:path';
import { codeOf } from '../../disk/error-code.ts';

const IGNORE_FILES = ['.gitignore', '.ignore', '.rgignore'];
/** A file system's clock moves in ticks, so a change can be stamped a little before it happened. */
const CLOCK_TICK_MS = 20;
/** These say that the folder is gone or closed to us, which its parent's watch will report a change of. */
const OUT_OF_REACH = ['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM', 'ELOOP', 'ENAMETOOLONG'];

export interface Contents {
  readonly subfolders: readonly string[];
  readonly hasFiles: boolean;
}

interface Watched {
  readonly watcher: FSWatcher | undefined;
  contents: Contents;
  isChanged: boolean;
  isWanted: boolean;
}

const ONLY_FILES: Contents = { subfolders: [], hasFiles: true };

export const below = (folder: string, name: string): string => (folder ? `${folder}/${name}` : name);

/**
 * Says when names come or go in the folders that it has been asked about, and in no others: an ignored tree takes no
 * watches and causes no work. Folders are paths below the root, with `/`.
 */
export class FolderWatch {
  /** It has run out of watches, or has lost one. It then holds none, and leaves them to the user's other programs. */
  isBlind = false;
  private readonly folders = new Map<string, Watched>();
  private treeWatcher: FSWatcher | undefined;

  /** Windows and macOS watch a tree with one handle, and on Windows a handle for each folder would block renames. */
  constructor(
    private readonly root: string,
    private readonly onChange: () => void,
    private readonly watchesTrees = process.platform !== 'linux',
  ) {}

  /** Watches the folder from now on. If it was not watched at `since`, a change after that time is reported. */
  look(folder: string, since: number): Contents {
    const path = join(this.root, folder);
    let watched = this.folders.get(folder);
    try {
      if (!watched) {
        watched = {
          watcher: this.start(this.watchesTrees ? '' : folder),
          contents: ONLY_FILES,
          isChanged: true,
          isWanted: true,
        };
        this.folders.set(folder, watched);
        if (lstatSync(path).ctimeMs >= since - CLOCK_TICK_MS) this.onChange();
      }
      watched.isWanted = true;
      if (!watched.isChanged && !this.isBlind) return watched.contents;
      const entries = readdirSync(path, { withFileTypes: true });
      const subfolders = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
      const hasFiles = entries.length > subfolders.length;
      watched.contents = hasFiles && subfolders.length === 0 ? ONLY_FILES : { subfolders, hasFiles };
      watched.isChanged = false;
      return watched.contents;
    } catch (error) {
      if (!OUT_OF_REACH.includes(codeOf(error))) this.goBlind();
      return ONLY_FILES;
    }
  }

  /** Stops watching the folders that have not been looked at since the last call. */
  prune(): void {
    for (const [folder, watched] of this.folders) {
      if (watched.isWanted) watched.isWanted = false;
      else this.forget(folder);
    }
  }

  /** Forgets everything. It can be used again afterwards. */
  close(): void {
    for (const folder of this.folders.keys()) this.forget(folder);
    this.treeWatcher?.close();
    this.treeWatcher = undefined;
  }

  private start(folder: string): FSWatcher | undefined {
    if (this.isBlind || this.treeWatcher) return undefined;
    const watcher = watch(join(this.root, folder), { recursive: this.watchesTrees }, (event, name) =>
      this.notice(event, name === null ? null : below(folder, name.replaceAll(sep, '/'))),
    ).on('error', this.goBlind);
    if (!this.watchesTrees) return watcher;
    this.treeWatcher = watcher;
    return undefined;
  }

  /** Without a path, events were lost. */
  private notice(event: string, path: string | null): void {
    if (path === null) {
      this.close();
    } else {
      const cut = path.lastIndexOf('/');
      const parent = this.folders.get(path.slice(0, Math.max(0, cut)));
      if (!parent || (event !== 'rename' && !IGNORE_FILES.includes(path.slice(cut + 1)))) return;
      parent.isChanged = true;
      // A watch follows its folder when that is moved, and a new folder of the same name would go unwatched.
      this.forget(path);
    }
    this.onChange();
  }

  private forget(folder: string): void {
    const watched = this.folders.get(folder);
    watched?.watcher?.close();
    this.folders.delete(folder);
    for (const name of watched?.contents.subfolders ?? []) this.forget(below(folder, name));
  }

  private readonly goBlind = (): void => {
    this.isBlind = true;
    this.close();
  };
}
