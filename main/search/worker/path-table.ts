import { bitOf, FOLDED, startsWord } from './characters.ts';

export const NO_FOLDER = -1;

const FIRST_CAPACITY = 256;

/**
 * One member's files and folders, as a tree in typed arrays: a folder's name is stored once, and there is no object
 * for the collector to visit. Entry 0 and folder 0 are the member itself, named by its label.
 */
export class PathTable {
  count = 0;
  /** Every entry's name, in NFC, from `starts[n]` up to `starts[n + 1]`. In bytes, until some character needs more. */
  units: Uint8Array<ArrayBuffer> | Uint16Array<ArrayBuffer> = new Uint8Array(FIRST_CAPACITY);
  starts = new Int32Array(FIRST_CAPACITY);
  /** By entry: the folder that holds it, and masks of its name's characters, of those that start a word, and of the first. */
  parents = new Int32Array(FIRST_CAPACITY);
  masks = new Int32Array(FIRST_CAPACITY);
  initials = new Int32Array(FIRST_CAPACITY);
  heads = new Int32Array(FIRST_CAPACITY);
  isFolder = new Uint8Array(FIRST_CAPACITY);
  /** By run of neighbouring entries with one parent: where it ends, and the union of their masks and initials. */
  readonly runEnds: number[] = [];
  readonly runMasks: number[] = [];
  readonly runInitials: number[] = [];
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
    if (start + name.length > this.units.length) this.resizeUnits((start + name.length) * 2);
    if (this.count >= this.starts.length) this.resizeColumns(this.count * 2);
    let mask = 0;
    let initials = 0;
    for (let index = 0; index < name.length; index++) {
      const unit = name.charCodeAt(index);
      const bit = bitOf(FOLDED[unit] as number);
      if (unit > 0xff && this.units instanceof Uint8Array) this.units = new Uint16Array(this.units);
      this.units[start + index] = unit;
      mask |= bit;
      if (index === 0) this.heads[entry] = bit;
      if (index === 0 || startsWord(name.charCodeAt(index - 1), unit)) initials |= bit;
    }
    this.starts[entry + 1] = start + name.length;
    this.parents[entry] = parent;
    this.masks[entry] = mask;
    this.initials[entry] = initials;
    const run = this.runEnds.length - (entry > 0 && this.parents[entry - 1] === parent ? 1 : 0);
    this.runEnds[run] = entry + 1;
    this.runMasks[run] = (this.runMasks[run] ?? 0) | mask;
    this.runInitials[run] = (this.runInitials[run] ?? 0) | initials;
  }

  /** Gives back what only adding needs. */
  finish(): void {
    this.resizeUnits(this.starts[this.count] as number);
    this.resizeColumns(this.count + 1);
    this.folders.clear();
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

  /** `transfer` frees the old memory now, and not whenever the collector next runs. */
  private resizeUnits(length: number): void {
    const buffer = this.units.buffer.transfer(length * this.units.BYTES_PER_ELEMENT);
    this.units = this.units instanceof Uint8Array ? new Uint8Array(buffer) : new Uint16Array(buffer);
  }

  private resizeColumns(length: number): void {
    for (const column of ['starts', 'parents', 'masks', 'initials', 'heads'] as const) {
      this[column] = new Int32Array(this[column].buffer.transfer(length * Int32Array.BYTES_PER_ELEMENT));
    }
    this.isFolder = new Uint8Array(this.isFolder.buffer.transfer(length));
  }
}
