import { join } from 'node:path';
import { deepestAt, segmentsOf } from '../../../app/paths.ts';
import { type FileHit, labelledName, type Range } from '../../../app/search.ts';
import { Alignment } from './alignment.ts';
import { fold } from './characters.ts';
import { DEPTH, IS_FOLDER, JUMP_INTO_WORD, NO_MATCH } from './costs.ts';
import type { PathTable } from './path-table.ts';
import type { Pinyin } from './pinyin.ts';
import { floorInName, Term } from './term.ts';

const MAX_HITS = 50;
/** The work grows with both, so a pasted paragraph has to be bounded. */
const MAX_TERMS = 8;
const MAX_MATCHED_LENGTH = 260;
/** A mask that hardly any name fills. */
const EVERYTHING = -1;

export interface Searched {
  readonly path: string;
  readonly table: PathTable;
  readonly pinyin?: Pinyin | undefined;
}

interface Candidate {
  readonly member: Searched;
  /** Set if it matched by its sound. `entry` and `parent` are then in that table. */
  readonly pinyin: Pinyin | undefined;
  readonly alignments: readonly Alignment[];
  readonly entry: number;
  readonly parent: number;
  readonly isDirectory: boolean;
  readonly cost: number;
}

/** Folded, and without what comes along with a pasted path: quotes, the member's own path, `./`, a line number. */
function tidy(query: string, members: readonly Searched[]): string {
  const bare = query
    .trim()
    .replace(/^["'`]|["'`]$/g, '')
    .replace(/(:\d+){1,2}$/, '');
  const member = deepestAt(members, bare);
  const below = member && [member.table.label, ...segmentsOf(bare).slice(segmentsOf(member.path).length)].join('/');
  // A Chinese input method types 、 for a slash, but names hold it too. Left out, it matches either.
  return fold(below ?? bare)
    .replace(/[、／]/g, '')
    .replaceAll('\\', '/')
    .replace(/^(\.{1,2}\/)+/, '')
    .slice(-MAX_MATCHED_LENGTH);
}

/** An entry of the table that a candidate matched in, in the member's own. */
const own = ({ pinyin }: Candidate, entry: number): number => pinyin?.origins[entry] ?? entry;

/** Equals are in their members' order, then in their names'. */
function precedes(a: Candidate, b: Candidate): boolean {
  if (a.cost !== b.cost) return a.cost < b.cost;
  return a.member === b.member && a.member.table.compareNames(own(a, a.entry), own(b, b.entry)) < 0;
}

function insert(kept: Candidate[], candidate: Candidate, limit: number): void {
  if (candidate.pinyin) {
    const entry = own(candidate, candidate.entry);
    const twin = kept.find((other) => other.member === candidate.member && own(other, other.entry) === entry);
    if (twin && twin.cost <= candidate.cost) return;
    if (twin) kept.splice(kept.indexOf(twin), 1);
  }
  kept.splice(kept.findLastIndex((other) => !precedes(candidate, other)) + 1, 0, candidate);
  if (kept.length > limit) kept.pop();
}

/** What an entry must cost less than, to have a chance of being kept. */
const barOf = (kept: readonly Candidate[], limit: number): number => (kept[limit - 1]?.cost ?? NO_MATCH - 1) + 1;

/**
 * Adds the member's entries to `kept`, the cheapest so far. Once that is full, most fail on their masks alone.
 * The loops count, because an iterator would cost more than the work that it does.
 */
function keepCheapest(
  kept: Candidate[],
  member: Searched,
  terms: readonly Term[],
  limit: number,
  pinyin?: Pinyin,
): void {
  const { table } = pinyin ?? member;
  const { masks, runCount, runParents, runEnds, runMasks, runInitials } = table;
  const alignments = terms.map((term) => new Alignment(term, table));
  const costOfFolder = terms.some(({ folderPart, length }) => folderPart < length) ? IS_FOLDER : 0;
  for (const term of terms) term.turnTo(table);
  let bar = barOf(kept, limit);

  for (let run = 0, end = 0; run < runCount; run++) {
    const first = end;
    end = runEnds[run] as number;
    const parent = runParents[run] as number;
    const costOfDepth = table.depthOf(parent) * DEPTH;
    // The characters that a name here must have, and those that its match could begin with.
    let needed = 0;
    let openers = 0;
    for (let n = 0; n < terms.length; n++) {
      const term = terms[n] as Term;
      const reach = term.reachIn(parent, bar - costOfDepth);
      needed |= reach < term.folderPart || costOfDepth >= bar ? EVERYTHING : (term.remaining[reach] as number);
      openers ||= term.openers[reach] as number;
    }
    if (needed & ~(runMasks[run] as number)) continue;
    if (openers && !(openers & (runInitials[run] as number)) && costOfDepth + JUMP_INTO_WORD >= bar) continue;

    for (let entry = first; entry < end; entry++) {
      const budget = bar - costOfDepth;
      const lacksCharacter = +((needed & ~(masks[entry] as number)) !== 0);
      if (lacksCharacter * NO_MATCH + floorInName(table, entry, openers) >= budget) continue;
      let floor = 0;
      for (let n = 0; n < terms.length && floor < budget; n++) {
        floor += (terms[n] as Term).floor(table, entry, parent, budget - floor);
      }
      if (floor >= budget) continue;
      let cost = costOfDepth;
      for (let n = 0; n < terms.length && cost < bar; n++)
        cost += (alignments[n] as Alignment).cost(entry, parent, bar - cost);
      const isDirectory = table.isFolder(entry);
      if (isDirectory) cost += costOfFolder;
      if (cost >= bar) continue;
      insert(kept, { member, pinyin, alignments, entry, parent, isDirectory, cost }, limit);
      bar = barOf(kept, limit);
    }
  }
}

function rangesOf(positions: readonly number[]): Range[] {
  const ranges: [number, number][] = [];
  for (const position of positions.toSorted((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last && last[1] >= position) last[1] = position + 1;
    else ranges.push([position, position + 1]);
  }
  return ranges;
}

function hitOf(candidate: Candidate): FileHit {
  const { member, pinyin, alignments, entry, parent, isDirectory } = candidate;
  const { path, table } = member;
  const below = (pinyin ?? member).table
    .lineage(entry, parent)
    .slice(1)
    .map((part) => own(candidate, part));
  const names = { member: table.nameOf(0), relativePath: below.map((part) => table.nameOf(part)).join('/') };
  const places = pinyin?.positionsIn(labelledName(names));
  const positions = alignments.flatMap((alignment) => alignment.positions(entry, parent));
  return {
    path: join(path, ...below.map((part) => table.spellingOf(part))),
    ...names,
    isDirectory,
    ranges: rangesOf(positions.map((position) => places?.[position] ?? position)),
  };
}

function hitsIn(members: readonly Searched[], text: string, limit: number): FileHit[] {
  const words = (text.match(/\S+/g) ?? []).slice(0, MAX_TERMS);
  const terms = words.map((word) => new Term(word));
  const kept: Candidate[] = [];
  for (const member of members) {
    keepCheapest(kept, member, terms, limit);
    const { pinyin } = member;
    if (!pinyin || !/[a-z]/.test(text)) continue;
    // Going into a folder puts its own name in the query.
    const spelled = words.map((word) => new Term(word.replace(/.*\//, (folders) => fold(pinyin.spell(folders)))));
    keepCheapest(kept, member, spelled, limit, pinyin);
  }
  return kept.map(hitOf);
}

export function rank(members: readonly Searched[], query: string, limit = MAX_HITS): FileHit[] {
  const text = tidy(query, members);
  const named = members.filter(({ table }) => text.startsWith(`${fold(table.label)}/`));
  if (named.length === 0) return hitsIn(members, text, limit);
  const hits = hitsIn(named, text, limit);
  if (hits.length > 0) return hits;
  // `docs/setup` may mean a folder called docs, although a member is called that too.
  const folder = `/${text.slice(0, text.indexOf('/'))}/`;
  return hitsIn(members, text, limit).filter((hit) => fold(labelledName(hit)).includes(folder));
}
