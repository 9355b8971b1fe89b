import { Menu } from 'electron';

/**
 * Electron's default menu takes Ctrl+R, Ctrl+W and others that a shell needs. macOS needs one all the same: there,
 * copy and paste work only through it.
 */
export function installMenu(): void {
  const roles = [{ role: 'appMenu' }, { role: 'editMenu' }, { role: 'windowMenu' }] as const;
  Menu.setApplicationMenu(process.platform === 'darwin' ? Menu.buildFromTemplate([...roles]) : null);
}
