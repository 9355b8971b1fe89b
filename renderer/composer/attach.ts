import { inspect } from '../editor/offers.ts';
import { proposeFolders } from '../editor/store.ts';
import { currentPlace } from '../model/selection.ts';
import { mentionAt } from '../search/mentions.ts';
import { appendToDraft } from './drafts.ts';

/** What a member holds becomes a mention. Any other file is only named, and any other folder is proposed as a member. */
export async function attach(paths: readonly string[]): Promise<void> {
  const place = currentPlace();
  const { workspace } = place;
  const reports = await inspect(paths);
  const folders: string[] = [];
  for (const [index, path] of paths.entries()) {
    const isFolder = reports[index]?.ok === true;
    const mention = workspace && mentionAt(workspace, path, isFolder);
    if (isFolder && !mention) folders.push(path);
    else appendToDraft(place, mention ?? path);
  }
  await proposeFolders(folders, { workspaceId: workspace?.id });
}
