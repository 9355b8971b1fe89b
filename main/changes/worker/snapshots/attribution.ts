// Whose change it is, when turns run side by side.
import { isWithin } from '../../../../app/paths.ts';
import type { Doings } from '../../doings.ts';
import { type Change, isUnchanged } from '../../entry.ts';

/** The turn that wrote these very bytes; else those that ran commands; else any of them could have. */
export function suspectsOf(
  { path, after }: Change,
  running: readonly string[],
  doings: readonly Doings[],
): readonly string[] {
  const wrote = ({ written }: Doings): boolean =>
    after?.kind === 'folder'
      ? Object.keys(written).some((file) => isWithin(file, path))
      : path in written && written[path] === after?.content;
  const writers = doings.filter(wrote);
  const suspects =
    writers.length > 0 ? writers : doings.filter(({ ranCommand, written }) => ranCommand || path in written);
  return suspects.length > 0 ? suspects.map(({ turnId }) => turnId) : running;
}

/** Two changes to one path as one. Undefined if the second takes the first back. */
export function combined(first: Change | undefined, second: Change): Change | undefined {
  if (!first) return second;
  if (isUnchanged(first.before, second.after)) return undefined;
  const wasInterleaved = !isUnchanged(first.after, second.before);
  return { ...second, before: first.before, doubt: first.doubt ?? (wasInterleaved ? 'shared' : second.doubt) };
}
