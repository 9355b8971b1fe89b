// Converts a turn's changes to the rows and groups of the Changes pane.
import { dirname } from 'node:path';
import { type ChangedFile, type ChangeGroup, inListOrder } from '../../../app/changes.ts';
import { deepestAt, isWithin } from '../../../app/paths.ts';
import type { Counts } from '../../disk/compare.ts';
import { repositoryAround } from '../../git/layout.ts';
import { type Change, type Entry, isOutsideChange } from '../entry.ts';

/** A changed file. For a rename, `from` is the old path and `before` is the entry at that path. */
export type FileRow = Change & { readonly from?: string };

const isListed = (entry?: Entry): boolean => entry !== undefined && entry.skip !== 'ignored' && entry.rank !== 'output';

/**
 * Drops changes to build output. A deletion stays listed, because the file may have been a save game. An overwrite is
 * listed only if the turn changed no other files, because every build overwrites files there.
 */
function withoutBuildOutput(changes: readonly Change[]): Change[] {
  const hasSources = changes.some(({ before, after }) => isListed(before) || isListed(after));
  return changes.filter(
    ({ before, after }) =>
      isListed(before) || isListed(after) || (before && before.skip !== 'ignored' && !(after && hasSources)),
  );
}

/**
 * The files to list for a turn, without folders, Git's data, build output and other people's changes. A deletion and an
 * addition of the same bytes become one rename.
 */
export function fileRows(changes: readonly Change[]): FileRow[] {
  const asFile = (entry?: Entry): Entry | undefined => (entry?.kind === 'folder' ? undefined : entry);
  const rows = withoutBuildOutput(
    changes
      .filter((change) => !change.git && !isOutsideChange(change))
      .map((change) => ({ ...change, before: asFile(change.before), after: asFile(change.after) })),
  );
  const deleted = Map.groupBy(
    rows.filter(({ before, after }) => !after && before?.content && before.size > 0),
    ({ before }) => before?.content,
  );
  const moved = new Set<string>();
  return rows
    .map((row): FileRow => {
      const source = row.before ? undefined : deleted.get(row.after?.content)?.shift();
      if (source) moved.add(source.path);
      return source ? { ...row, before: source.before, from: source.path } : row;
    })
    .filter(({ path }) => !moved.has(path));
}

function statusOf({ before, after, from }: FileRow): ChangedFile['status'] {
  if (from) return 'renamed';
  if (!before) return 'added';
  return after ? 'modified' : 'deleted';
}

/**
 * Groups rows by repository, or by member if they are in no repository. A former member's files are grouped by folder.
 */
export function groupRows(
  turnId: string,
  rows: readonly FileRow[],
  members: readonly string[],
  counts: ReadonlyMap<FileRow, Counts>,
): ChangeGroup[] {
  const areas = members.map((path) => ({ path }));
  const rootOf = (folder: string): string => {
    const [member, top] = [deepestAt(areas, folder)?.path, repositoryAround(folder)];
    return top && (!member || members.some((path) => isWithin(top, path))) ? top : (member ?? folder);
  };
  const byFolder = Map.groupBy(rows, ({ path }) => dirname(path));
  return [...Map.groupBy(byFolder, ([folder]) => rootOf(folder))].map(([root, folders]) => ({
    root,
    turnId,
    files: folders
      .flatMap(([, inFolder]) => inFolder)
      .map(
        (row): ChangedFile => ({
          path: row.path,
          from: row.from,
          status: statusOf(row),
          version: turnId,
          ...counts.get(row),
        }),
      )
      .sort(inListOrder),
  }));
}
