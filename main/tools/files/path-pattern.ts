import { posix, win32 } from 'node:path';
import picomatch from 'picomatch';
import { deepestAt, isWithin, segmentsOf } from '../../../app/paths.ts';

/** A pattern may be a bare name, or start at a root, at a root's parent, or at the top of the disk. */
export function matcherOf(
  written: string,
  roots: readonly string[],
  windows: boolean,
): (path: string, root: string) => boolean {
  const { dirname, relative } = windows ? win32 : posix;
  // On Windows a backslash separates folders, and escapes nothing.
  const pattern = windows ? written.replaceAll('\\', '/') : written;
  const options = { dot: true, windows, nocase: windows };
  // A root's own name is no pattern, whatever brackets it holds.
  const start = deepestAt(
    roots.map((path) => ({ path })),
    pattern,
  )?.path;
  if (start !== undefined) {
    const below = segmentsOf(pattern).slice(segmentsOf(start).length);
    const matchesBelow = picomatch(below.join('/') || '**', options);
    return (path) => isWithin(path, start) && (below.length === 0 || matchesBelow(relative(start, path)));
  }
  const matches = picomatch(pattern.replace(/^\.\//, ''), { ...options, basename: !pattern.includes('/') });
  return (path, root) =>
    [relative(root, path), relative(dirname(root), path), path].some((form) => form && matches(form));
}
