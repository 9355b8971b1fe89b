import { memo, type ReactNode, useCallback, useState } from 'react';
import type { Workspace } from '../../app/workspace.ts';
import { useSelection } from '../state/selection.ts';
import { WorkspaceGroup } from './WorkspaceGroup.tsx';

interface WorkspaceSlotProps {
  readonly workspace: Workspace;
  readonly startsInView: boolean;
}

/** Only a name until it is selected, focused or scrolled near: thousands of whole groups take a second to draw. */
export const WorkspaceSlot = memo(function WorkspaceSlot({ workspace, startsInView }: WorkspaceSlotProps): ReactNode {
  const [reachedBy, setReachedBy] = useState<'sight' | 'focus' | undefined>(startsInView ? 'sight' : undefined);
  const isSelectedUnseen = useSelection(({ workspaceId }) => !reachedBy && workspaceId === workspace.id);
  if (isSelectedUnseen) setReachedBy('sight');
  const watch = useCallback((element: HTMLElement | null) => {
    element?.addEventListener('contentvisibilityautostatechange', (event) => {
      if (!(event as ContentVisibilityAutoStateChangeEvent).skipped) setReachedBy((before) => before ?? 'sight');
    });
  }, []);

  if (reachedBy) return <WorkspaceGroup workspace={workspace} autoFocus={reachedBy === 'focus'} />;
  return (
    <li ref={watch} className="group" data-workspace={workspace.id}>
      <div className="row group-row">
        <button type="button" className="row-main" tabIndex={-1} onFocus={() => setReachedBy('focus')}>
          <span className="row-title clip">{workspace.name}</span>
        </button>
      </div>
      <div className="list-space" />
    </li>
  );
});
