import { deepestAt, isWithin } from '../../app/paths.ts';
import type { Grant } from '../sandbox/grant.ts';
import { type MemberPaths, writableMemberPaths } from '../sandbox/member-paths.ts';

/** What snapshots cover: everything that a confined turn can write, but for its temp and caches. */
export interface UndoReach extends MemberPaths {
  /** Those of the roots that are extra writable paths. They get copies last. */
  readonly extras: readonly string[];
}

export function undoReach(grant: Grant): UndoReach {
  const members = writableMemberPaths(grant);
  const others = grant.layers.filter(({ access, kind }) => access === 'write' && kind !== 'member');
  const areas = [
    ...members.roots.map((path) => ({ path, isOpen: true })),
    ...members.excluded.map((path) => ({ path, isOpen: false })),
  ];
  const outside = others.filter(({ path }) => !deepestAt(areas, path)?.isOpen);
  const roots = [...new Set([...members.roots, ...outside.map(({ path }) => path)])];
  return {
    roots,
    excluded: members.excluded.filter((path) => roots.some((root) => isWithin(path, root))),
    extras: outside.filter(({ kind }) => kind === 'extra').map(({ path }) => path),
  };
}
