import { lstatSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { setImmediate } from 'node:timers/promises';
import { type Freshness, type SearchRoot, VERSION_CONTROL_FOLDERS } from '../protocol.ts';
import { FolderWatch } from './folder-watch.ts';
import { PathTable } from './path-table.ts';
import type { Pinyin } from './pinyin.ts';
import { below, isAtOrBelow, nameOf, parentOf } from './relative-paths.ts';
import { unchangedFolders } from './unchanged.ts';

/** Resolves to false if the listing was cut short. */
export type List = (root: string, skipped: readonly string[], onChunk: (chunk: Uint8Array) => void) => Promise<boolean>;

/** Opening the picker lists again after this long, for what no watch sees: a global ignore file, a network drive. */
const TRUSTED_MS = 30_000;
/** The longest that a search waits behind the setting of watches. */
const SLICE_MS = 4;
/** How far to look into a folder with no listed file, to tell an empty one from an ignored one. */
const MAX_UNLISTED_FOLDERS = 200;
/** With more changes than this, the whole member is listed again. */
const MAX_CHANGES = 10_000;
/** Each listed path starts with `./`. */
const PREFIX_LENGTH = 2;

const withSlashes = (path: string): string => (sep === '/' ? path : path.replaceAll(sep, '/'));

/** One member's table, kept current. A change is only noted: that part is listed again when somebody searches. */
export class MemberIndex {
  readonly path: string;
  /** The first one is searched as it fills. A later one takes its place when it is complete. */
  table: PathTable;
  pinyin: Pinyin | undefined;
  private readonly excluded: readonly string[];
  private readonly watch: FolderWatch;
  /** Anything may differ at or below these paths. */
  private changed = new Set(['']);
  private isClosed = false;
  /** Of the last listing of the whole member. */
  private listedAt = 0;
  private identity = '';
  private refreshing: Promise<void> | undefined;

  constructor(
    private readonly root: SearchRoot,
    private readonly list: List,
    private readonly onChanged: () => void,
  ) {
    this.path = root.path;
    this.table = new PathTable(root.label);
    this.excluded = root.excluded.map((path) => `${withSlashes(relative(root.path, path))}/`);
    this.watch = new FolderWatch(root.path, (path) => this.note(path));
  }

  /** Resolves when the table has every change that was made before the call. */
  async catchUp(freshness: Freshness): Promise<void> {
    // A listing that is under way may have passed the place of a change already.
    if (this.refreshing) await this.refreshing;
    if (freshness === 'warm' && Date.now() - this.listedAt > TRUSTED_MS) this.changed.add('');
    if (freshness !== 'partial' && (this.watch.isBlind || this.wasReplaced())) this.changed.add('');
    if (this.changed.size > 0) this.refreshing ??= this.refresh().finally(() => (this.refreshing = undefined));
    await this.refreshing;
  }

  close(): void {
    this.isClosed = true;
    this.watch.close();
  }

  private note(path: string): void {
    if (this.changed.size === 0) this.onChanged();
    this.changed.add(this.changed.size < MAX_CHANGES ? path : '');
  }

  /** No watch is on the member's parent, so none says that another folder has taken the member's place. */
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
    } while (!(await this.list(this.path, [...skipped], this.readerInto(table, skipped))));
    // A folder may have nothing in it but folders that were skipped.
    for (const folder of skipped) table.folderAt(parentOf(folder));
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

  private readerInto(table: PathTable, skipped: ReadonlySet<string>): (chunk: Uint8Array) => void {
    const decoder = new StringDecoder();
    let unfinished = '';
    let lastFolder = '';
    let parent: number | undefined = 0;
    const placeOf = (folder: string): number | undefined =>
      skipped.size > 0 && isAtOrBelow(folder, skipped)
        ? undefined
        : // Copied, because a slice that is kept would keep the whole chunk alive.
          table.folderAt(Buffer.from(folder).toString());
    return (chunk) => {
      const paths = (unfinished + decoder.write(chunk)).split('\0');
      unfinished = paths.pop() as string;
      for (const listed of paths) {
        const path = withSlashes(listed.slice(PREFIX_LENGTH));
        // A name that is not valid Unicode could not be opened by the path that we would give for it.
        if (path.includes('\ufffd') || (this.excluded.length > 0 && this.isExcluded(path))) continue;
        const folder = parentOf(path);
        if (folder !== lastFolder) parent = table.folders.get(folder) ?? placeOf(folder);
        lastFolder = folder;
        if (parent !== undefined) table.add(parent, nameOf(path));
      }
      if (table === this.table) this.onChanged();
    };
  }

  /** ripgrep names only files, so this is also where empty folders are found. */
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
      for (const child of this.childrenOf(folder, this.watch.look(folder, since, subfolders[number]).subfolders)) {
        if (table.folders.has(child) || skipped.has(child)) continue;
        for (const empty of this.emptyTree(child, since, unlisted)) table.folderAt(empty);
      }
    }
    this.watch.keepOnly((folder) => table.folders.has(folder) || unlisted.has(folder) || isAtOrBelow(folder, skipped));
  }

  private childrenOf(folder: string, names: readonly string[]): string[] {
    return names
      .filter((name) => !VERSION_CONTROL_FOLDERS.includes(name))
      .map((name) => below(folder, name))
      .filter((child) => !this.isExcluded(child));
  }

  /** The folders from `top` down, if there is no file in any. A file there was not listed, and so is ignored. */
  private emptyTree(top: string, since: number, looked: Set<string>): string[] {
    const folders = [top];
    for (const folder of folders) {
      looked.add(folder);
      const { subfolders, hasFiles } = this.watch.look(folder, since);
      if (hasFiles || folders.length + subfolders.length > MAX_UNLISTED_FOLDERS) return [];
      folders.push(...this.childrenOf(folder, subfolders));
    }
    return folders;
  }
}
