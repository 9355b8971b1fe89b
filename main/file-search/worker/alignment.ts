import { FOLDED, SLASH, startsWord } from './characters.ts';
import { FOLDER_PASSED, JUMP_INTO_WORD, JUMP_TO_FOLDER, JUMP_TO_WORD, NO_MATCH } from './costs.ts';
import { NO_FOLDER, type PathTable } from './path-table.ts';
import { costOfEnding, lowerBoundInName, type Term } from './term.ts';

const LOW_BYTE = 0xff;

/** The positions of a match, as a linked list from the last to the first. */
interface Trail {
  readonly position: number;
  readonly before: Trail | undefined;
}

/**
 * Finds the cheapest way to match a term as a subsequence of a path, by dynamic programming. A state holds, for each
 * count of the term's characters, the lowest cost of having matched that many. The state after a folder is computed
 * once, and shared by the entries in that folder.
 */
export class Alignment {
  /**
   * Finds a character's positions in the term. `lastPosition` maps a low byte to its last position, counted from 1, and
   * `previousPosition` links each position to the previous one with the same low byte.
   */
  private readonly lastPosition = new Uint16Array(LOW_BYTE + 1);
  private readonly previousPosition: Uint16Array;
  /**
   * These three are indexed by the number of the term's characters matched so far. `best` is the lowest cost. `run` and
   * `runEnd` are the cost and position of the most recent match, which the next character can extend at no cost.
   */
  private readonly best: Int32Array;
  private readonly run: Int32Array;
  private readonly runEnd: Int32Array;
  /** The matched positions behind `best` and `run`. They are recorded only during `positions`, for highlighting. */
  private trails: { best: (Trail | undefined)[]; run: (Trail | undefined)[] } | undefined;
  /** A cache by depth: the last folder computed at that depth, and the state after it. */
  private readonly rows: { folder: number; readonly state: Int32Array }[] = [];

  constructor(
    private readonly term: Term,
    private readonly table: PathTable,
  ) {
    const width = term.length + 1;
    this.previousPosition = new Uint16Array(width);
    this.best = new Int32Array(width);
    this.run = new Int32Array(width);
    this.runEnd = new Int32Array(width);
    for (const [index, unit] of term.units.entries()) {
      this.previousPosition[index + 1] = this.lastPosition[unit & LOW_BYTE] as number;
      this.lastPosition[unit & LOW_BYTE] = index + 1;
    }
    this.rows.push({ folder: NO_FOLDER, state: new Int32Array(width).fill(NO_MATCH, 1) });
  }

  /** Returns the entry's cost if it is below `budget`, and otherwise any value of at least `budget`. */
  cost(entry: number, parent: number, budget: number): number {
    const { term, table } = this;
    const state = this.stateAfter(parent);
    const absent = ~(table.masks[entry] as number);
    for (let matched = term.length; matched >= 0 && !((term.remaining[matched] as number) & absent); matched--) {
      const before = (state[matched] as number) + term.costInFolders(matched);
      if (before < budget && before + lowerBoundInName(table, entry, term.next[matched] as number) < budget) {
        this.matchName(state, entry, true, 0);
        return this.best[term.length] as number;
      }
    }
    return NO_MATCH;
  }

  /** Returns the positions of the cheapest match in the entry's labelled name. */
  positions(entry: number, parent: number): number[] {
    this.trails = { best: [], run: [] };
    this.best.set(this.stateAfter(NO_FOLDER));
    let offset = 0;
    for (const part of this.table.entriesFromRoot(entry, parent))
      offset += this.matchName(this.best, part, part === entry, offset) + 1;
    const positions = [];
    for (let trail = this.trails.best[this.term.length]; trail; trail = trail.before) positions.push(trail.position);
    this.trails = undefined;
    return positions;
  }

  private stateAfter(folder: number): Int32Array {
    const { table, rows, best } = this;
    const depth = table.depthOf(folder);
    let row = rows[depth];
    if (row?.folder === folder) return row.state;
    const entry = table.folderEntries[folder] as number;
    this.matchName(this.stateAfter(table.folderParents[folder] as number), entry, false, 0);
    row ??= { folder, state: new Int32Array(best.length) };
    rows[depth] = row;
    row.folder = folder;
    for (let matched = 0; matched < best.length; matched++) row.state[matched] = best[matched] as number;
    return row.state;
  }

  /**
   * Advances `state` over one name, and over the following slash unless `isLast`. Writes the new state to `best`, and
   * returns the name's length.
   */
  private matchName(state: Int32Array, entry: number, isLast: boolean, offset: number): number {
    const { best, run, runEnd, term, lastPosition, previousPosition, trails } = this;
    const { units, starts } = this.table;
    const start = starts[entry] as number;
    const end = starts[entry + 1] as number;
    for (let matched = 0; matched <= term.length; matched++) {
      const cost = (state[matched] as number) + (isLast ? term.costInFolders(matched) : 0);
      run[matched] = isLast || matched === 0 || term.units[matched - 1] === SLASH ? cost : cost + JUMP_TO_FOLDER;
      runEnd[matched] = start - 1;
      best[matched] = matched === 0 ? cost : cost + FOLDER_PASSED;
    }
    if (trails) trails.run = [...trails.best];

    for (let at = start; at < (isLast ? end : end + 1); at++) {
      const unit = at === end ? SLASH : (units[at] as number);
      const folded = FOLDED[unit] as number;
      for (
        let place = lastPosition[folded & LOW_BYTE] as number;
        place > 0;
        place = previousPosition[place] as number
      ) {
        if ((best[place - 1] as number) >= NO_MATCH || term.units[place - 1] !== folded) continue;
        const isWordStart = at === start || startsWord(units[at - 1] as number, unit);
        const jumpCost = (best[place - 1] as number) + (isWordStart ? JUMP_TO_WORD : JUMP_INTO_WORD);
        const isConsecutive = runEnd[place - 1] === at - 1 && (run[place - 1] as number) <= jumpCost;
        let cost = isConsecutive ? (run[place - 1] as number) : jumpCost;
        run[place] = cost;
        runEnd[place] = at;
        if (place === term.length) cost += costOfEnding(this.table, at + 1, end) + (isLast ? end - start : 0);
        if (trails) {
          trails.run[place] = {
            position: offset + at - start,
            before: (isConsecutive ? trails.run : trails.best)[place - 1],
          };
          if (cost < (best[place] as number)) trails.best[place] = trails.run[place];
        }
        if (cost < (best[place] as number)) best[place] = cost;
      }
    }
    return end - start;
  }
}
