import { join } from 'node:path';
import { deepestAt, segmentsOf } from '../../../app/paths.ts';
import { type FileHit, labelledName, type Range } from '../../../app/search.ts';
import { Alignment } from './alignment.ts';
import { fold } from './characters.ts';
import { DEPTH, IS_FOLDER, JUMP_INTO_WORD, NO_MATCH } from './costs.ts';
import type { PathTable } from './path-table.ts';
import type { Pinyin } from './pinyin.ts';
import { lowerBoundInName, Term } from './term.ts';

const MAX_HITS = 50;
/** The work grows with the number of terms and their length, so a pasted paragraph is truncated. */
const MAX_TERMS = 8;
const MAX_MATCHED_LENGTH = 260;
/** A mask of all characters. Requiring it rules out nearly every name. */
const EVERYTHING = -1;

export interface SearchedMember {
  readonly path: string;
  readonly table: PathTable;
  readonly pinyin?: Pinyin | undefined;
}

interface Candidate {
  readonly member: SearchedMember;
  /** Set if the entry matched by pinyin. `entry` and `parent` then refer to the pinyin table. */
  readonly pinyin: Pinyin | undefined;
  readonly alignments: readonly Alignment[];
  readonly entry: number;
  readonly parent: number;
  readonly isDirectory: boolean;
  readonly cost: number;
}

