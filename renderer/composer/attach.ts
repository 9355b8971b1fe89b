import { proposeFolders } from '../actions/editor.ts';
import { inspectFolders } from '../actions/inspect-paths.ts';
import { mentionForPath } from '../state/mentions.ts';
import { getSelected } from '../state/selection.ts';
import { appendToDraft } from './drafts.ts';

/** What a member holds becomes a mention. Any other file is only named, and any other folder is proposed as a member. */
export async function attach(paths: readonly string[]): Promise<void> {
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
