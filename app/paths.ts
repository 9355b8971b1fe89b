// Rules for absolute, normalised paths. A path's own shape says whether Windows rules apply, so they hold anywhere.

const isWindowsPath = (path: string): boolean => /^([a-z]:|\\\\)/i.test(path);
const separatorOf = (path: string): string => (isWindowsPath(path) ? '\\' : '/');

/** `\\?\C:\code` and `\\?\UNC\server\share` without the prefix that only lifts the limit on length. */
export function withoutLongPrefix(path: string): string {
  return path.replace(/^[\\/]{2}[?.][\\/](?:(UNC)[\\/]|(?=[a-z]:))/i, (_prefix, isUnc) => (isUnc ? '\\\\' : ''));
}

/** What paths are compared by. It is never shown or stored: the user's spelling is. */
export function pathKey(path: string): string {
  return isWindowsPath(path) ? withoutLongPrefix(path).replaceAll('/', '\\').toLowerCase() : path;
}

export const isDriveRoot = (path: string): boolean => /^[a-z]:\\?$/.test(pathKey(path));
export const isNetworkPath = (path: string): boolean => pathKey(path).startsWith('\\\\');

export function joinPath(folder: string, name: string): string {
  const separator = separatorOf(folder);
  return folder.endsWith(separator) ? folder + name : folder + separator + name;
}

/** The folders above a local path, from the root down. */
export function ancestorsOf(path: string): string[] {
  const separator = separatorOf(path);
  const ends = [...path.matchAll(separator === '/' ? /\/(?=.)/gs : /\\(?=.)/g)].map(({ index }) => index);
  return ends.map((end, depth) => path.slice(0, depth === 0 ? end + 1 : end));
}

export function samePath(a: string, b: string): boolean {
  return pathKey(a) === pathKey(b);
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  const inner = pathKey(path);
  const outer = pathKey(folder);
  if (!inner.startsWith(outer)) return false;
  const separator = separatorOf(folder);
  return inner.length === outer.length || outer.endsWith(separator) || inner[outer.length] === separator;
}

export function segmentsOf(path: string): string[] {
  return path.split(isWindowsPath(path) ? /[\\/]/ : '/').filter((segment) => segment !== '');
}

/** Where `path`, at or below `from`, lies once that folder is at `to`. */
export function rebased(path: string, from: string, to: string): string {
  return segmentsOf(path).slice(segmentsOf(from).length).reduce(joinPath, to);
}

export function baseName(path: string): string {
  return segmentsOf(path).at(-1) ?? path;
}

/** Of the entries at or above `path`, the deepest: the one that decides the path's access and label. */
export function deepestAt<T extends { readonly path: string }>(entries: readonly T[], path: string): T | undefined {
  let deepest: T | undefined;
  for (const entry of entries) {
    if (isWithin(path, entry.path) && entry.path.length >= (deepest?.path.length ?? 0)) deepest = entry;
  }
  return deepest;
}

/** `~/code/game` for a path below the home directory. Windows users do not write paths that way. */
export function withTilde(path: string, home: string): string {
  return !isWindowsPath(path) && home !== '/' && isWithin(path, home) ? `~${path.slice(home.length)}` : path;
}
