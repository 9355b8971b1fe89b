import { deepestAt, isWithin } from '../../app/paths.ts';
import type { Grant } from './grant.ts';

/** The folders to look through, and the paths inside them to stay out of. */
export interface MemberPaths {
  readonly roots: readonly string[];
  readonly excluded: readonly string[];
}

/** Every member that is not withheld, without what is hidden. */
export function readableMemberPaths({ policy, layers, withheld }: Grant): MemberPaths {
  const isReadable = (path: string): boolean =>
    !withheld.some((member) => member.path === path) && deepestAt(layers, path)?.access !== 'hidden';
  const roots = policy.members.map(({ path }) => path).filter(isReadable);
  // A member may itself lie in something hidden, such as `~/.config`. That is not a place inside it to stay out of.
  const hidden = layers.filter(({ path, access }) => access === 'hidden' && roots.some((root) => isWithin(path, root)));
  return { roots, excluded: hidden.map(({ path }) => path) };
}

/** Of that, what a turn can change. */
export function writableMemberPaths(grant: Grant): MemberPaths {
  const { roots, excluded } = readableMemberPaths(grant);
  const readOnly = grant.layers.filter(({ access, kind }) => access === 'read' && kind !== 'git-config');
  return {
    roots: roots.filter((path) => deepestAt(grant.layers, path)?.access === 'write'),
    excluded: [...excluded, ...readOnly.map(({ path }) => path)],
  };
}
