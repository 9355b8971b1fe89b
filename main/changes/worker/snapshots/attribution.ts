// Whose change it is: one turn's, another's, or that of somebody at work in the same folders.
import { isNetworkPath, isWithin } from '../../../../app/paths.ts';
import type { Doings } from '../../doings.ts';
import { type Change, isUnchanged, tickAt } from '../../entry.ts';

/** A shared folder of a virtual machine is stamped by another clock. */
const CLOCK_SLACK_MS = 500;

const wrote = ({ written }: Doings, { path, after }: Change): boolean =>
  after?.kind === 'folder'
    ? Object.keys(written).some((file) => isWithin(file, path))
    : path in written && written[path] === after?.content;

/** A file tool says what it wrote. A command may have made any change, except to a file saved while no tool ran. */
export function mayHaveMade(doings: Doings, change: Change): boolean {
  const { startedAt, ranCommand, spans } = doings;
  const { path, after } = change;
  if (wrote(doings, change)) return true;
  if (!ranCommand) return false;
  // A deletion leaves no time, a folder's is that of its latest name, and a server has a clock of its own.
  if (!after || after.kind === 'folder' || isNetworkPath(path)) return true;
  const isInSpan = (time: number): boolean => {
    const slack = Math.max(CLOCK_SLACK_MS, tickAt(time));
    return spans.some(([from, to]) => time >= from - slack && time <= to + slack);
  };
  // A file keeps its old time of change when its folder is moved.
  return after.changedAt < startedAt || isInSpan(after.changedAt) || isInSpan(after.modifiedAt);
}

/** The turn that wrote these very bytes; else those that ran commands; else any of them could have. */
export function suspectsOf(change: Change, running: readonly string[], doings: readonly Doings[]): readonly string[] {
  const { path } = change;
  const writers = doings.filter((some) => wrote(some, change));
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
