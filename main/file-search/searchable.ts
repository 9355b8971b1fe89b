import { memberLabels } from '../../app/member-set.ts';
import { deepestAt, isWithin, samePath } from '../../app/paths.ts';
import type { Workspace } from '../../app/workspace.ts';
import type { Grants } from '../sandbox/grants.ts';
import type { SearchRoot } from './protocol.ts';

/** What search and preview may see of a workspace. */
export interface Searchable {
  readonly revision: number;
  readonly roots: readonly SearchRoot[];
  /** Whether the disk is still as it was. */
  isCurrent(): boolean;
}

export async function searchableIn(workspace: Workspace, grants: Grants): Promise<Searchable> {
  const withheld = await grants.withheldIn(workspace);
  const { layers, isCurrent } = grants.forWorkspace(workspace, 'read-only', 'agent');
  // Not every backend can hide these from the listing.
  const hidden = layers.filter(({ access }) => access === 'hidden').map(({ path }) => path);
  const boundaries = [...hidden, ...workspace.members.map(({ path }) => path)];
  const labels = memberLabels(workspace.members);
  const roots = workspace.members
    .map(({ path }, index) => ({
      path,
      label: labels[index] as string,
      excluded: boundaries.filter((other) => isWithin(other, path) && !samePath(other, path)),
    }))
    .filter(({ path }) => !withheld.some((member) => samePath(member.path, path)))
    .filter(({ path }) => deepestAt(layers, path)?.access !== 'hidden');
  return { revision: workspace.revision, roots, isCurrent };
}

export function isSearchable({ roots }: Searchable, realPath: string): boolean {
  return deepestAt(roots, realPath)?.excluded.every((folder) => !isWithin(realPath, folder)) ?? false;
}
