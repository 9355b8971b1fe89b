import { memberLabels } from '../../app/member-set.ts';
import { deepestAt, segmentsOf } from '../../app/paths.ts';
import type { Member } from '../../app/workspace.ts';

/** `engine/render/pass.cpp`: the label of the member that holds the path, then the rest. Undefined if none does. */
export function labelledPath(members: readonly Member[], path: string): string | undefined {
  const labels = memberLabels(members);
  const roots = members.flatMap((member, index) =>
    [member.path, member.spelling].map((root) => ({ path: root, label: labels[index] })),
  );
  const root = deepestAt(roots, path);
  return root && [root.label, ...segmentsOf(path).slice(segmentsOf(root.path).length)].join('/');
}
