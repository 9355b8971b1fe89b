import { diffArrays } from 'diff';
import type { Range } from '../../app/search.ts';
import type { DiffLine, Hunk } from './hunks.ts';

/** Chinese has no spaces, so each of its characters is a word. */
const WORD = /\w+|\s+|./gsu;
/** Bounds the time that one line takes. */
const MAX_EDITS = 40;
/** A line that keeps less of itself than this was rewritten, and marking nearly all of it would say nothing. */
const MIN_UNCHANGED = 0.5;

function compare(before: DiffLine, after: DiffLine): [DiffLine, Range[]][] {
  const parts =
    diffArrays(before.text.match(WORD) ?? [], after.text.match(WORD) ?? [], { maxEditLength: MAX_EDITS }) ?? [];
  const unchanged = parts.flatMap(({ added, removed, value }) => (added || removed ? [] : value)).join('');
  if (unchanged.trim().length < MIN_UNCHANGED * Math.min(before.text.trim().length, after.text.trim().length))
    return [];
  function rangesOf(side: 'added' | 'removed'): Range[] {
    let end = 0;
    return parts
      .filter((part) => part[side] || !(part.added || part.removed))
      .flatMap((part): Range[] => {
        const start = end;
        end += part.value.join('').length;
        return part[side] ? [[start, end]] : [];
      });
  }
  return [
    [before, rangesOf('removed')],
    [after, rangesOf('added')],
  ];
}

/** What changed within each line that took the place of another: the nth added of a run, for the nth removed. */
export function changedWords(hunk: Hunk): ReadonlyMap<DiffLine, readonly Range[]> {
  let removed: DiffLine[] = [];
  return new Map(
    hunk.flatMap((line) => {
      if (line.kind === 'same') removed = [];
      if (line.kind === 'removed') removed.push(line);
      const before = line.kind === 'added' ? removed.shift() : undefined;
      return before ? compare(before, line) : [];
    }),
  );
}
