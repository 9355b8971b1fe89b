import './changes.css';
import { FileDiff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Workspace } from '../../app/workspace.ts';
import { t } from '../bridge.ts';
import { togglePane, useChangesView, usePaneLayout } from '../state/changes-pane.ts';
import { type Selected, useSelected } from '../state/selection.ts';
import { IconButton } from '../ui/Button.tsx';
import { shortcutOf } from '../ui/keys.ts';
import { onDemand, useOnDemand } from '../ui/on-demand.ts';
import { StorageDialog } from './Coverage.tsx';
import { UndoDialog } from './UndoDialog.tsx';

const paneModule = onDemand(() => import('./Pane.tsx'));

function LoadedPane(selected: Selected & { readonly workspace: Workspace }): ReactNode {
  const module = useOnDemand(paneModule);
  return module && <module.Pane {...selected} />;
}

export function ChangesToggle(): ReactNode {
  const isOpen = usePaneLayout((layout) => layout.isOpen);
  return (
    <IconButton
      icon={FileDiff}
      label={t('changes.title')}
      shortcut={shortcutOf('toggleChanges')}
      className="changes-toggle"
      aria-pressed={isOpen}
      onClick={togglePane}
    />
  );
}

export function Changes(): ReactNode {
  const { workspace, session } = useSelected();
  const isOpen = usePaneLayout((layout) => layout.isOpen);
  const reversal = useChangesView((view) => view.reversal);
  const isStorageShown = useChangesView((view) => view.isStorageShown);
  return (
    <>
      {isStorageShown && workspace && <StorageDialog key={`storage ${workspace.id}`} workspaceId={workspace.id} />}
      {isOpen && workspace && <LoadedPane key={workspace.id} workspace={workspace} session={session} />}
      {reversal && <UndoDialog reversal={reversal} members={workspace?.members ?? []} />}
    </>
  );
}
