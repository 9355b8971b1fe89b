// The selection of files for a Git commit.

import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { ChangedFile, ChangeGroup } from '../../app/changes.ts';
import { deepestAt } from '../../app/paths.ts';
import type { Workspace } from '../../app/workspace.ts';

export interface FileSelection {
  readonly selectedPaths: ReadonlySet<string>;
  readonly change: (edit: (selectedPaths: ReadonlySet<string>) => ReadonlySet<string>) => void;
}

const NONE: ReadonlySet<string> = new Set();
/** The selected paths by workspace id. Like the commit message, they survive closing the pane. */
const useSelectedPaths = create<Readonly<Record<string, ReadonlySet<string>>>>(() => ({}));

export function useFileSelection(workspaceId: string): FileSelection {
  const selectedPaths = useSelectedPaths((all) => all[workspaceId] ?? NONE);
  return {
    selectedPaths,
    change: (edit) => useSelectedPaths.setState((all) => ({ [workspaceId]: edit(all[workspaceId] ?? NONE) })),
  };
}

export function canCommit({ root, turnId, error }: ChangeGroup, { members }: Workspace): boolean {
  return !turnId && !error && deepestAt(members, root)?.access === 'write';
}

interface FileCheckboxProps {
  readonly files: readonly ChangedFile[];
  readonly selection: FileSelection;
  readonly label: string;
}

/** A checkbox that selects all of `files`. It is indeterminate while only some are selected. */
export function FileCheckbox({ files, selection: { selectedPaths, change }, label }: FileCheckboxProps): ReactNode {
  const paths = new Set(files.map(({ path }) => path));
  const count = paths.intersection(selectedPaths).size;
  const isAll = count === paths.size;
  return (
    <input
      type="checkbox"
      className="changes-checkbox"
      aria-label={label}
      checked={isAll}
      ref={(box) => {
        if (box) box.indeterminate = count > 0 && !isAll;
      }}
      onChange={() => change((now) => (isAll ? now.difference(paths) : now.union(paths)))}
    />
  );
}
