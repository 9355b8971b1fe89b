import { bitOf, DOT, FOLDED, SLASH, startsWord } from './characters.ts';
import { NO_FOLDER, type PathTable } from './path-table.ts';

export const NO_MATCH = 30_000;

// A match costs nothing while it runs on from the start of a name. These are the prices of everything else.
const JUMP_TO_NAME = 20;
const JUMP_TO_WORD = 30;
const JUMP_INTO_WORD = 90;
/** A folder that lies between two parts of the match. */
const FOLDER_PASSED = 6;
/** What follows the term's last slash is meant for the name: part of it, or all of it, matched a folder instead. */
const PARTLY_IN_FOLDER = 45;
const WHOLLY_IN_FOLDER = 120;
const ENDS_AT_DOT = 2;
const ENDS_AT_WORD = 20;
const ENDS_IN_WORD = 30;

/** The positions of a match, last first. */
interface Trail {
  readonly position: number;
  readonly before: Trail | undefined;
}

/**
 * Finds the cheapest way in which one word of a query is a subsequence of a path. The state after a folder is the
 * least cost of having matched each number of the term's characters, so it is worked out once for all that it holds.
 */
export class Term {
  private readonly length: number;
  private readonly units: Uint16Array;
  /** How many characters there are up to and with the last slash. */
  private readonly folderPart: number;
  /** By number matched: the characters that are still to match. */
  private readonly remaining: Int32Array;
  /** Chains the places of each character in the term, counted from 1, last first. */
  private readonly lastPlace = new Uint16Array(FOLDED.length);
  private readonly earlierPlace: Uint16Array;

  /** By number matched: the least cost, and the cost and position of the latest match. */
  private readonly best: Int32Array;
  private readonly run: Int32Array;
  private readonly runEnd: Int32Array;
  private trails: { best: (Trail | undefined)[]; run: (Trail | undefined)[] } | undefined;

  /** A row of costs for the start of a path, then one for each folder. */
  private states = new Int16Array(0);
  /** By row: the most characters that can have matched, or -1 until the row is worked out. */
  private reaches = new Int16Array(0);

  /** `text` is folded. */
  constructor(
    text: string,
    private table: PathTable,
  ) {
    this.length = text.length;
    this.units = Uint16Array.from(text.split(''), (unit) => unit.charCodeAt(0));
    this.folderPart = text.lastIndexOf('/') + 1;
    const width = text.length + 1;
    this.remaining = new Int32Array(width);
    this.earlierPlace = new Uint16Array(width);
    this.best = new Int32Array(width);
    this.run = new Int32Array(width);
    this.runEnd = new Int32Array(width);
    for (const [index, unit] of this.units.entries()) {
      this.earlierPlace[index + 1] = this.lastPlace[unit] as number;
      this.lastPlace[unit] = index + 1;
      for (let matched = 0; matched <= index; matched++) (this.remaining[matched] as number) |= bitOf(unit);
    }
  }

  /** False for `src/`, which asks for whatever is in a folder. */
  get wantsName(): boolean {
    return this.folderPart < this.length;
  }

  /** Must come before `floor` and `cost`. */
  turnTo(table: PathTable): void {
    const rows = table.folderEntries.length + 1;
    this.table = table;
    if (rows > this.reaches.length) {
      this.states = new Int16Array(rows * (this.length + 1));
      this.reaches = new Int16Array(rows);
    }
    this.states.fill(NO_MATCH, 1, this.length + 1);
    this.reaches.fill(-1, 1);
  }

  /** No more than `cost`, and found from masks without reading the name. */
  floor(entry: number): number {
    const { table, length, remaining, states } = this;
    const parent = table.parents[entry] as number;
    const absent = ~(table.masks[entry] as number);
    let least = NO_MATCH;
    for (let matched = this.reachIn(parent); matched >= 0 && !((remaining[matched] as number) & absent); matched--) {
      let cost = states[(parent + 1) * (length + 1) + matched] as number;
      if (cost >= least) continue;
      cost += this.costInFolders(matched);
      if (matched < length) {
        const unit = this.units[matched] as number;
        const start = table.starts[entry] as number;
        cost += (table.starts[entry + 1] as number) - start;
        if (FOLDED[table.units[start] as number] !== unit) {
          cost += (table.initials[entry] as number) & bitOf(unit) ? JUMP_TO_WORD : JUMP_INTO_WORD;
        }
      }
      if (cost < least) least = cost;
    }
    return least;
  }

