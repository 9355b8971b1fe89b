import { create } from 'zustand';
import type { Session } from '../../app/session.ts';
import { type FolderReport, MAX_MEMBERS } from '../../app/workspace.ts';
import { banyan, shownPath, t } from '../bridge.ts';
import { useModel, workspaceOf } from '../model/store.ts';
import { checkWithheld } from '../model/withheld.ts';
import { reported, showProblem } from '../ui/Toasts.tsx';
import {
  addFolder,
  beginDraft,
  changeRow,
  type Draft,
  isListed,
  type ListName,
  type Row,
  relocateRow,
  splitPaths,
} from './draft.ts';

export interface Problem {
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
  readonly problem: Problem | undefined;
  readonly saving: boolean;
  /** An unassigned session that the new workspace is being made for. */
  readonly adopting: Session | undefined;
}

const CLOSED: EditorState = {
  draft: undefined,
  typed: { members: '', extraPaths: '' },
  rejections: {},
  problem: undefined,
  saving: false,
  adopting: undefined,
};

export const useEditor = create<EditorState>(() => CLOSED);

interface Opening {
  /** Left out for a new workspace. */
  readonly workspaceId?: string;
  readonly adopting?: Session;
}

export function openEditor({ workspaceId, adopting }: Opening = {}): void {
  const base = workspaceOf(useModel.getState(), workspaceId ?? null);
  useEditor.setState({ ...CLOSED, draft: beginDraft(base), adopting });
  if (base) void checkWithheld(base.id);
}

export function closeEditor(): void {
  useEditor.setState(CLOSED);
}

export function editDraft(change: Partial<Draft>): void {
  useEditor.setState(({ draft }) => ({ draft: draft && { ...draft, ...change }, problem: undefined }));
}

export function editRows(list: ListName, edit: (rows: readonly Row[]) => readonly Row[]): void {
  const { draft } = useEditor.getState();
  if (draft) editDraft({ [list]: edit(draft[list]) });
}

export function editMember(path: string, change: Partial<Row>): void {
  editRows('members', (rows) => changeRow(rows, path, change));
}

function setRejections(list: ListName, messages: readonly string[]): void {
  useEditor.setState(({ rejections }) => ({ rejections: { ...rejections, [list]: [...new Set(messages)] } }));
}

export function setTyped(list: ListName, text: string): void {
  useEditor.setState(({ typed }) => ({ typed: { ...typed, [list]: text } }));
  if (text === '') setRejections(list, []);
}

/** One report for each path, in order. */
async function inspect(paths: readonly string[]): Promise<FolderReport[]> {
  const reports: FolderReport[] = [];
  // One call takes a full workspace's worth. Listing more lets the user choose which to drop.
  for (let start = 0; start < paths.length; start += MAX_MEMBERS) {
    const part = paths.slice(start, start + MAX_MEMBERS);
    const result = await banyan.workspaces.inspectFolders({ paths: part });
    reports.push(
      ...(result.ok
        ? result.value
        : part.map((spelling) => ({ ok: false as const, spelling, message: result.message }))),
    );
  }
  return reports;
}

const duplicate = (spelling: string): string => t('editor.duplicate', { path: shownPath(spelling) });

function addReports(list: ListName, reports: readonly FolderReport[]): void {
  const messages: string[] = [];
  editRows(list, (rows) =>
    reports.reduce((listed, report) => {
      if (!report.ok) messages.push(report.message);
      else if (isListed(listed, report.path)) messages.push(duplicate(report.spelling));
      return report.ok ? addFolder(listed, report) : listed;
    }, rows),
  );
  setRejections(list, messages);
}

export async function addPaths(list: ListName, paths: readonly string[]): Promise<void> {
  if (paths.length > 0) addReports(list, await inspect(paths));
}

export async function pickFolders(multiple = true): Promise<string[]> {
  return (await reported(banyan.desktop.pickFolders({ multiple }))) ?? [];
}

/** Adds what is in the path box. Lines that are not folders stay there to be corrected. True if none was. */
export async function addTyped(list: ListName): Promise<boolean> {
  const text = useEditor.getState().typed[list];
  const lines = splitPaths(text);
  if (lines.length === 0) return true;
  const reports = await inspect(lines);
  const wrong = lines.filter((_, index) => !reports[index]?.ok);
  // The user may have typed on while the disk was asked.
  const now = useEditor.getState().typed[list];
  if (now.startsWith(text)) setTyped(list, [...wrong, ...splitPaths(now.slice(text.length))].join('\n'));
  addReports(list, reports);
  return wrong.length === 0;
}

/** Opens the editor with these added. If none is a folder, the user only hears why. */
export async function proposeFolders(paths: readonly string[], opening: Opening = {}): Promise<void> {
  const reports = await inspect(paths);
  if (reports.some(({ ok }) => ok)) {
    if (!useEditor.getState().draft) openEditor(opening);
    addReports('members', reports);
  } else {
    for (const report of reports) if (!report.ok) showProblem(report.message);
  }
}

export async function locate(list: ListName, path: string): Promise<void> {
  const [report] = await inspect(await pickFolders(false));
  const { draft } = useEditor.getState();
  if (!report || !draft) return;
  const rows = report.ok ? relocateRow(draft[list], path, report) : undefined;
  if (rows) editDraft({ [list]: rows });
  else useEditor.setState({ problem: { path, message: report.ok ? duplicate(report.spelling) : report.message } });
}

export function isProblemOf({ path, spelling }: Row, problem: Problem | undefined): boolean {
  return problem?.path === path || problem?.path === spelling;
}
