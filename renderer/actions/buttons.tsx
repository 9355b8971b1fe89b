// Buttons that offer the next step in a note. Several features use each of them.
import type { ReactNode } from 'react';
import { samePath } from '../../app/paths.ts';
import type { Session } from '../../app/session.ts';
import { t } from '../bridge.ts';
import { setModelPickerShown, showSandbox, showSettings } from '../state/dialogs.ts';
import { openEditor } from '../state/editor.ts';
import { useSelected } from '../state/selection.ts';
import { Button } from '../ui/Button.tsx';
import { openMenu } from '../ui/Menu.tsx';
import { locate } from './locate.ts';
import { moveEntries } from './menus.ts';

/**
 * A button that starts Locate for a missing folder. It renders only if `path` is a member of the selected workspace.
 */
export function LocateButton({ path }: { readonly path: string | undefined }): ReactNode {
  const { workspace } = useSelected();
  const member = workspace?.members.find((each) => path !== undefined && samePath(each.path, path));
  if (!workspace || !member) return null;
  const startLocating = (): void => {
    openEditor({ workspaceId: workspace.id });
    void locate('members', member.path);
  };
  return (
    <Button small onClick={startLocating}>
      {t('editor.locate')}
    </Button>
  );
}

export function MoveSessionButton({ session }: { readonly session: Session }): ReactNode {
  return (
    <Button small aria-haspopup="menu" onClick={(event) => openMenu(event, moveEntries(session))}>
      {t('session.move')}
    </Button>
  );
}

/** A button that opens Settings, for a note about something that the user can fix there. */
export function SettingsButton(): ReactNode {
  return (
    <Button small aria-haspopup="dialog" onClick={showSettings}>
      {t('settings.open')}
    </Button>
  );
}

/** A button that opens the Sandbox dialog, for a note about something that the user can fix there. */
export function ReviewSandboxButton(): ReactNode {
  return (
    <Button small aria-haspopup="dialog" onClick={showSandbox}>
      {t('status.review')}
    </Button>
  );
}

/** A button that opens the composer's model picker, for a note that asks for a model. */
export function ChooseModelButton(): ReactNode {
  return (
    <Button small aria-haspopup="dialog" onClick={() => setModelPickerShown(true)}>
      {t('modelPicker.choose')}
    </Button>
  );
}
