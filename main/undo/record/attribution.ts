// Decides who made a change. A snapshot is taken before and after each tool, so usually only one writer was active
// between two snapshots. File times decide the other cases.
import { ancestorsOf, isWithin, pathKey } from '../../../app/paths.ts';
import { clockTickOf } from '../../disk/file-stamp.ts';
import { type Span, USER } from '../activity.ts';
import { type Change, isOutsideChange, isUnchanged } from '../entry.ts';
import { nameInGit } from '../git/items.ts';
import type { Difference } from './differences.ts';

/** The tolerance for file times, which may come from another clock. A virtual machine's shared folder is an example. */
const CLOCK_SLACK_MS = 100;

/** The time in which the changes that a snapshot found must have happened. */
export interface Period {
  /** The start time of the last snapshot. */
  readonly from: number;
  /** The start time of the last full scan. The watcher may have missed any change since then. */
  readonly fullScanAt: number;
  readonly now: number;
  /**
   * Whether the watcher, without losing any events, has reported nothing for this file since `from`. A write through
   * `mmap` is never reported.
   */
  readonly isUnreported?: (path: string) => boolean;
}

/** Who made a change. */
export interface Verdict {
  /** The owners of the spans that may have made the change. If there are none, the user or another program made it. */
  readonly owners: readonly string[];
  /** Set unless it is certain that a single owner made the change. */
  readonly doubt?: 'outside' | 'shared' | 'background';
}

/**
 * Estimates when a change happened. An edit has the file's own ctime, which is exact. A deletion has only its folder's
 * ctime, which is an upper bound. Returns undefined if the time is impossible, as when it comes from another clock.
 */
function timeOf(
  { change, folderChangedAt }: Difference,
  period: Period,
): { latest: number; isExact: boolean } | undefined {
  const { before, after } = change;
  const isPossible = (time: number): boolean =>
    time >= period.fullScanAt - clockTickOf(time) && time <= period.now + clockTickOf(time);
  // An entry's own ctime is useless in two cases. A folder's ctime shows only when a name was last added or removed.
  // And a file that arrived because its parent folder was moved still has its old ctime.
  const hasOwnTime = after && after.kind !== 'folder' && (before || after.changedAt >= period.from);
  const latest = hasOwnTime ? after.changedAt : before && after ? Number.NaN : folderChangedAt;
  return isPossible(latest) ? { latest, isExact: Boolean(hasOwnTime) } : undefined;
}

/** The span of a file tool or an undo, with the paths that it wrote and their parent folders. */
interface Write {
  readonly span: Span;
  readonly paths: ReadonlySet<string>;
  readonly folders: ReadonlySet<string>;
}

export class Attribution {
  private readonly writes: Write[];
  private readonly commands: readonly Span[];

  constructor(
    spans: readonly Span[],
    private readonly period: Period,
  ) {
    this.commands = spans.filter(({ paths }) => !paths);
    this.writes = spans
      .filter((span) => span.paths && this.isRecent(span))
      .map((span) => ({
        span,
        paths: new Set(span.paths?.map(pathKey)),
        folders: new Set(span.paths?.flatMap(ancestorsOf).map(pathKey)),
      }));
  }

  get hasRecentCommand(): boolean {
    return this.commands.some((span) => this.isRecent(span));
  }

  attribute(difference: Difference): Verdict {
    const { path, before, after } = difference.change;
    const time = timeOf(difference, this.period);
    const slack = Math.max(CLOCK_SLACK_MS, clockTickOf(time?.latest ?? 1));
    const endedBefore = ({ to }: Span): boolean => time !== undefined && to !== undefined && to + slack < time.latest;
    const beganAfter = ({ from }: Span): boolean => time !== undefined && from - slack > time.latest;
    // If the watcher did not report the change in time, only the ctime shows which tool was running.
    const isUnreported = before?.kind === 'file' && after?.kind === 'file' && this.period.isUnreported?.(path);
    const isLate = time !== undefined && time.latest < this.period.from - (isUnreported ? 0 : clockTickOf(time.latest));
    const possible = this.commands.filter(
      (span) =>
        (isLate || this.isRecent(span)) &&
        !beganAfter(span) &&
        !((isLate || time?.isExact) && endedBefore(span)) &&
        (span.roots?.some((root) => isWithin(path, root)) ?? true),
    );

    const key = pathKey(path);
    const isNewFolder = after?.kind === 'folder' && !before;
    const writer = this.writes.findLast(
      ({ paths, folders }) => paths.has(key) || (isNewFolder && folders.has(key)),
    )?.span;
    if (writer && !(time?.isExact && endedBefore(writer))) return { owners: [writer.owner] };

    const owners = [...new Set([...(writer ? [writer] : []), ...possible].map(({ owner }) => owner))];
    if (owners.length > 1) return { owners, doubt: 'shared' };
    if (owners.length === 0 || owners[0] === USER) return { owners: [] };
    const running = possible.filter((span) => !endedBefore(span));
    if (running.length === 0) return { owners, doubt: 'outside' };
    // If a Git commit appears during a command whose text does not mention Git, such as `npm test`, the user probably
    // made it.
    const isPartOfCommit = difference.isAfterCommit && (after?.kind === 'ref' || after?.staged !== undefined);
    if (isPartOfCommit && running.every(({ mentionsGit }) => mentionsGit === false))
      return { owners, doubt: 'outside' };
    return running.every(({ isBackground }) => isBackground) ? { owners, doubt: 'background' } : { owners };
  }

  private isRecent({ to }: Span): boolean {
    return to === undefined || to >= this.period.from;
  }
}

/** Whether the tool that was running at a crash made this change, before Banyan's last heartbeat. */
export function wasMadeBeforeCrash(difference: Difference, tool: Span, aliveAt: number): boolean {
  const period = { from: tool.from, fullScanAt: tool.from, now: aliveAt };
  const time = timeOf(difference, period);
  const { owners } = new Attribution([tool], period).attribute(difference);
  return owners.length > 0 && time !== undefined && time.latest <= aliveAt;
}

/**
 * Merges two changes to one path in one turn. Returns undefined if the second change reverts the first.
 *
 * | first          | second         | result                                                           |
 * |----------------|----------------|------------------------------------------------------------------|
 * | turn: a to b   | turn: b to c   | a to c                                                           |
 * | user: a to b   | turn: b to c   | b to c                                                           |
 * | turn: a to b   | user: b to c   | a to c, in doubt                                                 |
 * | the row above  | turn: c to d   | c to d, with `original` a                                        |
 */
export function mergeChanges(first: Change | undefined, second: Change): Change | undefined {
  if (!first || second.before?.kind === 'objects') return second;
  const wasInterrupted = first.doubt === 'outside' || !isUnchanged(first.after, second.before);
  if (isOutsideChange(first) && !isOutsideChange(second)) return second;
  if (wasInterrupted && !isOutsideChange(second) && first.before?.skip !== 'unseen')
    return { ...second, original: first.original ?? { entry: first.before } };
  // A HEAD that returned to its first value stays recorded, because it shows which branch the turn ended on.
  const isHead = second.git && nameInGit(second.git.gitDir, second.path) === 'HEAD' && second.after;
  if (isUnchanged(first.before, second.after) && !first.original && !isHead) return undefined;
  const doubt = second.doubt ?? first.doubt;
  return {
    ...second,
    before: first.before,
    git: second.git && { ...second.git, commitBefore: first.git?.commitBefore },
    doubt,
    isMixed: (doubt === 'outside' && !(isOutsideChange(first) && isOutsideChange(second))) || undefined,
    original: first.original,
  };
}
