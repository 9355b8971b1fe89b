import type { ReactNode } from 'react';
import { labelledPath } from '../../model/labels.ts';
import { useSelection } from '../../model/selection.ts';
import { useModel, workspaceOf } from '../../model/store.ts';
import { PathText } from '../../ui/PathText.tsx';

/** A path under the label of its member in the selected workspace. */
export function MemberPath({ path }: { readonly path: string }): ReactNode {
  const workspaceId = useSelection((selection) => selection.workspaceId);
  const members = useModel((model) => workspaceOf(model, workspaceId)?.members);
  return <PathText path={path} text={members && labelledPath(members, path)} />;
}
