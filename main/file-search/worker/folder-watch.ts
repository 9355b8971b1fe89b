import { type FSWatcher, lstatSync, readdirSync, watch } from 'node:fs';
import { join, sep } from 'node:path';
import { codeOf } from '../../disk/error-code.ts';
import { below, isAtOrBelow, nameOf, parentOf } from './relative-paths.ts';

/** A change to one of these can change what is listed anywhere below its folder. */
const RULE_FILES = ['.gitignore', '.ignore', '.rgignore', '.git'];
/** A file system's clock moves in ticks, so a change can be stamped a little before it happened. */
const CLOCK_TICK_MS = 20;
/** These say that the folder is gone or closed to us, which its parent's watch will report a change of. */
const OUT_OF_REACH = ['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM', 'ELOOP', 'ENAMETOOLONG'];

export interface Contents {
  readonly subfolders: readonly string[];
  readonly hasFiles: boolean;
}

const ONLY_FILES: Contents = { subfolders: [], hasFiles: true };

/**
 * Says when names come or go in the folders that it has been asked about, and in no others: an ignored tree takes no
 * watches and causes no work. Folders are paths below the root, with `/`.
 */
export class FolderWatch {
  /** It has run out of watches, or has lost one. It then holds none, and leaves them to the user's other programs. */
  isBlind = false;
  private readonly folders = new Map<string, FSWatcher | undefined>();
  /** A watch follows its folder when that is moved, and a new folder of the same name would go unwatched. */
  private readonly replaced = new Set<string>();
  private treeWatcher: FSWatcher | undefined;

  /**
   * `onChange` is given a path at or below which anything may differ. Windows and macOS watch a tree with one handle,
   * and on Windows a handle for each folder would block renames.
   */
  constructor(
    private readonly root: string,
    private readonly onChange: (path: string) => void,
    private readonly watchesTrees = process.platform !== 'linux',
  ) {}

  /**
   * Watches the folder from now on. If it was not watched at `since`, a change after that time is reported. Where it
   * has just `knownSubfolders`, it may be left unread, and then gives none.
   */
  look(folder: string, since: number, knownSubfolders = Number.NaN): Contents {
    const path = join(this.root, folder);
    try {
      const isNew = !this.folders.has(folder);
      if (isNew) this.folders.set(folder, this.start(this.watchesTrees ? '' : folder));
      const { ctimeMs, nlink } = lstatSync(path);
      if (isNew && ctimeMs >= since - CLOCK_TICK_MS) this.onChange(folder);
      // Most file systems count a link for each subfolder. The others give 1.
      if (nlink === knownSubfolders + 2) return ONLY_FILES;
      const entries = readdirSync(path, { withFileTypes: true });
      const subfolders = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
      return { subfolders, hasFiles: entries.length > subfolders.length };
    } catch (error) {
      if (!OUT_OF_REACH.includes(codeOf(error))) this.goBlind();
      return ONLY_FILES;
    }
  }

  /** Must come before a round of looks. */
  forgetReplaced(): void {
    if (this.replaced.size > 0) this.keepOnly((folder) => !isAtOrBelow(folder, this.replaced));
    this.replaced.clear();
  }

  keepOnly(isWanted: (folder: string) => boolean): void {
    for (const [folder, watcher] of this.folders) {
      if (isWanted(folder)) continue;
      watcher?.close();
      this.folders.delete(folder);
    }
  }

  /** Forgets everything. It can be used again afterwards. */
  close(): void {
    this.keepOnly(() => false);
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
      this.onChange('');
    } else if (this.folders.has(parentOf(path))) {
      if (event === 'rename' && this.folders.has(path)) this.replaced.add(path);
      // Where one handle watches a tree, each of Git's own writes is also a change of `.git`.
      const changesRules = RULE_FILES.includes(nameOf(path)) && (event === 'rename' || nameOf(path) !== '.git');
      if (changesRules) this.onChange(parentOf(path));
      else if (event === 'rename') this.onChange(path);
    }
  }

  private readonly goBlind = (): void => {
    this.isBlind = true;
    this.close();
  };
}
