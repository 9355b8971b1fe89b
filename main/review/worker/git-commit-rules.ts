// When a commit of some files would not be what the pane showed, or would end a merge with a part of it missing.
import type { StagedChange } from './git-index.ts';

export const REFUSALS = ['changed', 'conflicted', 'partial-merge', 'replaces', 'locked'] as const;

export interface GitCommitRefusal {
  readonly reason: (typeof REFUSALS)[number];
  /** The files that it is about, from the repository's top. */
  readonly names: readonly string[];
}

/**
 * What Git is in the middle of. The next commit concludes a `merge` or cherry-pick, so it must hold all of it. A
 * `rebase` or revert may be committed in parts, once it has no conflicts.
 */
export type Operation = 'merge' | 'rebase' | undefined;

const foldersAbove = (name: string): string[] => Array.from(name.matchAll(/\//g), ({ index }) => name.slice(0, index));

/** Unticked deletions that the ticked files need, because a file has become a folder or a folder a file. */
function replacedBy(selected: ReadonlySet<string>, others: readonly StagedChange[]): StagedChange[] {
  const folders = new Set([...selected].flatMap(foldersAbove));
  return others.filter(
    ({ name, isInCommit }) =>
      isInCommit && (folders.has(name) || foldersAbove(name).some((above) => selected.has(above))),
  );
}

/**
 * `present` are the ticked files that the commit would hold, `conflicted` the ticked ones that are in conflict, and
 * `others` what is staged without being ticked.
 */
export function refusalOf(
  operation: Operation,
  { present, conflicted }: { readonly present: readonly string[]; readonly conflicted: readonly string[] },
  others: readonly StagedChange[],
): GitCommitRefusal | undefined {
  const namesOf = (changes: readonly StagedChange[]): string[] => changes.map(({ name }) => name);
  const otherConflicts = operation ? others.filter(({ isConflicted }) => isConflicted) : [];
  const refusals: GitCommitRefusal[] = [
    { reason: 'partial-merge', names: operation === 'merge' ? [...conflicted, ...namesOf(others)] : [] },
    { reason: 'conflicted', names: [...conflicted, ...namesOf(otherConflicts)] },
    { reason: 'replaces', names: namesOf(replacedBy(new Set(present), others)) },
  ];
  return refusals.find(({ names }) => names.length > 0);
}
