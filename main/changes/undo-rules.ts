// Which of a turn's changes can be reversed, and in what order. Whether the disk still allows it is found out later.
import type { Direction, KeptReason } from '../../app/changes.ts';
import { isWithin } from '../../app/paths.ts';
import type { Change, Entry, State } from './entry.ts';

/** Makes `path` into `to`, provided that it is still `from`. */
export interface Step {
  readonly path: string;
  readonly from?: State;
  readonly to?: State;
}

export interface Plan {
  readonly steps: readonly Step[];
  readonly kept: readonly (readonly [path: string, reason: KeptReason])[];
}

/** By path: false leaves it alone, and true takes it although somebody else may have changed it during the turn. */
export type Chosen = Readonly<Record<string, boolean>>;

/** The clock that stamps files lags by up to one tick. */
const CLOCK_LAG_MS = 16;
const OWNER_ACCESS = 0o700;

/** Returns a test for a file that was moved here from where no snapshot has a copy of it. */
function onlyCopyTest(changes: readonly Change[], startedAt: number): (change: Change) => boolean {
  const lineage = ({ inode, bornAt }: Entry): string => `${inode} ${bornAt}`;
  const formerFiles = changes.flatMap(({ before }) => (before?.kind === 'file' ? [before] : []));
  const copied = formerFiles.filter(({ skip }) => !skip);
  const contents = new Set(copied.map(({ content }) => content));
  const lineages = new Set(copied.map(lineage));
  // A move to another drive makes a new file, which only its size gives away.
  const lostSizes = new Set(changes.flatMap(({ before, after }) => (before?.skip && !after ? [before.size] : [])));
  return ({ before, after }) => {
    if (after?.kind !== 'file' || after.size === 0) return false;
    if (contents.has(after.content) || lineages.has(lineage(after))) return false;
    // Windows gives a file that replaces another the other's time of birth.
    const isOlder = after.bornAt < startedAt - CLOCK_LAG_MS && after.bornAt !== before?.bornAt;
    return isOlder || (!before && lostSizes.has(after.size));
  };
}

const opened = (state?: State): State | undefined =>
  state?.kind === 'folder' && (state.mode & OWNER_ACCESS) !== OWNER_ACCESS
    ? { ...state, mode: state.mode | OWNER_ACCESS }
    : state;

/** A folder is emptied before it goes, and made before it is filled. It loses a forbidding mode first, and gets one last. */
function ordered(steps: readonly Step[]): Step[] {
  const opening: Step[] = [];
  const closing: Step[] = [];
  const byDepth = steps
    .toSorted((a, b) => a.path.length - b.path.length)
    .map(({ path, from, to }): Step => {
      const open = { path, from: opened(from), to: opened(to) };
      if (open.from !== from) opening.push({ path, from, to: open.from });
      if (open.to !== to) closing.unshift({ path, from: open.to, to });
      return open;
    });
  const isClearing = ({ from, to }: Step): boolean => !to || (from?.kind === 'folder' && to.kind !== 'folder');
  const making = byDepth.filter((step) => !isClearing(step));
  return [...opening, ...byDepth.filter(isClearing).reverse(), ...making, ...closing];
}

function whyNoCopy({ before, after }: Change): KeptReason | undefined {
  const skip = before?.skip ?? after?.skip;
  if (!skip) return undefined;
  if (!after) return 'lost';
  return skip === 'ignored' || skip === 'large' ? skip : 'no-copy';
}

export function planReversal(
  changes: readonly Change[],
  startedAt: number,
  direction: Direction,
  chosen: Chosen = {},
): Plan {
  const isOnlyCopy = onlyCopyTest(changes, startedAt);
  const stateOf = (entry?: Entry): State | undefined =>
    entry && { kind: entry.kind, mode: entry.mode, content: entry.content };
  const holds = (folder: string, choice: boolean): boolean =>
    Object.keys(chosen).some((path) => chosen[path] === choice && isWithin(path, folder));
  const steps: Step[] = [];
  const kept: [string, KeptReason][] = [];
  for (const change of changes) {
    const { path, before, after, doubt } = change;
    const [from, to] = direction === 'undo' ? [after, before] : [before, after];
    // Only files are chosen. A folder stays for one that is left, and is made for one that is taken.
    if (chosen[path] === false || (!to && holds(path, false))) continue;
    const isTaken = chosen[path] || (!from && holds(path, true));
    // A redo finds it as it should be, unless an undo was told to take it.
    const isOverruled = doubt === 'outside' && (isTaken || direction === 'redo');
    const reason = whyNoCopy(change) ?? (isOverruled ? undefined : doubt) ?? (isOnlyCopy(change) && 'only-copy');
    if (!reason) steps.push({ path, from: stateOf(from), to: stateOf(to) });
    else if (direction === 'undo') kept.push([path, reason]);
  }
  return { steps: ordered(steps), kept };
}