/** Folds a query, and removes what comes with a pasted path: quotes, the member's own path, `./` and a line number. */
function normalizeQuery(query: string, members: readonly SearchedMember[]): string {
  const bare = query
    .trim()
    .replace(/^["'`]|["'`]$/g, '')
    .replace(/(:\d+){1,2}$/, '');
  const member = deepestAt(members, bare);
  const below = member && [member.table.label, ...segmentsOf(bare).slice(segmentsOf(member.path).length)].join('/');
  // A Chinese input method types 、 for a slash, but names can contain it too. Removing it lets the query match both.
  return fold(below ?? bare)
    .replace(/[、／]/g, '')
    .replaceAll('\\', '/')
    .replace(/^(\.{1,2}\/)+/, '')
    .slice(-MAX_MATCHED_LENGTH);
}

/** Converts an entry of the table in which the candidate matched to an entry of the member's own table. */
const originalEntry = ({ pinyin }: Candidate, entry: number): number => pinyin?.origins[entry] ?? entry;

/** Whether `a` ranks above `b`. Ties go by the order of members, and then by name. */
function precedes(a: Candidate, b: Candidate): boolean {
  if (a.cost !== b.cost) return a.cost < b.cost;
  return a.member === b.member && a.member.table.compareNames(originalEntry(a, a.entry), originalEntry(b, b.entry)) < 0;
}

function insert(best: Candidate[], candidate: Candidate, limit: number): void {
  if (candidate.pinyin) {
    const entry = originalEntry(candidate, candidate.entry);
    const duplicate = best.find(
      (other) => other.member === candidate.member && originalEntry(other, other.entry) === entry,
    );
    if (duplicate && duplicate.cost <= candidate.cost) return;
    if (duplicate) best.splice(best.indexOf(duplicate), 1);
  }
  best.splice(best.findLastIndex((other) => !precedes(candidate, other)) + 1, 0, candidate);
  if (best.length > limit) best.pop();
}

/** Returns the cost that an entry must stay below to enter the `best` list. */
const cutoffOf = (best: readonly Candidate[], limit: number): number => (best[limit - 1]?.cost ?? NO_MATCH - 1) + 1;

/**
 * Adds a member's matches to `best`, the cheapest candidates so far. Once that list is full, most entries are rejected
 * by their masks alone. The loops use indexes, because iterators would cost more than the loop bodies.
 */
function collectBestMatches(
  best: Candidate[],
  member: SearchedMember,
  terms: readonly Term[],
  limit: number,
  pinyin?: Pinyin,
): void {
  const { table } = pinyin ?? member;
  const { masks, runCount, runParents, runEnds, runMasks, runInitials } = table;
  const alignments = terms.map((term) => new Alignment(term, table));
  const costOfFolder = terms.some(({ folderPartLength, length }) => folderPartLength < length) ? IS_FOLDER : 0;
  for (const term of terms) term.prepareFor(table);
  let cutoff = cutoffOf(best, limit);

  for (let run = 0, end = 0; run < runCount; run++) {
    const first = end;
    end = runEnds[run] as number;
    const parent = runParents[run] as number;
    const costOfDepth = table.depthOf(parent) * DEPTH;
    // `needed` has the characters that a name in this run must contain. `startChars` has those with which its match could
    // begin.
    let needed = 0;
    let startChars = 0;
    for (let n = 0; n < terms.length; n++) {
      const term = terms[n] as Term;
      const matchable = term.maxMatchedIn(parent, cutoff - costOfDepth);
      needed |=
        matchable < term.folderPartLength || costOfDepth >= cutoff ? EVERYTHING : (term.remaining[matchable] as number);
      startChars ||= term.startChars[matchable] as number;
    }
    if (needed & ~(runMasks[run] as number)) continue;
    if (startChars && !(startChars & (runInitials[run] as number)) && costOfDepth + JUMP_INTO_WORD >= cutoff) continue;

    for (let entry = first; entry < end; entry++) {
      const budget = cutoff - costOfDepth;
      const lacksCharacter = +((needed & ~(masks[entry] as number)) !== 0);
      if (lacksCharacter * NO_MATCH + lowerBoundInName(table, entry, startChars) >= budget) continue;
      let lowerBound = 0;
      for (let n = 0; n < terms.length && lowerBound < budget; n++) {
        lowerBound += (terms[n] as Term).lowerBound(table, entry, parent, budget - lowerBound);
      }
      if (lowerBound >= budget) continue;
      let cost = costOfDepth;
      for (let n = 0; n < terms.length && cost < cutoff; n++)
        cost += (alignments[n] as Alignment).cost(entry, parent, cutoff - cost);
      const isDirectory = table.isFolder(entry);
      if (isDirectory) cost += costOfFolder;
      if (cost >= cutoff) continue;
      insert(best, { member, pinyin, alignments, entry, parent, isDirectory, cost }, limit);
      cutoff = cutoffOf(best, limit);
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
    .entriesFromRoot(entry, parent)
    .slice(1)
    .map((part) => originalEntry(candidate, part));
  const names = { member: table.nameOf(0), relativePath: below.map((part) => table.nameOf(part)).join('/') };
  const originalPositions = pinyin?.originalPositions(labelledName(names));
  const positions = alignments.flatMap((alignment) => alignment.positions(entry, parent));
  return {
    path: join(path, ...below.map((part) => table.spellingOf(part))),
    ...names,
    isDirectory,
    ranges: rangesOf(positions.map((position) => originalPositions?.[position] ?? position)),
  };
}

function findHits(members: readonly SearchedMember[], text: string, limit: number): FileHit[] {
  const words = (text.match(/\S+/g) ?? []).slice(0, MAX_TERMS);
  const terms = words.map((word) => new Term(word));
  const best: Candidate[] = [];
  for (const member of members) {
    collectBestMatches(best, member, terms, limit);
    const { pinyin } = member;
    if (!pinyin || !/[a-z]/.test(text)) continue;
    // When the user goes into a folder in the picker, its Chinese name becomes part of the query, as in `文档/sheji`. The
    // folder part is therefore converted to pinyin too.
    const spelled = words.map((word) => new Term(word.replace(/.*\//, (folders) => fold(pinyin.spell(folders)))));
    collectBestMatches(best, member, spelled, limit, pinyin);
  }
  return best.map(hitOf);
}

/**
 * Returns the best matches for a query, best first. A query that starts with a member's label and a slash searches that
 * member first.
 */
export function rank(members: readonly SearchedMember[], query: string, limit = MAX_HITS): FileHit[] {
  const text = normalizeQuery(query, members);
  const named = members.filter(({ table }) => text.startsWith(`${fold(table.label)}/`));
  if (named.length === 0) return findHits(members, text, limit);
  const hits = findHits(named, text, limit);
  if (hits.length > 0) return hits;
  // `docs/setup` may mean a folder called docs, although a member is called that too.
  const folder = `/${text.slice(0, text.indexOf('/'))}/`;
  return findHits(members, text, limit).filter((hit) => fold(labelledName(hit)).includes(folder));
}
