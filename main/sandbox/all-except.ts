import { isWithin, joinPath, samePath } from '../../app/paths.ts';

/** For backends that can only allow. "All but these" is spelled as every entry beside the way down to them. */
export function allExcept(hidden: readonly string[], namesIn: (folder: string) => string[], path: string): string[] {
  if (hidden.some((inner) => samePath(inner, path))) return [];
  if (!hidden.some((inner) => isWithin(inner, path))) return [path];
  return namesIn(path).flatMap((name) => allExcept(hidden, namesIn, joinPath(path, name)));
}
