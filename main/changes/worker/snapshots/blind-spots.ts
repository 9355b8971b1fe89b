// What a turn may have changed where no snapshot looks. It cannot be undone, but an undo must say so.
import { dirname, join } from 'node:path';
import type { KeptReason } from '../../../../app/changes.ts';
import { namesIn } from '../../../disk/look.ts';
import { gitLayoutAt, repositoryAround } from '../../../workspace/git-layout.ts';
import type { Doings } from '../../doings.ts';
import type { Reach } from '../../reach.ts';
import { statsOf, unlessRefused } from '../disk.ts';
import type { Tree } from './scan.ts';

/** In each ignored folder. A count, and not a time, so that an undo says what its preview said. */
const MAX_LOOKS = 30_000;

/** Whatever is written, made or removed moves the time of change of a file or of its folder. */
function verdictOn(top: string, since: number, boundaries: ReadonlySet<string>): KeptReason | undefined {
  const paths = [top];
  for (const path of paths) {
    const stats = boundaries.has(path) ? undefined : unlessRefused(() => statsOf(path));
    if (stats && stats.ctimeMs >= since) return 'ignored';
    if (stats?.isDirectory()) for (const name of namesIn(path)) paths.push(join(path, name));
    if (paths.length > MAX_LOOKS) return 'unchecked';
  }
  return undefined;
}

/** A commit, a switch and a reset all write one of these. The index says nothing: a mere status rewrites it. */
function hasHeadMoved(top: string, since: number): boolean {
  const gitDir = gitLayoutAt(top)?.gitDir;
  const isNewer = (path: string): boolean => (unlessRefused(() => statsOf(path))?.ctimeMs ?? 0) >= since;
  return gitDir !== undefined && [join(gitDir, 'HEAD'), join(gitDir, 'logs', 'HEAD')].some(isNewer);
}

/** The files that its tools wrote outside the tree and, if it ran a command, what has changed since out of sight. */
export function* blindSpots(
  tree: Tree,
  { roots, excluded }: Reach,
  { ranCommand, written, startedAt }: Doings,
): Generator<readonly [string, KeptReason]> {
  for (const path of Object.keys(written)) {
    if (!tree.has(dirname(path)) && unlessRefused(() => statsOf(path))) yield [path, 'no-copy'];
  }
  if (!ranCommand) return;
  const inner = [...tree].flatMap(([folder, { names }]) => (names.includes('.git') ? [folder] : []));
  for (const top of new Set([...inner, ...roots.flatMap((root) => repositoryAround(root) ?? [])])) {
    if (hasHeadMoved(top, startedAt)) yield [join(top, '.git'), 'git'];
  }
  const boundaries = new Set([...roots, ...excluded]);
  for (const [folder, { names, entries }] of tree) {
    for (const [index, name] of names.entries()) {
      if (entries[index]?.kind !== 'folder' || entries[index].skip !== 'ignored' || name === '.git') continue;
      const reason = verdictOn(join(folder, name), startedAt, boundaries);
      if (reason) yield [join(folder, name), reason];
    }
  }
}
