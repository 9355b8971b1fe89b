import { join } from 'node:path';
import { deepestAt, segmentsOf } from '../../../app/paths.ts';
import { type FileHit, labelledName, type Range } from '../../../app/search.ts';
import { fold } from './characters.ts';
import { NO_FOLDER, type PathTable } from './path-table.ts';
import { NO_MATCH, Term } from './term.ts';

export const MAX_HITS = 50;

/** Each term keeps a row of its own length for every folder, so a pasted paragraph has to be bounded. */
const MAX_TERMS = 8;
const MAX_MATCHED_LENGTH = 260;
const COST_OF_DEPTH = 4;
/** Enough that `parser` means parser.ts before the folder parser, whose name is shorter. */
const COST_OF_FOLDER = 12;

export interface Searched {
  readonly path: string;
  readonly table: PathTable;
}

interface Candidate {
  readonly member: Searched;
  readonly entry: number;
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
  return fold(below ?? bare)
    .replace(/^(\.{1,2}\/)+/, '')
    .slice(-MAX_MATCHED_LENGTH);
}

/** The cheapest entries. Once there are enough, most others are refused by their floor and never read. */
function cheapest(members: readonly Searched[], terms: readonly Term[], limit: number): Candidate[] {
  const kept: Candidate[] = [];
  const wantsName = terms.some((term) => term.wantsName);
  let bar = NO_MATCH;
  for (const member of members) {
    const { count, parents, depths, folderEntries } = member.table;
    for (const term of terms) term.turnTo(member.table);
    let nextFolder = 0;
    for (let entry = 0; entry < count; entry++) {
      const isDirectory = nextFolder < folderEntries.length && folderEntries[nextFolder] === entry;
      if (isDirectory) nextFolder++;
      const parent = parents[entry] as number;
      let cost = parent === NO_FOLDER ? 0 : (depths[parent] as number) * COST_OF_DEPTH;
      let floor = cost;
      for (let index = 0; index < terms.length && floor < bar; index++) floor += (terms[index] as Term).floor(entry);
      if (floor >= bar) continue;
      for (const term of terms) cost += term.cost(entry);
      if (isDirectory && wantsName) cost += COST_OF_FOLDER;
      if (cost >= bar) continue;
      kept.splice(kept.findLastIndex((other) => other.cost <= cost) + 1, 0, { member, entry, isDirectory, cost });
      if (kept.length > limit) kept.pop();
      if (kept.length === limit) bar = (kept.at(-1) as Candidate).cost;
    }
  }
  return kept;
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

function hitOf({ member: { path, table }, entry, isDirectory }: Candidate, terms: readonly Term[]): FileHit {
  const below = table.lineage(entry).slice(1);
  return {
    path: join(path, ...below.map((part) => table.spellingOf(part))),
    member: table.nameOf(0),
    relativePath: below.map((part) => table.nameOf(part)).join('/'),
    isDirectory,
    ranges: rangesOf(terms.flatMap((term) => term.positions(table, entry))),
  };
}

function hitsIn(members: readonly Searched[], text: string, limit: number): FileHit[] {
  const [first] = members;
  if (!first) return [];
  const terms = (text.match(/\S+/g) ?? []).slice(0, MAX_TERMS).map((word) => new Term(word, first.table));
  return cheapest(members, terms, limit).map((candidate) => hitOf(candidate, terms));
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
