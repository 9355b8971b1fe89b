import { proposeFolders } from '../actions/editor.ts';
import { inspectFolders } from '../actions/inspect-paths.ts';
import { mentionForPath } from '../state/mentions.ts';
import { getSelected } from '../state/selection.ts';
import { appendToDraft } from './drafts.ts';

/**
 * Adds dropped or pasted paths to the draft. A path inside a member becomes a mention. Any other file is inserted as plain
 * text, and any other folder is proposed as a new member.
 */
export async function attachPaths(paths: readonly string[]): Promise<void> {
  const selected = getSelected();
  const { workspace } = selected;
  const reports = await inspectFolders(paths);
  const folders: string[] = [];
  for (const [index, path] of paths.entries()) {
    const isFolder = reports[index]?.ok === true;
    const mention = workspace && mentionForPath(workspace, path, isFolder);
    if (isFolder && !mention) folders.push(path);
    else appendToDraft(selected, mention ?? path);
  }
  await proposeFolders(folders, { workspaceId: workspace?.id });
}
