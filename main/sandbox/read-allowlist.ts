import { isWithin, joinPath, samePath } from '../../app/paths.ts';
import { type Grant, isHidden, pathsWith } from './grant.ts';

/** For backends that can only allow. "All but these" is spelled as every entry beside the way down to them. */
export function allExcept(hidden: readonly string[], namesIn: (folder: string) => string[], path: string): string[] {
  if (hidden.some((inner) => samePath(inner, path))) return [];
  if (!hidden.some((inner) => isWithin(inner, path))) return [path];
  return namesIn(path).flatMap((name) => allExcept(hidden, namesIn, joinPath(path, name)));
}

/**
 * What a backend that can only allow has to allow for reading, from each of `tops` down, and then what is open inside
 * the hidden places. A closed home is always spelled out, so that a dotfile which is created later is not covered.
 */
export function readAllowlist(
  grant: Grant,
  tops: readonly string[],
  namesIn: (folder: string) => string[],
  alsoHidden: readonly string[] = [],
): string[] {
  const { home } = grant;
  const hidden = [...pathsWith(grant, 'hidden'), ...alsoHidden, ...(home ? [joinPath(home.path, '.any-dotfile')] : [])];
  const visibleNamesIn = (folder: string): string[] =>
    namesIn(folder).filter((name) => !isHidden(grant, joinPath(folder, name)));
  return [...tops, ...pathsWith(grant, 'read'), ...(home?.copiesFolder ? [home.copiesFolder] : [])].flatMap((path) =>
    allExcept(hidden, visibleNamesIn, path),
  );
}
