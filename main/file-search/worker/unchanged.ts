// After a change, the parts of a member that need not be listed again.
import type { PathTable } from './path-table.ts';
import { parentOf } from './relative-paths.ts';

/** They go on a command line, and Windows allows that 32,767 characters. */
const MAX_LENGTH = 12_000;
const LENGTH_AROUND_EACH = 12;
/** What a glob would read as more than itself. */
const SPECIAL = /[*?[\]{}\\\p{Cc}]|\s$/u;

/** The topmost folders in which nothing has changed: those that hold the most files, if there are many. */
export function unchangedFolders(table: PathTable, changed: ReadonlySet<string>): string[] {
  const onTheWay = new Set<string>();
  for (let path of changed) for (; path !== ''; onTheWay.add(path)) path = parentOf(path);
  const paths = table.folderPaths();
  const files = table.filesBelow();
  const isEntered: boolean[] = [];
  const candidates: number[] = [];
  for (const [folder, path] of paths.entries()) {
    const isReached = (folder === 0 || isEntered[table.folderParents[folder] as number] === true) && !changed.has(path);
    isEntered[folder] = isReached && onTheWay.has(path);
    if (isReached && !isEntered[folder] && folder > 0 && files[folder] && !SPECIAL.test(path)) candidates.push(folder);
  }
  let length = 0;
  return candidates
    .sort((a, b) => (files[b] as number) - (files[a] as number))
    .map((folder) => paths[folder] as string)
    .filter((path) => {
      length += path.length + LENGTH_AROUND_EACH;
      return length <= MAX_LENGTH;
    });
}
