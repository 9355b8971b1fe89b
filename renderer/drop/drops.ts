import { create } from 'zustand';
import { banyan, t } from '../bridge.ts';
import { attach } from '../composer/attach.ts';
import { addPaths, proposeFolders, useEditor } from '../editor/store.ts';
import { showProblem } from '../ui/Toasts.tsx';

/** Where dragged folders would go: into the open editor, into the message, into a workspace, or into a new one. */
type DropTarget = 'editor' | 'composer' | 'window' | `workspace:${string}`;

const useDrop = create<{ readonly target?: DropTarget }>(() => ({}));

export function useIsDropTarget(target: DropTarget): boolean {
  return useDrop((state) => state.target === target);
}

function workspaceUnder({ target }: DragEvent): string | undefined {
  return target instanceof Element ? target.closest<HTMLElement>('[data-workspace]')?.dataset.workspace : undefined;
}

function targetOf(event: DragEvent): DropTarget {
  if (useEditor.getState().draft) return 'editor';
  if (event.target instanceof Element && event.target.closest('.composer')) return 'composer';
  const id = workspaceUnder(event);
  return id ? `workspace:${id}` : 'window';
}

function onDrag(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  event.dataTransfer.dropEffect = 'copy';
  useDrop.setState({ target: targetOf(event) });
}

function onDrop(event: DragEvent): void {
  useDrop.setState({ target: undefined });
  if (!event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  const paths = [...event.dataTransfer.files].flatMap((file) => {
    const path = banyan.pathOf(file);
    if (!path) showProblem(t('drop.notOnDisk', { name: file.name }));
    return path || [];
  });
  if (targetOf(event) === 'editor') void addPaths('members', paths);
  else if (targetOf(event) === 'composer') void attach(paths);
  else void proposeFolders(paths, { workspaceId: workspaceUnder(event) });
}

export function watchDrops(): void {
  window.addEventListener('dragenter', onDrag);
  window.addEventListener('dragover', onDrag);
  window.addEventListener('drop', onDrop);
  window.addEventListener('dragleave', ({ relatedTarget }) => {
    // Leaving one element for another is followed by more `dragover`; only leaving the window has nowhere to go.
    if (relatedTarget === null) useDrop.setState({ target: undefined });
  });
}
