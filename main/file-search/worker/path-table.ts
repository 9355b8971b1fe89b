import { bitOf, FOLDED, HAN, startsWord } from './characters.ts';
import { below, nameOf, parentOf } from './relative-paths.ts';

export const NO_FOLDER = -1;

const FIRST_CAPACITY = 256;
/** Above the five bits that a shift takes. */
const IS_FOLDER = 0x20;

/** `transfer` frees the old memory now, and not whenever the collector next runs. */
const resized = (column: Int32Array<ArrayBuffer>, length: number): Int32Array<ArrayBuffer> =>
  new Int32Array(column.buffer.transfer(length * Int32Array.BYTES_PER_ELEMENT));

/**
 * One member's files and folders, as a tree in typed arrays: a folder's name is stored once, and there is no object
 * for the collector to visit. Entry 0 and folder 0 are the member itself, named by its label.
 */
export class PathTable {
  count = 0;
  /** Every entry's name, in NFC, from `starts[n]` up to `starts[n + 1]`. In bytes, until some character needs more. */
  units: Uint8Array<ArrayBuffer> | Uint16Array<ArrayBuffer> = new Uint8Array(FIRST_CAPACITY);
  starts = new Int32Array(FIRST_CAPACITY);
  /** By entry: masks of its name's characters and of those that start a word, and the highest bit of the first. */
  masks = new Int32Array(FIRST_CAPACITY);
  initials = new Int32Array(FIRST_CAPACITY);
  heads = new Uint8Array(FIRST_CAPACITY);
  /** By run of neighbouring entries in one folder: that folder, where it ends, and the union of their masks and initials. */
  runCount = 0;
  runParents = new Int32Array(FIRST_CAPACITY);
  runEnds = new Int32Array(FIRST_CAPACITY);
  runMasks = new Int32Array(FIRST_CAPACITY);
  runInitials = new Int32Array(FIRST_CAPACITY);
  /** By folder: its entry, the folder that holds it, which comes before it, and its depth. */
  readonly folderEntries: number[] = [];
  readonly folderParents: number[] = [];
  private readonly depths: number[] = [];
  /** By path below the member, with `/`. */
  readonly folders = new Map<string, number>();
  /** By entry, the few names that are not in NFC on disk. */
  private readonly spellings = new Map<number, string>();

  constructor(readonly label: string) {
    this.folders.set('', this.addFolder(NO_FOLDER, label));
  }

  /** The folder at `path`, which is added with its ancestors if it is new. */
  folderAt(path: string): number {
    const folder = this.folders.get(path) ?? this.addFolder(this.folderAt(parentOf(path)), nameOf(path));
    this.folders.set(path, folder);
    return folder;
  }

  addFolder(parent: number, spelling: string): number {
    const folder = this.folderEntries.push(this.count) - 1;
    this.folderParents.push(parent);
    this.depths.push(this.depthOf(parent) + 1);
    this.add(parent, spelling);
    this.heads[this.count - 1] = (this.heads[this.count - 1] as number) | IS_FOLDER;
    return folder;
  }

  add(parent: number, spelling: string): void {
    const name = spelling.normalize('NFC');
    if (name !== spelling) this.spellings.set(this.count, spelling);
    const start = this.makeRoom(name.length);
    let mask = 0;
    let initials = 0;
    for (let index = 0; index < name.length; index++) {
      const unit = name.charCodeAt(index);
      const bit = bitOf(FOLDED[unit] as number);
      if (unit > 0xff) this.widen();
      this.units[start + index] = unit;
      mask |= bit;
      if (index === 0 || startsWord(name.charCodeAt(index - 1), unit)) initials |= bit;
    }
    this.append(parent, mask, initials, 31 - Math.clz32(bitOf(FOLDED[name.charCodeAt(0)] as number)));
  }

  /** Takes over all that `other` has at or below these folders. */
  copy(other: PathTable, tops: ReadonlySet<string>): void {
    const places: (number | undefined)[] = [];
    for (const [folder, path] of other.folderPaths().entries()) {
      const isWanted = tops.has(path) || places[other.folderParents[folder] as number] !== undefined;
      places.push(isWanted ? this.folderAt(path) : undefined);
    }
    if (other.units instanceof Uint16Array) this.widen();
    const { units, starts, masks, initials, heads } = other;
    other.forEachFile((entry, folder) => {
      const parent = places[folder];
      if (parent === undefined) return;
      const [from, to] = [starts[entry] as number, starts[entry + 1] as number];
      const shift = this.makeRoom(to - from) - from;
      for (let at = from; at < to; at++) this.units[at + shift] = units[at] as number;
      if (other.spellings.has(entry)) this.spellings.set(this.count, other.spellingOf(entry));
      this.append(parent, masks[entry] as number, initials[entry] as number, heads[entry] as number);
    });
  }

