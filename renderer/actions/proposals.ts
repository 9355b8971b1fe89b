// Paths that arrive whatever the user is doing: from a command line, the dock or a menu.
import { create } from 'zustand';
import { banyan } from '../bridge.ts';
import { closeEditor, isUntouched, useEditor } from '../state/editor.ts';
import { getSelected, select } from '../state/selection.ts';
import { setFolded } from '../state/sidebar.ts';
import { toastOnFailure } from '../ui/Toasts.tsx';
import { openOffers } from './editor.ts';
import { offersOf } from './inspect-paths.ts';

type Proposal = readonly string[];

/** Those that found a draft being edited. Each has its turn when the editor closes. */
export const useWaiting = create<{ readonly proposals: readonly Proposal[] }>(() => ({ proposals: [] }));

/** The workspace that holds all of these folders. Of several, the one whose member is nearest to the first. */
async function holderOf(paths: readonly string[]): Promise<string | undefined> {
  const [first, ...others] = await Promise.all(
    paths.map((path) => toastOnFailure(banyan.workspaces.resolveByPath({ path }))),
  );
  return first?.find(({ id }) => others.every((holders) => holders?.some((holder) => holder.id === id)))?.id;
}

export async function propose(paths: Proposal): Promise<void> {
  const offers = await offersOf(paths);
  const areFolders = offers.every(({ isUsable, name }) => isUsable && name === undefined);
  const workspaceId = areFolders ? await holderOf(paths) : undefined;
  const isUsable = offers.some((offer) => offer.isUsable);
  if (isUsable && isUntouched()) closeEditor();
  if (workspaceId) {
    if (getSelected().workspace?.id !== workspaceId) await select({ workspaceId });
    setFolded(workspaceId, false);
  } else if (isUsable && useEditor.getState().draft) {
    useWaiting.setState(({ proposals }) => ({ proposals: [...proposals, paths] }));
  } else {
    openOffers(offers);
  }
}

export function watchProposals(): void {
  let turn = Promise.resolve();
  const inTurn = (proposals: readonly Proposal[] = []): void => {
    for (const paths of proposals) turn = turn.then(() => propose(paths));
  };
  const take = (): void => void toastOnFailure(banyan.proposals.take()).then(inTurn);
  banyan.on('proposals.arrived', take);
  take();
  // They are looked at afresh: the draft that has just been saved may hold them.
  useEditor.subscribe(({ draft }, before) => {
    if (draft || !before.draft) return;
    inTurn(useWaiting.getState().proposals);
    useWaiting.setState({ proposals: [] });
  });
}
