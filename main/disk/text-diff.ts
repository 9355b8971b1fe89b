import { structuredPatch } from 'diff';
import type { FileChange } from '../../app/events/blocks.ts';

const MAX_DIFF_LENGTH = 60_000;
const DIFF_TIMEOUT_MS = 300;

/**
 * The unified diff of two texts, with line counts. The diff is empty if it would be longer than `maxLength`. It is also
 * empty if computing it times out, and every line of both texts then counts as removed or added.
 */
export function changeBetween(
  before: string,
  after: string,
  maxLength = MAX_DIFF_LENGTH,
  lineEnds: 'ignored' | 'compared' = 'ignored',
): FileChange {
  const patch = structuredPatch('', '', before, after, '', '', {
    context: 3,
    stripTrailingCr: lineEnds === 'ignored',
    timeout: DIFF_TIMEOUT_MS,
  });
  const lineCount = (text: string): number => text.match(/\n|.$/g)?.length ?? 0;
  if (!patch) return { diff: '', added: lineCount(after), removed: lineCount(before) };
  const lines = patch.hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines.map((line) => line.replace(/\r$/, '')),
  ]);
  const countStartingWith = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
  const diff = lines.join('\n');
  return { diff: diff.length > maxLength ? '' : diff, added: countStartingWith('+'), removed: countStartingWith('-') };
}