  cost(entry: number): number {
    this.load(this.table.parents[entry] as number);
    this.read(entry, true, 0);
    return this.best[this.length] as number;
  }

  /** Where the cheapest match lies in the entry's labelled name. */
  positions(table: PathTable, entry: number): number[] {
    this.table = table;
    this.trails = { best: [], run: [] };
    this.best.fill(NO_MATCH)[0] = 0;
    let offset = 0;
    for (const part of table.lineage(entry)) offset += this.read(part, part === entry, offset) + 1;
    const positions = [];
    for (let trail = this.trails.best[this.length]; trail; trail = trail.before) positions.push(trail.position);
    this.trails = undefined;
    return positions;
  }

  private costInFolders(matched: number): number {
    if (matched <= this.folderPart) return 0;
    return matched === this.length ? WHOLLY_IN_FOLDER : PARTLY_IN_FOLDER;
  }

  private load(folder: number): void {
    const { best, states, length } = this;
    const row = (folder + 1) * (length + 1);
    this.reachIn(folder);
    for (let matched = 0; matched <= length; matched++) best[matched] = states[row + matched] as number;
  }

  private reachIn(folder: number): number {
    const known = this.reaches[folder + 1] as number;
    return known >= 0 || folder === NO_FOLDER ? known : this.workOut(folder);
  }

  private workOut(folder: number): number {
    const { table, best, states, length } = this;
    const entry = table.folderEntries[folder] as number;
    this.load(table.parents[entry] as number);
    this.read(entry, false, 0);
    let reach = 0;
    for (let matched = 0; matched <= length; matched++) {
      const cost = Math.min(best[matched] as number, NO_MATCH);
      states[(folder + 1) * (length + 1) + matched] = cost;
      if (cost < NO_MATCH) reach = matched;
    }
    this.reaches[folder + 1] = reach;
    return reach;
  }

  /** Takes `best` through one name, and through the slash after it unless it is the last. Returns the name's length. */
  private read(entry: number, isLast: boolean, offset: number): number {
    const { best, run, runEnd, length, lastPlace, earlierPlace, trails } = this;
    const { units, starts } = this.table;
    const start = starts[entry] as number;
    const end = starts[entry + 1] as number;
    for (let matched = 0; matched <= length; matched++) {
      const cost = (best[matched] as number) + (isLast ? this.costInFolders(matched) : 0);
      run[matched] = matched === 0 || this.units[matched - 1] === SLASH ? cost : cost + JUMP_TO_NAME;
      runEnd[matched] = start - 1;
      best[matched] = matched === 0 ? cost : cost + FOLDER_PASSED;
    }
    if (trails) trails.run = [...trails.best];

    for (let at = start; at < (isLast ? end : end + 1); at++) {
      const unit = at === end ? SLASH : (units[at] as number);
      let place = lastPlace[FOLDED[unit] as number] as number;
      for (; place > 0; place = earlierPlace[place] as number) {
        if ((best[place - 1] as number) >= NO_MATCH) continue;
        const isWordStart = at === start || startsWord(units[at - 1] as number, unit);
        const jumping = (best[place - 1] as number) + (isWordStart ? JUMP_TO_WORD : JUMP_INTO_WORD);
        const runsOn = runEnd[place - 1] === at - 1 && (run[place - 1] as number) <= jumping;
        let cost = runsOn ? (run[place - 1] as number) : jumping;
        run[place] = cost;
        runEnd[place] = at;
        if (place === length) cost += this.costOfEnding(at + 1, end) + (isLast ? end - start : 0);
        if (trails) {
          trails.run[place] = { position: offset + at - start, before: (runsOn ? trails.run : trails.best)[place - 1] };
          if (cost < (best[place] as number)) trails.best[place] = trails.run[place];
        }
        if (cost < (best[place] as number)) best[place] = cost;
      }
    }
    return end - start;
  }

  private costOfEnding(next: number, end: number): number {
    const { units } = this.table;
    if (next >= end) return 0;
    if (units[next] === DOT) return ENDS_AT_DOT;
    return startsWord(units[next - 1] as number, units[next] as number) ? ENDS_AT_WORD : ENDS_IN_WORD;
  }
}