  /** Gives back what only adding needs. */
  finish(): void {
    this.resizeUnits(this.starts[this.count] as number);
    this.resizeEntries(this.count + 1);
    this.resizeRuns(this.runCount);
    this.folders.clear();
  }

  forEachFile(visit: (entry: number, folder: number) => void): void {
    for (let run = 0, entry = 0; run < this.runCount; run++) {
      for (; entry < (this.runEnds[run] as number); entry++) {
        if (!this.isFolder(entry)) visit(entry, this.runParents[run] as number);
      }
    }
  }

  /** By folder, as they are spelled on disk. */
  folderPaths(): string[] {
    const paths: string[] = [];
    for (const [folder, entry] of this.folderEntries.entries()) {
      paths.push(
        folder === 0 ? '' : below(paths[this.folderParents[folder] as number] as string, this.spellingOf(entry)),
      );
    }
    return paths;
  }

  /** By folder, how many files are in it at any depth. */
  filesBelow(): Int32Array {
    const counts = new Int32Array(this.folderEntries.length);
    const count = (folder: number, more: number): void => {
      counts[folder] = (counts[folder] as number) + more;
    };
    this.forEachFile((_, folder) => count(folder, 1));
    for (let folder = counts.length - 1; folder > 0; folder--)
      count(this.folderParents[folder] as number, counts[folder] as number);
    return counts;
  }

  hasHan(entry: number): boolean {
    // The sign is the bit that marks all but ASCII.
    return (this.masks[entry] as number) < 0 && HAN.test(this.nameOf(entry));
  }

  isFolder(entry: number): boolean {
    return (this.heads[entry] as number) >= IS_FOLDER;
  }

  depthOf(folder: number): number {
    return folder === NO_FOLDER ? 0 : (this.depths[folder] as number);
  }

  /** The entries from the member down to this one, which is in `parent`. */
  lineage(entry: number, parent: number): number[] {
    if (parent === NO_FOLDER) return [entry];
    return [...this.lineage(this.folderEntries[parent] as number, this.folderParents[parent] as number), entry];
  }

  nameOf(entry: number): string {
    return Reflect.apply(
      String.fromCharCode,
      undefined,
      this.units.subarray(this.starts[entry], this.starts[entry + 1]),
    );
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

  /** For the next entry, with a name of this length. Returns where the name goes. */
  private makeRoom(length: number): number {
    const start = this.starts[this.count] as number;
    if (start + length > this.units.length) this.resizeUnits((start + length) * 2);
    if (this.count + 1 >= this.starts.length) this.resizeEntries(this.count * 2);
    if (this.runCount >= this.runEnds.length) this.resizeRuns(this.runCount * 2);
    this.starts[this.count + 1] = start + length;
    return start;
  }

  private append(parent: number, mask: number, initials: number, head: number): void {
    const entry = this.count++;
    this.masks[entry] = mask;
    this.initials[entry] = initials;
    this.heads[entry] = head;
    if (entry === 0 || this.runParents[this.runCount - 1] !== parent) this.runParents[this.runCount++] = parent;
    const run = this.runCount - 1;
    this.runEnds[run] = entry + 1;
    this.runMasks[run] = (this.runMasks[run] as number) | mask;
    this.runInitials[run] = (this.runInitials[run] as number) | initials;
  }

  private widen(): void {
    if (this.units instanceof Uint8Array) this.units = new Uint16Array(this.units);
  }

  private resizeUnits(length: number): void {
    const buffer = this.units.buffer.transfer(length * this.units.BYTES_PER_ELEMENT);
    this.units = this.units instanceof Uint8Array ? new Uint8Array(buffer) : new Uint16Array(buffer);
  }

  private resizeEntries(length: number): void {
    for (const column of ['starts', 'masks', 'initials'] as const) this[column] = resized(this[column], length);
    this.heads = new Uint8Array(this.heads.buffer.transfer(length));
  }

  private resizeRuns(length: number): void {
    for (const column of ['runParents', 'runEnds', 'runMasks', 'runInitials'] as const)
      this[column] = resized(this[column], length);
  }
}
