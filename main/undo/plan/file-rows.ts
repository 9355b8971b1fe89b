// A turn's changes as the pane lists them.
import { dirname } from 'node:path';
import { type ChangedFile, type ChangeGroup, inListOrder } from '../../../app/changes.ts';
import { deepestAt, isWithin } from '../../../app/paths.ts';
import type { Counts } from '../../disk/compare.ts';
import { repositoryAround } from '../../git/layout.ts';
import { type Change, type Entry, isOutsideChange } from '../entry.ts';

/** With `from`, `before` is what was there. */
export type FileRow = Change & { readonly from?: string };

const isListed = (entry?: Entry): boolean => entry !== undefined && entry.skip !== 'ignored' && entry.rank !== 'output';

/**
 * What was in a build folder before the turn may be a save game, so its deletion is listed. Every build overwrites files
 * there, so those are listed only if the turn changed no others.
 */
function withoutBuildOutput(changes: readonly Change[]): Change[] {
  const hasSources = changes.some(({ before, after }) => isListed(before) || isListed(after));
  return changes.filter(
    ({ before, after }) =>
      isListed(before) || isListed(after) || (before && before.skip !== 'ignored' && !(after && hasSources)),
  );
}

/** Without folders, Git's data, build output and what others changed. A deletion and an addition of the same bytes are one rename. */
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

/** By repository, and outside any by member. A former member's files are grouped by their folders. */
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
