// Asks main what some paths would add to a workspace draft. Nothing in this file changes the draft.
import { baseName } from '../../app/paths.ts';
import { type FolderReport, MAX_MEMBERS, WORKSPACE_EXTENSION } from '../../app/workspace.ts';
import { banyan, t } from '../bridge.ts';

const WORKSPACE_FILE = new RegExp(`\\.${WORKSPACE_EXTENSION}$`, 'i');

/** What one path would add to a draft: a folder, or the entries of a workspace file. */
export interface Candidate {
  readonly reports: readonly (FolderReport & { readonly alias?: string; readonly access?: 'read' })[];
  /** False if the path is neither a folder nor a workspace file. Its single report then says why. */
  readonly isUsable: boolean;
  /** A workspace file's name, without the extension. */
  readonly name?: string;
}

const failedReport = (spelling: string, message: string): FolderReport => ({ ok: false, spelling, message });

/** Asks main about each path, and returns one report for each, in order. */
export async function inspectFolders(
  paths: readonly string[],
  call = banyan.workspaces.inspectFolders,
): Promise<FolderReport[]> {
  const reports: FolderReport[] = [];
  // A call accepts at most MAX_MEMBERS paths. The draft may list more, so that the user can choose which to remove.
  for (let start = 0; start < paths.length; start += MAX_MEMBERS) {
    const batch = paths.slice(start, start + MAX_MEMBERS);
    const result = await call({ paths: batch });
    reports.push(...(result.ok ? result.value : batch.map((spelling) => failedReport(spelling, result.message))));
  }
  return reports;
}

async function inspectWorkspaceFile(path: string): Promise<Candidate> {
  const result = await banyan.workspaces.draftFromFile({ path });
  if (!result.ok) return { reports: [failedReport(path, result.message)], isUsable: false };
  const { members, skipped } = result.value;
  if (members.length + skipped.length === 0) {
    return { reports: [failedReport(path, t('editor.fileIsEmpty', { path }))], isUsable: false };
  }
  const found = await inspectFolders(members.map((member) => member.path));
  const reports = [
    ...found.map((report, index) => ({ ...report, alias: members[index]?.alias, access: members[index]?.access })),
    ...skipped.map(({ path: entry, alias, reason }) =>
      failedReport(entry, t('editor.skipped', { name: alias ?? baseName(entry), reason })),
    ),
  ];
  return { reports, isUsable: true, name: baseName(path).replace(WORKSPACE_FILE, '') };
}

/** Inspects paths for the list of readable paths, and returns one candidate for each, in order. */
export async function inspectReadableCandidates(paths: readonly string[]): Promise<Candidate[]> {
  const reports = await inspectFolders(paths, banyan.workspaces.inspectReadable);
  return reports.map((report) => ({ reports: [report], isUsable: report.ok }));
}

/** Returns one candidate for each path, in order. With `readsFiles`, a workspace file is expanded into its entries. */
export async function inspectCandidates(paths: readonly string[], { readsFiles = true } = {}): Promise<Candidate[]> {
  return Promise.all(
    (await inspectFolders(paths)).map((report) =>
      readsFiles && !report.ok && WORKSPACE_FILE.test(report.spelling)
        ? inspectWorkspaceFile(report.spelling)
        : { reports: [report], isUsable: report.ok },
    ),
  );
}
