import { create } from 'zustand';
import type { Session } from '../../app/session.ts';
import { useAppState, workspaceOf } from './app-state.ts';
import { checkWithheld } from './withheld.ts';
import { beginDraft, changeRow, type Draft, isEdited, type ListName, type Row } from './workspace-draft.ts';

interface EditorError {
  readonly message: string;
  /** Puts it on the row that has this path or spelling. */
  readonly path?: string;
}

interface EditorState {
  /** The editor is open while there is one. */
  readonly draft: Draft | undefined;
  /** What is in each list's path box and has not been added yet. */
  readonly typed: Readonly<Record<ListName, string>>;
  /** Why the paths last offered to each list were turned away. Undefined until some are offered. */
  readonly rejections: Readonly<Partial<Record<ListName, readonly string[]>>>;
  readonly error: EditorError | undefined;
  readonly saving: boolean;
  /** An unassigned session that the new workspace is being made for. */
  readonly sessionToMove: Session | undefined;
}

const CLOSED: EditorState = {
  draft: undefined,
  typed: { members: '', extraPaths: '', readablePaths: '' },
  rejections: {},
  error: undefined,
  saving: false,
  sessionToMove: undefined,
};

export const useEditor = create<EditorState>(() => CLOSED);

export interface EditorOptions {
  /** Left out for a new workspace. */
  readonly workspaceId?: string;
  readonly sessionToMove?: Session;
}

export function openEditor({ workspaceId, sessionToMove }: EditorOptions = {}): void {
  const base = workspaceOf(useAppState.getState(), workspaceId ?? null);
  useEditor.setState({ ...CLOSED, draft: beginDraft(base), sessionToMove });
  if (base) void checkWithheld(base.id);
}

export function closeEditor(): void {
  useEditor.setState(CLOSED);
}

export function editDraft(change: Partial<Draft>): void {
  useEditor.setState(({ draft }) => ({ draft: draft && { ...draft, ...change }, error: undefined }));
}

export function editRows(list: ListName, edit: (rows: readonly Row[]) => readonly Row[]): void {
  const { draft } = useEditor.getState();
  if (draft) editDraft({ [list]: edit(draft[list]) });
}

export function editMember(path: string, change: Partial<Row>): void {
  editRows('members', (rows) => changeRow(rows, path, change));
}

export function setRejections(list: ListName, messages: readonly string[]): void {
  useEditor.setState(({ rejections }) => ({ rejections: { ...rejections, [list]: [...new Set(messages)] } }));
}

export function setTyped(list: ListName, text: string): void {
  useEditor.setState(({ typed }) => ({ typed: { ...typed, [list]: text } }));
  if (useEditor.getState().rejections[list]?.length) setRejections(list, []);
}

/** Whether closing the editor would lose nothing. */
export function isUntouched(): boolean {
  const { draft, typed } = useEditor.getState();
  return !(draft && isEdited(draft)) && Object.values(typed).every((text) => text.trim() === '');
}

export function isErrorOfRow({ path, spelling }: Row, error: EditorError | undefined): boolean {
  return error?.path === path || error?.path === spelling;
}
