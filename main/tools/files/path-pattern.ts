import { posix, win32 } from 'node:path';
import picomatch from 'picomatch';
import { deepestAt, isWithin, segmentsOf } from '../../../app/paths.ts';

/** Compiles a glob. It may be a bare file name, relative to a root, relative to a root's parent, or absolute. */
export function matcherOf(
  written: string,
  roots: readonly string[],
  windows: boolean,
): (path: string, root: string) => boolean {
  const { dirname, relative } = windows ? win32 : posix;
  // On Windows a backslash separates folders, and escapes nothing.
  const pattern = windows ? written.replaceAll('\\', '/') : written;
  const options = { dot: true, windows, nocase: windows };
  // If the pattern starts with a root's path, that part is literal, even if it contains brackets.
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
