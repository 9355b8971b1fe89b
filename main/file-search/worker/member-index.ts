import { lstatSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { setImmediate } from 'node:timers/promises';
import { type Freshness, type SearchRoot, VERSION_CONTROL_FOLDERS } from '../protocol.ts';
import { FolderWatch } from './folder-watch.ts';
import { PathTable } from './path-table.ts';
import type { Pinyin } from './pinyin.ts';
import { childPath, isAtOrBelow, nameOf, parentOf } from './relative-paths.ts';
import { unchangedFolders } from './unchanged.ts';

/** Lists a member's files, apart from the `skipped` folders. Resolves to false if the listing was interrupted. */
export type ListFiles = (
  root: string,
  skipped: readonly string[],
  onChunk: (chunk: Uint8Array) => void,
) => Promise<boolean>;

/**
 * A `warm` search, made when the picker opens, lists a member again if its last full listing is older than this. That
 * catches changes that no watch reports, as in a global ignore file or on a network drive.
 */
const MAX_AGE_MS = 30_000;
/** Adding watches yields to the event loop this often, so that searches can run. */
const SLICE_MS = 4;
/** How many folders to scan below a folder with no listed file, to tell an empty tree from an ignored one. */
const MAX_UNLISTED_FOLDERS = 200;
/** With more changes than this, the whole member is listed again. */
const MAX_CHANGES = 10_000;
/** Each listed path starts with `./`. */
const PREFIX_LENGTH = 2;

const withSlashes = (path: string): string => (sep === '/' ? path : path.replaceAll(sep, '/'));

/**
 * The index of one member. A change on disk is only recorded; the affected folders are listed again at the next search.
 */
export class MemberIndex {
  readonly path: string;
  /**
   * The first table can be searched while it fills. A later table replaces the current one only when it is complete.
   */
  table: PathTable;
  pinyin: Pinyin | undefined;
  private readonly excluded: readonly string[];
  private readonly watch: FolderWatch;
  /** Paths at or below which anything may have changed. The empty path is the whole member. */
  private changed = new Set(['']);
  private isClosed = false;
  /** When the last full listing started. */
  private listedAt = 0;
  /** The inode and birth time of the member's folder at the last check. */
  private identity = '';
  private refreshing: Promise<void> | undefined;

  constructor(
    private readonly root: SearchRoot,
    private readonly list: ListFiles,
    private readonly onChanged: () => void,
  ) {
    this.path = root.path;
    this.table = new PathTable(root.label);
    this.excluded = root.excluded.map((path) => `${withSlashes(relative(root.path, path))}/`);
    this.watch = new FolderWatch(root.path, (path) => this.recordChange(path));
  }

  /** Resolves when the table has every change that was made before the call. */
  async catchUp(freshness: Freshness): Promise<void> {
    // A listing in progress may already have passed the folder that changed.
    if (this.refreshing) await this.refreshing;
    if (freshness === 'warm' && Date.now() - this.listedAt > MAX_AGE_MS) this.changed.add('');
    if (freshness !== 'partial' && (this.watch.hasGivenUp || this.wasReplaced())) this.changed.add('');
    if (this.changed.size > 0) this.refreshing ??= this.refresh().finally(() => (this.refreshing = undefined));
    await this.refreshing;
  }

  close(): void {
    this.isClosed = true;
    this.watch.close();
  }

  private recordChange(path: string): void {
    if (this.changed.size === 0) this.onChanged();
    this.changed.add(this.changed.size < MAX_CHANGES ? path : '');
  }

  /**
   * Whether another folder has replaced the member's. No watch reports that, because the member's parent is not
   * watched.
   */
  private wasReplaced(): boolean {
    const before = this.identity;
    const stats = lstatSync(this.path, { bigint: true, throwIfNoEntry: false });
    this.identity = `${stats?.ino}:${stats?.birthtimeNs}`;
    if (before === '' || before === this.identity) return false;
    this.watch.close();
    return true;
  }

  private async refresh(): Promise<void> {
    const { changed } = this;
    this.changed = new Set();
    this.watch.forgetReplaced();
    const skipped = new Set(unchangedFolders(this.table, changed));
    const startedAt = Date.now();
    let table: PathTable;
    do {
      if (this.isClosed) return;
      table = new PathTable(this.root.label);
      if (this.listedAt === 0) this.table = table;
    } while (!(await this.list(this.path, [...skipped], this.createListingParser(table, skipped))));
    // Add the parents of skipped folders, since a parent may contain nothing else.
    for (const folder of skipped) table.ensureFolder(parentOf(folder));
    await this.watchFolders(table, skipped, startedAt);
    if (skipped.size > 0) table.copy(this.table, skipped);
    else this.listedAt = startedAt;
    table.finish();
    const hasHan = table.masks.some((_, entry) => entry > 0 && table.hasHan(entry));
    this.pinyin = hasHan ? new (await import('./pinyin.ts')).Pinyin(table) : undefined;
    this.table = table;
    this.onChanged();
  }

  private isExcluded(folder: string): boolean {
    return this.excluded.some((prefix) => `${folder}/`.startsWith(prefix));
  }

  private createListingParser(table: PathTable, skipped: ReadonlySet<string>): (chunk: Uint8Array) => void {
    const decoder = new StringDecoder();
    let unfinished = '';
    let lastFolder = '';
    let parent: number | undefined = 0;
    const folderNumberOf = (folder: string): number | undefined =>
      skipped.size > 0 && isAtOrBelow(folder, skipped)
        ? undefined
        : // The string is copied, because V8 would keep the whole chunk alive for a slice of it.
          table.ensureFolder(Buffer.from(folder).toString());
    return (chunk) => {
      const paths = (unfinished + decoder.write(chunk)).split('\0');
      unfinished = paths.pop() as string;
      for (const listed of paths) {
        const path = withSlashes(listed.slice(PREFIX_LENGTH));
        // A name that is not valid Unicode is skipped, because its decoded path could not be opened.
        if (path.includes('\ufffd') || (this.excluded.length > 0 && this.isExcluded(path))) continue;
        const folder = parentOf(path);
        if (folder !== lastFolder) parent = table.folders.get(folder) ?? folderNumberOf(folder);
        lastFolder = folder;
        if (parent !== undefined) table.add(parent, nameOf(path));
      }
      if (table === this.table) this.onChanged();
    };
  }

  /** Watches every listed folder. This also adds empty folders to the table, since ripgrep lists only files. */
  private async watchFolders(table: PathTable, skipped: ReadonlySet<string>, since: number): Promise<void> {
    const subfolders = new Int32Array(table.folders.size);
    for (const parent of table.folderParents.slice(1)) subfolders[parent] = (subfolders[parent] as number) + 1;
    const unlisted = new Set<string>();
    let pauseAt = performance.now() + SLICE_MS;
    for (const [number, folder] of [...table.folders.keys()].entries()) {
      if (performance.now() > pauseAt) {
        await setImmediate();
        pauseAt = performance.now() + SLICE_MS;
      }
      if (this.isClosed) return;
      for (const child of this.childrenOf(folder, this.watch.scan(folder, since, subfolders[number]).subfolders)) {
        if (table.folders.has(child) || skipped.has(child)) continue;
        for (const empty of this.scanEmptyTree(child, since, unlisted)) table.ensureFolder(empty);
      }
    }
    this.watch.keepOnly((folder) => table.folders.has(folder) || unlisted.has(folder) || isAtOrBelow(folder, skipped));
  }

  private childrenOf(folder: string, names: readonly string[]): string[] {
    return names
      .filter((name) => !VERSION_CONTROL_FOLDERS.includes(name))
      .map((name) => childPath(folder, name))
      .filter((child) => !this.isExcluded(child));
  }

  /**
   * Scans `top`, a folder in which ripgrep listed no file. If it really contains no file at any depth, returns it and
   * all folders below it. Otherwise its files must be ignored ones, and nothing is returned. Every scanned folder is
   * added to `scanned`.
   */
  private scanEmptyTree(top: string, since: number, scanned: Set<string>): string[] {
    const folders = [top];
    for (const folder of folders) {
      scanned.add(folder);
      const { subfolders, hasFiles } = this.watch.scan(folder, since);
      if (hasFiles || folders.length + subfolders.length > MAX_UNLISTED_FOLDERS) return [];
      folders.push(...this.childrenOf(folder, subfolders));
    }
    return folders;
  }
}
