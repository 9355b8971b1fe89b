// Chooses which files get a copy when the limit is too small for all of them.
import type { Rank } from '../entry.ts';

/** A file that could get a copy. */
export interface Candidate {
  readonly root: string;
  readonly size: number;
  readonly rank?: Rank;
}

/**
 * The size that separates small files from large ones. Sources and settings are nearly all smaller, and most assets are
 * larger.
 */
const SMALL_BYTES = 2 ** 20;
const RANKS: readonly (Rank | undefined)[] = [undefined, 'committed', 'output', 'extra'];

/**
 * A file's priority, lowest number first: Git's own files, then small files, then large files, each ordered by rank.
 */
export function priorityOf({ size, rank }: Candidate): number {
  return rank === 'git' ? 0 : 1 + RANKS.indexOf(rank) + (size > SMALL_BYTES ? RANKS.length : 0);
}

const bytesOf = (candidates: readonly Candidate[]): number => candidates.reduce((sum, { size }) => sum + size, 0);

/**
 * The candidates that fit in `limit` bytes, by priority. Within one priority, each root gets an equal share, and an
 * unused share goes to the other roots. Within a share, the smallest files come first.
 */
export function chooseCopies<T extends Candidate>(candidates: readonly T[], limit: number): Set<T> {
  const chosen = new Set<T>();
  let room = limit;
  function take(sorted: readonly T[], share: number): void {
    const floor = room - share;
    for (const candidate of sorted) {
      if (chosen.has(candidate)) continue;
      if (room - candidate.size < floor) return;
      chosen.add(candidate);
      room -= candidate.size;
    }
  }
  for (const [, samePriority] of [...Map.groupBy(candidates, priorityOf)].sort(([a], [b]) => a - b)) {
    samePriority.sort((a, b) => a.size - b.size);
    const byRoot = [...Map.groupBy(samePriority, ({ root }) => root).values()]
      .map((own) => ({ own, bytes: bytesOf(own) }))
      .sort((a, b) => a.bytes - b.bytes);
    for (const [index, { own }] of byRoot.entries()) take(own, Math.floor(room / (byRoot.length - index)));
    take(samePriority, room);
  }
  return chosen;
}
