import { ancestorsOf } from '../../app/paths.ts';
import { MAX_NAME_LENGTH } from '../../app/workspace.ts';
import { banyan, t } from '../bridge.ts';
import { editDraft, editRows, type Opening, openEditor, setRejections, setTyped, useEditor } from '../state/editor.ts';
import { addFolder, isListed, type ListName, splitPaths } from '../state/workspace-draft.ts';
import { showErrorToast, toastOnFailure } from '../ui/Toasts.tsx';
import { type Offer, offersOf, readableOffersOf } from './inspect-paths.ts';

export const duplicate = (spelling: string): string => t('editor.duplicate', { path: spelling });

function addOffers(list: ListName, offers: readonly Offer[]): void {
  const messages: string[] = [];
  editRows(list, (rows) =>
    offers
      .flatMap(({ reports }) => reports)
      .reduce((listed, report) => {
        if (!report.ok) messages.push(report.message);
        else if (isListed(listed, report.path)) messages.push(duplicate(report.spelling));
        return report.ok ? addFolder(listed, report) : listed;
      }, rows),
  );
  setRejections(list, messages);
  const { draft } = useEditor.getState();
  const name = offers.find((offer) => offer.name)?.name;
  if (name && draft?.name === '' && !draft.base) editDraft({ name: name.slice(0, MAX_NAME_LENGTH) });
}

const offersFor = (list: ListName, paths: readonly string[]): Promise<Offer[]> =>
  list === 'readablePaths' ? readableOffersOf(paths) : offersOf(paths, { readsFiles: list === 'members' });

export async function addPaths(list: ListName, paths: readonly string[]): Promise<void> {
  if (paths.length > 0) addOffers(list, await offersFor(list, paths));
}

/** It starts beside the folder that is being located or, when adding, beside the primary. */
export async function pickFolders(located?: string): Promise<string[]> {
  const beside = located ?? useEditor.getState().draft?.members[0]?.path;
  const title = located ? t('editor.locateTitle', { path: located }) : t('editor.addFolder');
  const defaultPath = ancestorsOf(beside ?? '').at(-1);
  return (await toastOnFailure(banyan.desktop.pickFolders({ multiple: !located, title, defaultPath }))) ?? [];
}

/**
 * Adds what is in the path box. Lines that are of no use stay there to be corrected. True if all were folders: what a
 * workspace file adds has to be seen before it is saved.
 */
export async function addTyped(list: ListName): Promise<boolean> {
  const text = useEditor.getState().typed[list];
  const lines = splitPaths(text);
  if (lines.length === 0) return true;
  const offers = await offersFor(list, lines);
  const wrong = lines.filter((_, index) => !offers[index]?.isUsable);
  // The user may have typed on while the disk was asked.
  const now = useEditor.getState().typed[list];
  if (now.startsWith(text)) setTyped(list, [...wrong, ...splitPaths(now.slice(text.length))].join('\n'));
  addOffers(list, offers);
  return offers.every(({ isUsable, name }) => isUsable && name === undefined);
}

/** Opens the editor with these added. If none is of any use, the user only hears why. */
export function openOffers(offers: readonly Offer[], opening: Opening = {}): void {
  if (offers.some(({ isUsable }) => isUsable)) {
    if (!useEditor.getState().draft) openEditor(opening);
    addOffers('members', offers);
  } else {
    for (const report of offers.flatMap(({ reports }) => reports)) if (!report.ok) showErrorToast(report.message);
  }
}

/** The same for paths: folders, and `.code-workspace` files. */
export async function proposeFolders(paths: readonly string[], opening: Opening = {}): Promise<void> {
  openOffers(await offersOf(paths), opening);
}
