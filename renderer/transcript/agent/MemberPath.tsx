import type { ReactNode } from 'react';
import { useAppState, workspaceOf } from '../../state/app-state.ts';
import { labelledPath } from '../../state/member-paths.ts';
import { useSelection } from '../../state/selection.ts';
import { PathText } from '../../ui/PathText.tsx';

/** Shows a path relative to its member in the selected workspace, after the member's label. */
export function MemberPath({ path }: { readonly path: string }): ReactNode {
  const workspaceId = useSelection((selection) => selection.workspaceId);
  const members = useAppState((state) => workspaceOf(state, workspaceId)?.members);
  return <PathText path={path} text={members && labelledPath(members, path)} />;
}
