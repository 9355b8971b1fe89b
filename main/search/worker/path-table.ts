import { bitOf, FOLDED, startsWord } from './characters.ts';

export const NO_FOLDER = -1;

const FIRST_CAPACITY = 256;

/** The old memory is freed now, and not whenever the collector next runs. */
const doubled = ({ buffer }: ArrayBufferView<ArrayBuffer>): ArrayBuffer => buffer.transfer(buffer.byteLength * 2);

/**
 * One member's files and folders, as a tree in typed arrays: a folder's name is stored once, and there is no object
 * for the collector to visit. Entry 0 and folder 0 are the member itself, named by its label.
 */
export class PathTable {
  count = 0;
  /** Every entry's name, in NFC. Entry `n` has those from `starts[n]` up to `starts[n + 1]`. */
  units = new Uint16Array(FIRST_CAPACITY);
  starts = new Int32Array(FIRST_CAPACITY);
  /** By entry: the folder that holds it, and masks of its name's characters, of those that start a word, and of the first. */
  parents = new Int32Array(FIRST_CAPACITY);
  masks = new Int32Array(FIRST_CAPACITY);
  initials = new Int32Array(FIRST_CAPACITY);
  heads = new Int32Array(FIRST_CAPACITY);
  isFolder = new Uint8Array(FIRST_CAPACITY);
  /** By folder: its entry, and its depth. */
  readonly folderEntries: number[] = [];
  private readonly depths: number[] = [];
  /** By path below the member, with `/`. */
  readonly folders = new Map<string, number>();
  /** By entry, the few names that are not in NFC on disk. */
  private readonly spellings = new Map<number, string>();

  constructor(readonly label: string) {
    this.addFolderIn(NO_FOLDER, label, '');
  }

  /** The folder at `path`, which is added with its ancestors if it is new. */
  folderAt(path: string): number {
    const cut = path.lastIndexOf('/');
    return (
      this.folders.get(path) ??
      this.addFolderIn(this.folderAt(path.slice(0, Math.max(0, cut))), path.slice(cut + 1), path)
    );
  }

  add(parent: number, spelling: string): void {
    const entry = this.count++;
    const name = spelling.normalize('NFC');
    if (name !== spelling) this.spellings.set(entry, spelling);
    const start = this.starts[entry] as number;
    this.reserve(start + name.length);
    let mask = 0;
    let initials = 0;
    for (let index = 0; index < name.length; index++) {
      const unit = name.charCodeAt(index);
      const bit = bitOf(FOLDED[unit] as number);
      this.units[start + index] = unit;
      mask |= bit;
      if (index === 0) this.heads[entry] = bit;
      if (index === 0 || startsWord(name.charCodeAt(index - 1), unit)) initials |= bit;
    }
    this.starts[entry + 1] = start + name.length;
    this.parents[entry] = parent;
    this.masks[entry] = mask;
    this.initials[entry] = initials;
  }

  depthOf(folder: number): number {
    return folder === NO_FOLDER ? 0 : (this.depths[folder] as number);
  }

  /** The entries from the member down to this one. */
  lineage(entry: number): number[] {
    const parent = this.parents[entry] as number;
    return parent === NO_FOLDER ? [entry] : [...this.lineage(this.folderEntries[parent] as number), entry];
  }

  nameOf(entry: number): string {
    return String.fromCharCode(...this.units.subarray(this.starts[entry], this.starts[entry + 1]));
  }

  compareNames(a: number, b: number): number {
    const { units, starts } = this;
    const [endA, endB] = [starts[a + 1] as number, starts[b + 1] as number];
    let [atA, atB] = [starts[a] as number, starts[b] as number];
    for (; atA < endA && atB < endB; atA++, atB++) {
      const difference = (FOLDED[units[atA] as number] as number) - (FOLDED[units[atB] as number] as number);
      if (difference !== 0) return difference;
    }
    return endA - atA - (endB - atB);
  }

  spellingOf(entry: number): string {
    return this.spellings.get(entry) ?? this.nameOf(entry);
  }

  private addFolderIn(parent: number, name: string, path: string): number {
    const folder = this.folderEntries.push(this.count) - 1;
    this.depths.push(this.depthOf(parent) + 1);
    this.folders.set(path, folder);
    this.add(parent, name);
    this.isFolder[this.count - 1] = 1;
    return folder;
  }

  private reserve(unitCount: number): void {
    while (unitCount > this.units.length) this.units = new Uint16Array(doubled(this.units));
    if (this.count < this.starts.length) return;
    for (const column of ['starts', 'parents', 'masks', 'initials', 'heads'] as const) {
      this[column] = new Int32Array(doubled(this[column]));
    }
    this.isFolder = new Uint8Array(doubled(this.isFolder));
  }
}
