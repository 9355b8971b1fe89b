// What a turn may have changed in dependency and build trees, which have no copy. It is not undone, so an undo names it.
import { join } from 'node:path';
import type { KeptReason } from '../../../app/undo.ts';
import { namesIn, tryLstat } from '../../disk/read.ts';
import type { Tree } from '../store/tree.ts';

/** In each tree, from the top down. A count, and not a time, so that an undo says what its preview said. */
const MAX_LOOKS = 30_000;

/** Whatever is written, made or removed moves the ctime of a file or of its folder. */
function hasChanged(top: string, since: number, tree: Tree): boolean {
  const paths = [top];
  for (const path of paths) {
    const stats = tree.has(path) ? undefined : tryLstat(path);
    if (stats && stats.ctimeMs >= since) return true;
    if (stats?.isDirectory() && paths.length < MAX_LOOKS)
      for (const name of namesIn(path)) paths.push(join(path, name));
  }
  return false;
}

/** The folders without a copy in which something has changed since that time. */
export function* blindSpots(tree: Tree, since: number): Generator<readonly [string, KeptReason]> {
  for (const [folder, { names, entries }] of tree) {
    for (const [index, entry] of entries.entries()) {
      if (entry?.kind !== 'folder' || (entry.skip !== 'ignored' && entry.skip !== 'too-many')) continue;
      const path = join(folder, names[index] as string);
      if (hasChanged(path, since, tree)) yield [path, entry.skip === 'ignored' ? 'ignored' : 'no-copy'];
    }
  }
}
