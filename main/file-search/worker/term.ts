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

/**
 * A lower bound on the cost of a name whose match begins with a character in the mask `startChars`. An empty mask means
 * that nothing is left to match.
 */
export function lowerBoundInName(table: PathTable, entry: number, startChars: number): number {
  if (startChars === 0) return 0;
  const size = (table.starts[entry + 1] as number) - (table.starts[entry] as number);
  // This uses arithmetic instead of branches, which are unpredictable here and would cost more than the rest of the
  // function.
  const missesHead = +(((1 << (table.heads[entry] as number)) & startChars) === 0);
  const missesWords = +(((table.initials[entry] as number) & startChars) === 0);
  return size + missesHead * JUMP_TO_WORD + missesWords * (JUMP_INTO_WORD - JUMP_TO_WORD);
}

/** The cost of ending a match just before position `next`, in a name that ends at `end`. */
export function costOfEnding({ units }: PathTable, next: number, end: number): number {
  if (next >= end) return 0;
  if (units[next] === DOT) return ENDS_AT_DOT;
  return startsWord(units[next - 1] as number, units[next] as number) ? ENDS_AT_WORD : ENDS_IN_WORD;
}

/** One word of a query, with cheap lower bounds on its cost. The bounds reject most entries before a full alignment. */
export class Term {
  readonly length: number;
  readonly units: Uint16Array;
  /** The length of the term up to and including its last slash. */
  readonly folderPartLength: number;
  /** By count of matched characters: a mask of the characters that are still unmatched. */
  readonly remaining: Int32Array;
  /** By count of matched characters: a mask of the next character. */
  readonly next: Int32Array;
  /**
   * Indexed by how many of the term's characters a folder's path can match: a mask of the characters with which the
   * rest of the match could begin in an entry's name. It is 0 if the folder's path can match the whole term.
   */
  readonly startChars: Int32Array;
  /** By folder number plus one: the most characters of the term that the folder's path can match. */
  private maxMatched = new Uint16Array(0);

  /** `text` must already be folded. */
  constructor(text: string) {
    this.length = text.length;
    this.units = Uint16Array.from(text.split(''), (unit) => unit.charCodeAt(0));
    this.folderPartLength = text.lastIndexOf('/') + 1;
    this.next = Int32Array.from([...Array.from(this.units, bitOf), 0]);
    const union = (from: number, to?: number): number => this.next.subarray(from, to).reduce((a, b) => a | b, 0);
    this.remaining = this.next.map((_, matched) => union(matched));
    this.startChars = this.next.map((bit, matchable) => bit && union(this.folderPartLength, matchable + 1));
  }

  /** Computes `maxMatched` for a table's folders. Call it before asking about that table's entries. */
  prepareFor(table: PathTable): void {
    const { folderEntries, folderParents } = table;
    if (this.maxMatched.length <= folderEntries.length) this.maxMatched = new Uint16Array(folderEntries.length + 1);
    const { maxMatched, units, length } = this;
    for (let folder = 0; folder < folderEntries.length; folder++) {
      const entry = folderEntries[folder] as number;
      const matchable = this.advance(table, entry, maxMatched[(folderParents[folder] as number) + 1] as number);
      maxMatched[folder + 1] = matchable < length && units[matchable] === SLASH ? matchable + 1 : matchable;
    }
  }

  /** The cost of having matched this many characters in folders, before the entry's own name. */
  costInFolders(matched: number): number {
    if (matched <= this.folderPartLength) return 0;
    return matched === this.length ? WHOLLY_IN_FOLDER : PARTLY_IN_FOLDER;
  }

  /** The most characters that the path down to `folder` can match for less than `budget`. */
  maxMatchedIn(folder: number, budget: number): number {
    const matchable = this.maxMatched[folder + 1] as number;
    if (this.costInFolders(matchable) < budget) return matchable;
    return Math.min(matchable, budget > PARTLY_IN_FOLDER ? this.length - 1 : this.folderPartLength);
  }

  /** A lower bound on the entry's cost. It may return NO_MATCH for an entry whose cost is at least `budget`. */
  lowerBound(table: PathTable, entry: number, parent: number, budget: number): number {
    const matchable = this.maxMatchedIn(parent, budget);
    const absent = ~(table.masks[entry] as number);
    let least = NO_MATCH;
    for (
      let matched = matchable;
      matched >= this.folderPartLength && !((this.remaining[matched] as number) & absent);
      matched--
    ) {
      const rough = this.costInFolders(matched) + lowerBoundInName(table, entry, this.next[matched] as number);
      if (rough < budget) least = Math.min(least, rough + this.lowerBoundAfterHead(table, entry, matched));
    }
    return least < budget && this.advance(table, entry, matchable) === this.length ? least : NO_MATCH;
  }

  /**
   * The extra cost, beyond `lowerBoundInName`, for a name whose first character matches: the match either continues to
   * its end, or jumps.
   */
  private lowerBoundAfterHead(table: PathTable, entry: number, from: number): number {
    const { units, starts } = table;
    const end = starts[entry + 1] as number;
    let at = starts[entry] as number;
    let matched = from;
    for (; at < end && matched < this.length && FOLDED[units[at] as number] === this.units[matched]; at++) matched++;
    if (matched === from) return 0;
    return matched < this.length ? JUMP_TO_WORD : Math.min(JUMP_TO_WORD, costOfEnding(table, at, end));
  }

  /** Matches greedily through the entry's name, starting with `from` characters matched, and returns the new count. */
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
