// Finds the folders of a member that need not be listed again after a change.
import type { PathTable } from './path-table.ts';
import { parentOf } from './relative-paths.ts';

/**
 * The limit on the total length of the skipped folders' paths. They go on ripgrep's command line, which Windows limits
 * to 32,767 characters.
 */
const MAX_LENGTH = 12_000;
/** The characters that each skipped folder adds beyond its path: `--glob=!/`, quotes and a space. */
const OPTION_OVERHEAD = 12;
/** Characters that are special in a glob. */
const SPECIAL = /[*?[\]{}\\\p{Cc}]|\s$/u;

/**
 * Returns the topmost folders in which nothing changed. If not all fit on a command line, those with the most files
 * win.
 */
export function unchangedFolders(table: PathTable, changed: ReadonlySet<string>): string[] {
  const ancestorsOfChanges = new Set<string>();
  for (let path of changed) for (; path !== ''; ancestorsOfChanges.add(path)) path = parentOf(path);
  const paths = table.folderPaths();
  const files = table.fileCounts();
  const isEntered: boolean[] = [];
  const candidates: number[] = [];
  for (const [folder, path] of paths.entries()) {
    const isReached = (folder === 0 || isEntered[table.folderParents[folder] as number] === true) && !changed.has(path);
    isEntered[folder] = isReached && ancestorsOfChanges.has(path);
    if (isReached && !isEntered[folder] && folder > 0 && files[folder] && !SPECIAL.test(path)) candidates.push(folder);
  }
  let length = 0;
  return candidates
    .sort((a, b) => (files[b] as number) - (files[a] as number))
    .map((folder) => paths[folder] as string)
    .filter((path) => {
      length += path.length + OPTION_OVERHEAD;
      return length <= MAX_LENGTH;
    });
}
