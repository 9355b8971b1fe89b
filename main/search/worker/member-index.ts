import { lstatSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { setImmediate } from 'node:timers/promises';
import { type Freshness, type SearchRoot, VERSION_CONTROL_FOLDERS } from '../protocol.ts';
import { below, FolderWatch } from './folder-watch.ts';
import { PathTable } from './path-table.ts';

/** Resolves to false if the listing was cut short. */
export type List = (root: string, onChunk: (chunk: Uint8Array) => void) => Promise<boolean>;

/** Opening the picker lists again after this long, for what no watch sees: a global ignore file, a network drive. */
const TRUSTED_MS = 30_000;
/** The longest that a search waits behind the setting of watches. */
const SLICE_MS = 4;
/** How far to look into a folder with no listed file, to tell an empty one from an ignored one. */
const MAX_UNLISTED_FOLDERS = 200;

const withSlashes = (path: string): string => (sep === '/' ? path : path.replaceAll(sep, '/'));

/** One member's table, kept current. A change only marks it stale: it is listed again when somebody searches. */
export class MemberIndex {
  readonly path: string;
  /** The first one is searched as it fills. A later one takes its place when it is complete. */
  table: PathTable;
  private readonly excluded: readonly string[];
  private readonly watch: FolderWatch;
  private isStale = true;
  private isClosed = false;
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
    this.watch = new FolderWatch(root.path, () => this.markStale());
  }

  /** Resolves when the table has every change that was made before the call. */
  async catchUp(freshness: Freshness): Promise<void> {
    // A listing that is under way may have passed the place of a change already.
    if (this.refreshing) await this.refreshing;
    if (freshness === 'warm' && Date.now() - this.listedAt > TRUSTED_MS) this.isStale = true;
    if (freshness !== 'partial' && (this.watch.isBlind || this.wasReplaced())) this.isStale = true;
    if (this.isStale) this.refreshing ??= this.refresh().finally(() => (this.refreshing = undefined));
    await this.refreshing;
  }

  close(): void {
    this.isClosed = true;
    this.watch.close();
  }

  private markStale(): void {
    if (!this.isStale) this.onChanged();
    this.isStale = true;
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
    let startedAt: number;
    let table: PathTable;
    do {
      if (this.isClosed) return;
      this.isStale = false;
      startedAt = Date.now();
      table = new PathTable(this.root.label);
      if (this.listedAt === 0) this.table = table;
    } while (!(await this.list(this.path, this.readerInto(table))));
    await this.watchFolders(table, startedAt);
    table.finish();
    this.table = table;
    this.listedAt = startedAt;
    this.onChanged();
  }

  private isExcluded(folder: string): boolean {
    return this.excluded.some((prefix) => `${folder}/`.startsWith(prefix));
  }

  private readerInto(table: PathTable): (chunk: Uint8Array) => void {
    const decoder = new StringDecoder();
    const prefixLength = this.path.length + (this.path.endsWith(sep) ? 0 : 1);
    let unfinished = '';
    let lastFolder = '';
    let parent = 0;
    return (chunk) => {
      const paths = (unfinished + decoder.write(chunk)).split('\0');
      unfinished = paths.pop() as string;
      for (const absolute of paths) {
        const path = withSlashes(absolute.slice(prefixLength));
        // A name that is not valid Unicode could not be opened by the path that we would give for it.
        if (path.includes('\ufffd') || (this.excluded.length > 0 && this.isExcluded(path))) continue;
        const cut = path.lastIndexOf('/');
        const folder = path.slice(0, Math.max(0, cut));
        // Copied, because a slice that is kept would keep the whole chunk alive.
        if (folder !== lastFolder) parent = table.folders.get(folder) ?? table.folderAt(Buffer.from(folder).toString());
        lastFolder = folder;
        table.add(parent, path.slice(cut + 1));
      }
      if (table === this.table) this.onChanged();
    };
  }

  /** ripgrep names only files, so this is also where empty folders are found. */
  private async watchFolders(table: PathTable, since: number): Promise<void> {
    let pauseAt = performance.now() + SLICE_MS;
    for (const folder of [...table.folders.keys()]) {
      if (performance.now() > pauseAt) {
        await setImmediate();
        pauseAt = performance.now() + SLICE_MS;
      }
      if (this.isClosed) return;
      for (const child of this.childrenOf(folder, this.watch.look(folder, since).subfolders)) {
        if (!table.folders.has(child)) for (const empty of this.emptyTree(child, since)) table.folderAt(empty);
      }
    }
    this.watch.prune();
  }

  private childrenOf(folder: string, names: readonly string[]): string[] {
    return names
      .filter((name) => !VERSION_CONTROL_FOLDERS.includes(name))
      .map((name) => below(folder, name))
      .filter((child) => !this.isExcluded(child));
  }

  /** The folders from `top` down, if there is no file in any. A file there was not listed, and so is ignored. */
  private emptyTree(top: string, since: number): string[] {
    const folders = [top];
    for (const folder of folders) {
      const { subfolders, hasFiles } = this.watch.look(folder, since);
      if (hasFiles || folders.length + subfolders.length > MAX_UNLISTED_FOLDERS) return [];
      folders.push(...this.childrenOf(folder, subfolders));
    }
    return folders;
  }
}
