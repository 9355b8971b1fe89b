import { isWithin, rebased, samePath } from '../../app/paths.ts';
import { editRows, useEditor } from '../state/editor.ts';
import { isListed, type ListName, relocateRow } from '../state/workspace-draft.ts';
import { duplicateMessage, pickFolders } from './editor.ts';
import { inspectFolders } from './inspect-paths.ts';

/**
 * Runs Locate: asks the user for the new location of the folder at `from`, and points the folder's row there. Nested
 * rows move too: if `/old` moves to `/new`, the row `/old/lib` becomes `/new/lib`, provided that `/old/lib` is gone and
 * `/new/lib` exists.
 */
export async function locate(list: ListName, from: string): Promise<void> {
  const [picked] = await inspectFolders(await pickFolders(from));
  const { draft } = useEditor.getState();
  if (!picked || !draft) return;
  if (!picked.ok || !relocateRow(draft[list], from, picked)) {
    useEditor.setState({
      error: { path: from, message: picked.ok ? duplicateMessage(picked.spelling) : picked.message },
    });
    return;
  }

  const inner = draft[list].map(({ path }) => path).filter((path) => isWithin(path, from) && !samePath(path, from));
  const [before, after] = await Promise.all([
    inspectFolders(inner),
    inspectFolders(inner.map((path) => rebased(path, from, picked.spelling))),
  ]);
  const nestedMoves = inner.flatMap((path, index) => {
    const [old, now] = [before[index], after[index]];
    const isGone = !old?.ok || !samePath(old.path, path);
    // A symlink at the new path is not accepted, because it leads to a folder that the user has not picked.
    return isGone && now?.ok && samePath(now.path, rebased(path, from, picked.path)) ? [{ path, folder: now }] : [];
  });
  const stored = draft.base?.members ?? [];
  editRows(list, (rows) =>
    [{ path: from, folder: picked }, ...nestedMoves].reduce(
      (moved, { path, folder }) =>
        relocateRow(moved, path, folder, list === 'members' && isListed(stored, path)) ?? moved,
      rows,
    ),
  );
}
