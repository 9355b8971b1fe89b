// What paths would add to a draft. Nothing here changes one.
import { baseName } from '../../app/paths.ts';
import { type FolderReport, MAX_MEMBERS, WORKSPACE_EXTENSION } from '../../app/workspace.ts';
import { banyan, t } from '../bridge.ts';

const WORKSPACE_FILE = new RegExp(`\\.${WORKSPACE_EXTENSION}$`, 'i');

/** What one path comes to: a folder, or the entries of a workspace file. */
export interface Offer {
  readonly reports: readonly (FolderReport & { readonly alias?: string; readonly access?: 'read' })[];
  /** False when it is neither, and its one report says why. */
  readonly isUsable: boolean;
  /** A workspace file's name, without the extension. */
  readonly name?: string;
}

const refusal = (spelling: string, message: string): FolderReport => ({ ok: false, spelling, message });

/** One report for each path, in order. */
export async function inspectFolders(
  paths: readonly string[],
  call = banyan.workspaces.inspectFolders,
): Promise<FolderReport[]> {
  const reports: FolderReport[] = [];
  // One call takes a full workspace's worth. Listing more lets the user choose which to drop.
  for (let start = 0; start < paths.length; start += MAX_MEMBERS) {
    const part = paths.slice(start, start + MAX_MEMBERS);
    const result = await call({ paths: part });
    reports.push(...(result.ok ? result.value : part.map((spelling) => refusal(spelling, result.message))));
  }
  return reports;
}

async function offerOfFile(path: string): Promise<Offer> {
  const result = await banyan.workspaces.draftFromFile({ path });
  if (!result.ok) return { reports: [refusal(path, result.message)], isUsable: false };
  const { members, skipped } = result.value;
  if (members.length + skipped.length === 0) {
    return { reports: [refusal(path, t('editor.fileIsEmpty', { path }))], isUsable: false };
  }
  const found = await inspectFolders(members.map((member) => member.path));
  const reports = [
    ...found.map((report, index) => ({ ...report, alias: members[index]?.alias, access: members[index]?.access })),
    ...skipped.map(({ path: entry, alias, reason }) =>
      refusal(entry, t('editor.skipped', { name: alias ?? baseName(entry), reason })),
    ),
  ];
  return { reports, isUsable: true, name: baseName(path).replace(WORKSPACE_FILE, '') };
}

/** One offer for each readable path, in order. */
export async function readableOffersOf(paths: readonly string[]): Promise<Offer[]> {
  const reports = await inspectFolders(paths, banyan.workspaces.inspectReadable);
  return reports.map((report) => ({ reports: [report], isUsable: report.ok }));
}

/** One offer for each path, in order. */
export async function offersOf(paths: readonly string[], { readsFiles = true } = {}): Promise<Offer[]> {
  return Promise.all(
    (await inspectFolders(paths)).map((report) =>
      readsFiles && !report.ok && WORKSPACE_FILE.test(report.spelling)
        ? offerOfFile(report.spelling)
        : { reports: [report], isUsable: report.ok },
    ),
  );
}
