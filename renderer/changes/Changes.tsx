import './changes.css';
import { FileDiff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Workspace } from '../../app/workspace.ts';
import { t } from '../bridge.ts';
import { toggleChangesPane, usePaneLayout } from '../state/changes-pane.ts';
import { type Selected, useSelected } from '../state/selection.ts';
import { IconButton } from '../ui/Button.tsx';
import { shortcutOf } from '../ui/keys.ts';
import { lazyModule, useLazyModule } from '../ui/lazy-module.ts';
import { StorageDialog, useStorageShown } from './UndoCoverage.tsx';

const paneModule = lazyModule(() => import('./Pane.tsx'));

function LazyPane(selected: Selected & { readonly workspace: Workspace }): ReactNode {
  const module = useLazyModule(paneModule);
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
      onClick={toggleChangesPane}
    />
  );
}

/** The changes pane and the undo storage dialog, each while it is open. */
export function Changes(): ReactNode {
  const { workspace, session } = useSelected();
  const isOpen = usePaneLayout((layout) => layout.isOpen);
  const isStorageShown = useStorageShown();
  return (
    <>
      {isStorageShown && workspace && <StorageDialog key={`storage ${workspace.id}`} workspaceId={workspace.id} />}
      {isOpen && workspace && <LazyPane key={workspace.id} workspace={workspace} session={session} />}
    </>
  );
}
