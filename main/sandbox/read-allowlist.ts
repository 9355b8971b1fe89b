import { isWithin, joinPath, samePath } from '../../app/paths.ts';
import { type Grant, isHidden, pathsWith } from './grant.ts';

/**
 * Expresses "everything under `path` except `hidden`" for backends that have no deny rules. For example, `/a` except
 * `/a/b/c` becomes every entry of `/a` other than `b`, plus every entry of `/a/b` other than `c`.
 */
export function allExcept(hidden: readonly string[], namesIn: (folder: string) => string[], path: string): string[] {
  if (hidden.some((inner) => samePath(inner, path))) return [];
  if (!hidden.some((inner) => isWithin(inner, path))) return [path];
  return namesIn(path).flatMap((name) => allExcept(hidden, namesIn, joinPath(path, name)));
}

/**
 * The paths that a backend without deny rules must allow for reading: everything below `tops` that is not hidden, and
 * the readable exceptions inside hidden folders. A closed home folder is always listed entry by entry, so that a
 * dotfile which is created later is not readable.
 */
export function readAllowlist(
  grant: Grant,
  tops: readonly string[],
  namesIn: (folder: string) => string[],
  alsoHidden: readonly string[] = [],
): string[] {
  const { home } = grant;
  // `.any-dotfile` is an invented hidden path. It makes `allExcept` list the home's entries even if none is hidden yet.
  const hidden = [...pathsWith(grant, 'hidden'), ...alsoHidden, ...(home ? [joinPath(home.path, '.any-dotfile')] : [])];
  const visibleNamesIn = (folder: string): string[] =>
    namesIn(folder).filter((name) => !isHidden(grant, joinPath(folder, name)));
  return [...tops, ...pathsWith(grant, 'read'), ...(home?.copiesFolder ? [home.copiesFolder] : [])].flatMap((path) =>
    allExcept(hidden, visibleNamesIn, path),
  );
}
