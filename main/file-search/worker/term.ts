import { bitOf, DOT, FOLDED, SLASH, startsWord } from './characters.ts';
import {
  ENDS_AT_DOT,
  ENDS_AT_WORD,
  ENDS_IN_WORD,
  JUMP_INTO_WORD,
  JUMP_TO_WORD,
  NO_MATCH,
  PARTLY_IN_FOLDER,
  WHOLLY_IN_FOLDER,
} from './costs.ts';
import type { PathTable } from './path-table.ts';

/** No more than what a name costs if its match begins with one of `openers`, a mask. With none, it need not match. */
export function floorInName(table: PathTable, entry: number, openers: number): number {
  if (openers === 0) return 0;
  const size = (table.starts[entry + 1] as number) - (table.starts[entry] as number);
  // Arithmetic, because branches on these cannot be predicted, and a wrong guess costs more than all the rest.
  const missesHead = +(((1 << (table.heads[entry] as number)) & openers) === 0);
  const missesWords = +(((table.initials[entry] as number) & openers) === 0);
  return size + missesHead * JUMP_TO_WORD + missesWords * (JUMP_INTO_WORD - JUMP_TO_WORD);
}

/** Of a match whose last character is just before `next`, in a name that goes on to `end`. */
export function costOfEnding({ units }: PathTable, next: number, end: number): number {
  if (next >= end) return 0;
  if (units[next] === DOT) return ENDS_AT_DOT;
  return startsWord(units[next - 1] as number, units[next] as number) ? ENDS_AT_WORD : ENDS_IN_WORD;
}

/** One word of a query, and the cheap tests that spare most entries from being aligned with it. */
export class Term {
  readonly length: number;
  readonly units: Uint16Array;
  /** How many characters there are up to and with the last slash. */
  readonly folderPart: number;
  /** By number matched: a mask of the characters that are still to match. */
  readonly remaining: Int32Array;
  /** By number matched: a mask of the next character. */
  readonly next: Int32Array;
  /** By reach: a mask of the characters with which the match in a name could begin, if there has to be one. */
  readonly openers: Int32Array;
  /** By folder, counted from 1: the most characters that the path down to it can match. */
  private reaches = new Uint16Array(0);

  /** `text` is folded. */
  constructor(text: string) {
    this.length = text.length;
    this.units = Uint16Array.from(text.split(''), (unit) => unit.charCodeAt(0));
    this.folderPart = text.lastIndexOf('/') + 1;
    this.next = Int32Array.from([...Array.from(this.units, bitOf), 0]);
    const union = (from: number, to?: number): number => this.next.subarray(from, to).reduce((a, b) => a | b, 0);
    this.remaining = this.next.map((_, matched) => union(matched));
    this.openers = this.next.map((bit, reach) => bit && union(this.folderPart, reach + 1));
  }

  /** Must come before any question about the table's entries. */
  turnTo(table: PathTable): void {
    const { folderEntries, folderParents } = table;
    if (this.reaches.length <= folderEntries.length) this.reaches = new Uint16Array(folderEntries.length + 1);
    const { reaches, units, length } = this;
    for (let folder = 0; folder < folderEntries.length; folder++) {
      const entry = folderEntries[folder] as number;
      const reach = this.advance(table, entry, reaches[(folderParents[folder] as number) + 1] as number);
      reaches[folder + 1] = reach < length && units[reach] === SLASH ? reach + 1 : reach;
    }
  }

  /** The price of coming to the name with this many characters matched. */
  costInFolders(matched: number): number {
    if (matched <= this.folderPart) return 0;
    return matched === this.length ? WHOLLY_IN_FOLDER : PARTLY_IN_FOLDER;
  }

  /** The most characters that the path down to `folder` can match for less than `budget`. */
  reachIn(folder: number, budget: number): number {
    const reach = this.reaches[folder + 1] as number;
    if (this.costInFolders(reach) < budget) return reach;
    return Math.min(reach, budget > PARTLY_IN_FOLDER ? this.length - 1 : this.folderPart);
  }

  /** No more than the entry's cost, if that is less than `budget`. */
  floor(table: PathTable, entry: number, parent: number, budget: number): number {
    const reach = this.reachIn(parent, budget);
    const absent = ~(table.masks[entry] as number);
    let least = NO_MATCH;
    for (
      let matched = reach;
      matched >= this.folderPart && !((this.remaining[matched] as number) & absent);
      matched--
    ) {
      const rough = this.costInFolders(matched) + floorInName(table, entry, this.next[matched] as number);
      if (rough < budget) least = Math.min(least, rough + this.floorAfterHead(table, entry, matched));
    }
    return least < budget && this.advance(table, entry, reach) === this.length ? least : NO_MATCH;
  }

  /** What `floorInName` leaves out for a name that begins well: the match either runs on to its end, or jumps. */
  private floorAfterHead(table: PathTable, entry: number, from: number): number {
    const { units, starts } = table;
    const end = starts[entry + 1] as number;
    let at = starts[entry] as number;
    let matched = from;
    for (; at < end && matched < this.length && FOLDED[units[at] as number] === this.units[matched]; at++) matched++;
    if (matched === from) return 0;
    return matched < this.length ? JUMP_TO_WORD : Math.min(JUMP_TO_WORD, costOfEnding(table, at, end));
  }

  /** How many characters are matched after the entry's name, taking each as early as it comes. */
  private advance({ units, starts, masks }: PathTable, entry: number, from: number): number {
    if (((masks[entry] as number) & (this.next[from] as number)) === 0) return from;
    const { units: wanted, length } = this;
    const end = starts[entry + 1] as number;
    let matched = from;
    for (let at = starts[entry] as number; at < end && matched < length; at++) {
      if (FOLDED[units[at] as number] === wanted[matched]) matched++;
    }
    return matched;
  }
}
