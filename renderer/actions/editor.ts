import { ancestorsOf } from '../../app/paths.ts';
import { MAX_NAME_LENGTH } from '../../app/workspace.ts';
import { banyan, t } from '../bridge.ts';
import {
  type EditorOptions,
  editDraft,
  editRows,
  openEditor,
  setRejections,
  setTyped,
  useEditor,
} from '../state/editor.ts';
import { addFolder, isListed, type ListName, splitPaths } from '../state/workspace-draft.ts';
import { showErrorToast, toastOnFailure } from '../ui/Toasts.tsx';
import { type Candidate, inspectCandidates, inspectReadableCandidates } from './inspect-paths.ts';

export const duplicateMessage = (spelling: string): string => t('editor.duplicate', { path: spelling });

function addCandidates(list: ListName, candidates: readonly Candidate[]): void {
  const messages: string[] = [];
  editRows(list, (rows) =>
    candidates
      .flatMap(({ reports }) => reports)
      .reduce((listed, report) => {
        if (!report.ok) messages.push(report.message);
        else if (isListed(listed, report.path)) messages.push(duplicateMessage(report.spelling));
        return report.ok ? addFolder(listed, report) : listed;
      }, rows),
  );
  setRejections(list, messages);
  const { draft } = useEditor.getState();
  const name = candidates.find((candidate) => candidate.name)?.name;
  if (name && draft?.name === '' && !draft.base) editDraft({ name: name.slice(0, MAX_NAME_LENGTH) });
}

const inspectFor = (list: ListName, paths: readonly string[]): Promise<Candidate[]> =>
  list === 'readablePaths'
    ? inspectReadableCandidates(paths)
    : inspectCandidates(paths, { readsFiles: list === 'members' });

export async function addPaths(list: ListName, paths: readonly string[]): Promise<void> {
  if (paths.length > 0) addCandidates(list, await inspectFor(list, paths));
}

/**
 * Opens the system's folder picker. It starts in the parent of `missingPath`, the folder that Locate is looking for, or
 * else in the parent of the primary.
 */
export async function pickFolders(missingPath?: string): Promise<string[]> {
  const sibling = missingPath ?? useEditor.getState().draft?.members[0]?.path;
  const title = missingPath ? t('editor.locateTitle', { path: missingPath }) : t('editor.addFolder');
  const defaultPath = ancestorsOf(sibling ?? '').at(-1);
  return (await toastOnFailure(banyan.desktop.pickFolders({ multiple: !missingPath, title, defaultPath }))) ?? [];
}

/**
 * Adds the paths typed in a list's path box. Invalid lines stay in the box, to be corrected. Resolves to true only if
 * every line was a folder, because the user must see what a workspace file adds before saving it.
 */
export async function addTypedPaths(list: ListName): Promise<boolean> {
  const text = useEditor.getState().typed[list];
  const lines = splitPaths(text);
  if (lines.length === 0) return true;
  const candidates = await inspectFor(list, lines);
  const invalid = lines.filter((_, index) => !candidates[index]?.isUsable);
  // The user may have kept typing while main inspected the paths.
  const now = useEditor.getState().typed[list];
  if (now.startsWith(text)) setTyped(list, [...invalid, ...splitPaths(now.slice(text.length))].join('\n'));
  addCandidates(list, candidates);
  return candidates.every(({ isUsable, name }) => isUsable && name === undefined);
}

/** Opens the editor with the candidates added as members. If none is usable, this only shows toasts that say why. */
export function openEditorWith(candidates: readonly Candidate[], options: EditorOptions = {}): void {
  if (candidates.some(({ isUsable }) => isUsable)) {
    if (!useEditor.getState().draft) openEditor(options);
    addCandidates('members', candidates);
  } else {
    for (const report of candidates.flatMap(({ reports }) => reports)) if (!report.ok) showErrorToast(report.message);
  }
}

/** Opens the editor with these folders, or the folders in these `.code-workspace` files, added as members. */
export async function proposeFolders(paths: readonly string[], options: EditorOptions = {}): Promise<void> {
  openEditorWith(await inspectCandidates(paths), options);
}
