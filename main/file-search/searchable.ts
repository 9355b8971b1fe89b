import { memberLabels } from '../../app/member-set.ts';
import { deepestAt, isWithin, samePath } from '../../app/paths.ts';
import type { Grants } from '../sandbox/grants.ts';
import type { Checkout } from '../workspace/checkout.ts';
import type { SearchRoot } from './protocol.ts';

/** What search and preview may see of a checkout. */
export interface Searchable {
  readonly revision: number;
  readonly roots: readonly SearchRoot[];
  /** Whether the disk is still as it was. */
  isCurrent(): boolean;
}

export async function searchableIn(checkout: Checkout, grants: Grants): Promise<Searchable> {
  const withheld = await grants.withheldIn(checkout);
  const { policy, layers, isCurrent } = grants.forCheckout(checkout, 'read-only', 'agent');
  // Not every backend can hide these from the listing.
  const hidden = layers.filter(({ access }) => access === 'hidden').map(({ path }) => path);
  const boundaries = [...hidden, ...policy.members.map(({ path }) => path)];
  const labels = memberLabels(policy.members);
  const roots = policy.members
    .map(({ path }, index) => ({
      path,
      label: labels[index] as string,
      excluded: boundaries.filter((other) => isWithin(other, path) && !samePath(other, path)),
    }))
    .filter(({ path }) => !withheld.some((member) => samePath(member.path, path)))
    .filter(({ path }) => deepestAt(layers, path)?.access !== 'hidden');
  return { revision: policy.revision, roots, isCurrent };
}

export function isSearchable({ roots }: Searchable, realPath: string): boolean {
  return deepestAt(roots, realPath)?.excluded.every((folder) => !isWithin(realPath, folder)) ?? false;
}
