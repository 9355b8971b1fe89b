import { shell } from 'electron';

export async function openInEditor(path: string): Promise<void> {
  shell.showItemInFolder(path);
}
