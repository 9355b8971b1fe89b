import { dirname, join, sep } from 'node:path';
import { namesIn, tryLstat } from '../../disk/read.ts';
import { IndexFile, readIndex } from '../../git/index-file.ts';
import type { GitLayout } from '../../git/layout.ts';
import { type Entry, entryOf } from '../entry.ts';
import { prefixOf } from '../store/tree.ts';

/** Normalizes a name, so that names compare as they do on this system's file system. */
const keyOf = (name: string): string => (process.platform === 'linux' ? name : name.normalize('NFC').toLowerCase());

const stampOf = ({ inode, changedAt, size }: Entry): string => `${inode} ${changedAt} ${size}`;

const SHARED_INDEX = /^sharedindex\.\w+$/;
/** The offset for a tracked file whose index record cannot be used, because it is in conflict or in a shared index. */
const NO_RECORD = -1;
/**
 * The tolerance for equal times. Git stores nanoseconds, and Node's milliseconds are precise to under a microsecond.
 */
const SAME_TIME_MS = 0.001;

/** The index record of one file. */
export interface Staged {
  readonly blob: string;
  /** The file's size when Git last checked it. */
  readonly size: number;
  /** Whether Git has checked the file as it is now and found that it matches the blob, possibly after a conversion. */
  readonly isClean: boolean;
}

interface Tracked {
  readonly file: IndexFile;
  readonly writtenAt: number;
  /** The offset of each record, by folder and then by name. A folder is listed if anything below it is tracked. */
  readonly folders: Map<string, Map<string, number>>;
}

/** A work tree and the files that its index tracks. The index is read on first use, and again after it changes. */
export class Repository {
  private tracked: Tracked | undefined;
  /** A string that changes whenever the index may have changed. */
  stamp = '';

  constructor(
    readonly top: string,
    readonly layout: GitLayout,
  ) {
    this.refresh();
  }

  /** Drops the cached index if the file has changed. Call this at the start of each snapshot. */
  refresh(): void {
    const stats = tryLstat(join(this.layout.gitDir, 'index'));
    const stamp = stats ? stampOf(entryOf('file', stats)) : '';
    if (stamp !== this.stamp) this.tracked = undefined;
    this.stamp = stamp;
  }

  /** Whether Git tracks this file, or any file below this folder. */
  tracks(path: string): boolean {
    const { folders } = this.read();
    const inFolder = folders.get(this.keyOfFolder(dirname(path)));
    return (
      inFolder !== undefined &&
      (inFolder.has(keyOf(path.slice(prefixOf(dirname(path)).length))) || folders.has(this.keyOfFolder(path)))
    );
  }

  /** The parsed index, if `entry` describes the same version of the index file. */
  indexMatching(entry: Entry): IndexFile | undefined {
    return stampOf(entry) === this.stamp ? this.read().file : undefined;
  }

  get hasAttributesFile(): boolean {
    return this.read()
      .folders.values()
      .some((names) => names.has('.gitattributes'));
  }

  /** Returns a function that looks up the index records of one folder's files. */
  recordLookupFor(folder: string): (name: string, entry: Entry) => Staged | undefined {
    const { file, folders, writtenAt } = this.read();
    const offsets = folders.get(this.keyOfFolder(folder));
    return (name, entry) => {
      const offset = offsets?.get(keyOf(name)) ?? NO_RECORD;
      if (offset === NO_RECORD) return undefined;
      const { changedAt, modifiedAt, size } = file.fileStampAt(offset);
      const isClean =
        size === entry.size % 2 ** 32 &&
        Math.abs(modifiedAt - entry.modifiedAt) < SAME_TIME_MS &&
        // Git for Windows stores the birth time as the ctime.
        (process.platform === 'win32' || Math.abs(changedAt - entry.changedAt) < SAME_TIME_MS) &&
        // The file must be older than the index. Otherwise it could have been written again in the clock tick in which
        // Git checked it.
        entry.modifiedAt < writtenAt;
      return { blob: file.idAt(offset), size, isClean };
    };
  }

  private keyOfFolder(folder: string): string {
    return keyOf(folder.slice(prefixOf(this.top).length).replaceAll(sep, '/'));
  }

  private read(): Tracked {
    if (this.tracked) return this.tracked;
    const { gitDir } = this.layout;
    const folders: Tracked['folders'] = new Map();
    function namesOf(folder: string): Map<string, number> {
      let names = folders.get(folder);
      if (!names) {
        names = new Map();
        folders.set(folder, names);
        if (folder !== '') namesOf(folder.slice(0, Math.max(0, folder.lastIndexOf('/'))));
      }
      return names;
    }
    function add(name: string, isShared: boolean): { file: IndexFile; writtenAt: number } {
      const { file, writtenAt } = readIndex(gitDir, name) ?? { file: new IndexFile(Buffer.alloc(0), 0), writtenAt: 0 };
      for (const [record, offset] of file.offsets.entries()) {
        const key = keyOf(file.nameOf(record));
        const slash = key.lastIndexOf('/');
        const isUsable = !isShared && file.stageAt(offset) === 0;
        namesOf(key.slice(0, Math.max(0, slash))).set(key.slice(slash + 1), isUsable ? offset : NO_RECORD);
      }
      return { file, writtenAt };
    }
    for (const name of namesIn(gitDir)) if (SHARED_INDEX.test(name)) add(name, true);
    this.tracked = { ...add('index', false), folders };
    return this.tracked;
  }
}

/** Caches one `Repository` for each work tree across snapshots, so that an unchanged index is read only once. */
export class Repositories {
  private readonly byKey = new Map<string, Repository>();

  at(top: string, layout: GitLayout): Repository {
    const key = `${top}\0${layout.gitDir}`;
    const repository = this.byKey.get(key) ?? new Repository(top, layout);
    this.byKey.set(key, repository);
    return repository;
  }

  all(): Repository[] {
    return [...this.byKey.values()];
  }
}
