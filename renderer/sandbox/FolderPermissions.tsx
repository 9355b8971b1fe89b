import { type ReactNode, useState, useTransition } from 'react';
import { create } from 'zustand';
import type { FolderPermissions as Permissions } from '../../app/sandbox.ts';
import { banyan, t } from '../bridge.ts';
import { Button } from '../ui/Button.tsx';
import { Note } from '../ui/Note.tsx';
import { PathText } from '../ui/PathText.tsx';
import { showSuccessToast, toastOnFailure } from '../ui/Toasts.tsx';

const usePermissions = create<Permissions>(() => ({ folders: [] }));
const setPermissions = (permissions: Permissions): void => usePermissions.setState(permissions, true);
banyan.on('sandbox.permissions', setPermissions);
void toastOnFailure(banyan.sandbox.folderPermissions()).then(
  (permissions) => permissions && setPermissions(permissions),
);

/** Returns a progress message while a large folder is being granted, which terminals and commands must wait for. */
export function usePermissionProgress(): string | undefined {
  const working = usePermissions((permissions) => permissions.working);
  return working && t('permissions.working', { path: working.path, files: working.files });
}

/**
 * Lists the folders that carry one of Banyan's Windows access control entries (ACEs), with a button that removes them.
 */
export function FolderPermissions(): ReactNode {
  const folders = usePermissions((permissions) => permissions.folders);
  const progress = usePermissionProgress();
  const [error, setError] = useState<string>();
  const [isRestoring, startRestoring] = useTransition();
  if (folders.length === 0) return null;

  function restore(): void {
    startRestoring(async () => {
      const result = await banyan.sandbox.restorePermissions();
      setError(result.ok ? undefined : result.message);
      if (result.ok) showSuccessToast(t('permissions.restored'));
    });
  }

  return (
    <>
      <details className="gaps">
        <summary className="sandbox-heading">{t('permissions.folders', { folders: folders.length })}</summary>
        <ul>
          {folders.map((path) => (
            <li key={path}>
              <PathText path={path} />
            </li>
          ))}
        </ul>
      </details>
      <div className="permissions-restore">
        <p className="faint">{t('permissions.about')}</p>
        <Button disabled={isRestoring} onClick={restore}>
          {t('permissions.restore')}
        </Button>
      </div>
      {progress && <Note tone="info">{progress}</Note>}
      {error && <Note tone="error">{error}</Note>}
    </>
  );
}
