// Paths that arrive whatever the user is doing: from a command line, the dock or a menu.
import PQueue from 'p-queue';
import { create } from 'zustand';
import { banyan } from '../bridge.ts';
import { closeEditor, isUntouched, useEditor } from '../state/editor.ts';
import { getSelected, select } from '../state/selection.ts';
import { setFolded } from '../state/sidebar.ts';
import { toastOnFailure } from '../ui/Toasts.tsx';
import { openEditorWith } from './editor.ts';
import { inspectCandidates } from './inspect-paths.ts';

type Proposal = readonly string[];

/** Those that found a draft being edited. Each has its turn when the editor closes. */
export const useDeferredProposals = create<{ readonly proposals: readonly Proposal[] }>(() => ({ proposals: [] }));

/** The workspace that holds all of these folders. Of several, the one whose member is nearest to the first. */
async function findWorkspaceContaining(paths: readonly string[]): Promise<string | undefined> {
  const [first, ...others] = await Promise.all(
    paths.map((path) => toastOnFailure(banyan.workspaces.resolveByPath({ path }))),
  );
  return first?.find(({ id }) => others.every((workspaces) => workspaces?.some((workspace) => workspace.id === id)))
    ?.id;
}

export async function propose(paths: Proposal): Promise<void> {
  const candidates = await inspectCandidates(paths);
  const areFolders = candidates.every(({ isUsable, name }) => isUsable && name === undefined);
  const workspaceId = areFolders ? await findWorkspaceContaining(paths) : undefined;
  const isUsable = candidates.some((candidate) => candidate.isUsable);
  if (isUsable && isUntouched()) closeEditor();
  if (workspaceId) {
    if (getSelected().workspace?.id !== workspaceId) await select({ workspaceId });
    setFolded(workspaceId, false);
  } else if (isUsable && useEditor.getState().draft) {
    useDeferredProposals.setState(({ proposals }) => ({ proposals: [...proposals, paths] }));
  } else {
    openEditorWith(candidates);
  }
}

export function watchProposals(): void {
  // One at a time, because each proposal depends on whether the previous one opened the editor.
  const queue = new PQueue({ concurrency: 1 });
  const enqueue = (proposals: readonly Proposal[] = []): void => {
    for (const paths of proposals) void queue.add(() => propose(paths));
  };
  const take = (): void => void toastOnFailure(banyan.proposals.take()).then(enqueue);
  banyan.on('proposals.arrived', take);
  take();
  // They are looked at afresh: the draft that has just been saved may hold them.
  useEditor.subscribe(({ draft }, before) => {
    if (draft || !before.draft) return;
    enqueue(useDeferredProposals.getState().proposals);
    useDeferredProposals.setState({ proposals: [] });
  });
}
