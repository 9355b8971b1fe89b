import { arrayMove } from '@dnd-kit/sortable';
import type { CallInput } from '../../app/bridge.ts';
import type { Translate } from '../../app/messages/index.ts';
import { networkPolicyOf, toStoredNetwork } from '../../app/network.ts';
import { baseName, samePath } from '../../app/paths.ts';
import type { FolderReport, Member, MovedMember, Scope, Workspace } from '../../app/workspace.ts';

export type Folder = Extract<FolderReport, { ok: true }> & Partial<Pick<Member, 'alias' | 'access'>>;

/** A member, an extra path or a readable path. Its `path` identifies it within its list. */
export interface Row extends MovedMember {
  /** Added in this draft, and wide enough to ask about. */
  readonly broad?: boolean;
}

export const LIST_NAMES = ['members', 'extraPaths', 'readablePaths'] as const;
export type ListName = (typeof LIST_NAMES)[number];

export interface Draft extends Scope {
  /** The workspace as it was when editing began. A new one has none. */
  readonly base: Workspace | undefined;
  readonly name: string;
  readonly members: readonly Row[];
  readonly extraPaths: readonly Row[];
  readonly readablePaths: readonly Row[];
}

export function beginDraft(base?: Workspace): Draft {
  return {
    base,
    name: base?.name ?? '',
    members: base?.members ?? [],
    extraPaths: base?.extraPaths.map((extra) => ({ ...extra, access: 'write' })) ?? [],
    readablePaths: base?.readablePaths.map((readable) => ({ ...readable, access: 'read' })) ?? [],
    network: networkPolicyOf(base ?? {}),
  };
}

export function isListed(rows: readonly Row[], path: string): boolean {
  return rows.some((row) => samePath(row.path, path));
}

/** A folder that is listed already stays as it is. */
export function addFolder(rows: readonly Row[], folder: Folder): readonly Row[] {
  const { path, spelling, broad, gitData, alias, access = 'write' } = folder;
  return isListed(rows, path) ? rows : [...rows, { path, spelling, broad, gitData, access, alias }];
}

export function removeRow(rows: readonly Row[], path: string): readonly Row[] {
  return rows.filter((row) => !samePath(row.path, path));
}

export function changeRow(rows: readonly Row[], path: string, change: Partial<Row>): readonly Row[] {
  return rows.map((row) => (samePath(row.path, path) ? { ...row, ...change } : row));
}

/** A position past either end moves nothing. */
export function moveRow(rows: readonly Row[], path: string, to: number): readonly Row[] {
  const from = rows.findIndex((row) => samePath(row.path, path));
  return from < 0 || to < 0 || to >= rows.length ? rows : arrayMove([...rows], from, to);
}

/** A row for `folder`, with the choices that were made for `old`. */
function withSettingsOf({ access, alias, gitData: old }: Member, { path, spelling, broad, gitData }: Folder): Row {
  const chosen = gitData && old?.kind === gitData.kind ? { ...gitData, writable: old.writable } : gitData;
  return { path, spelling, broad, access, alias, gitData: chosen };
}

/**
 * Points a row at another folder, keeping its place, alias and access. Undefined if another row has that folder.
 * `isStored`: the workspace has a member at `from`, whose sessions are to follow.
 */
export function relocateRow(
  rows: readonly Row[],
  from: string,
  folder: Folder,
  isStored = false,
): readonly Row[] | undefined {
  if (isListed(removeRow(rows, from), folder.path)) return undefined;
  return rows.map((row) => {
    if (!samePath(row.path, from)) return row;
    const origin = row.movedFrom ?? (isStored ? row.path : undefined);
    return { ...withSettingsOf(row, folder), movedFrom: origin === folder.path ? undefined : origin };
  });
}

/** The row for a member of an earlier set, given what its path is now, or why it cannot have one. */
export function restoreRow(old: Member, report: FolderReport, current: readonly Member[], t: Translate): Row | string {
  // One that is still a member keeps its pin, even while its drive is away.
  const currentMember = current.find(({ path }) => samePath(path, old.path));
  if (currentMember) return withSettingsOf(old, { ...currentMember, ok: true, broad: false });
  if (report.ok && samePath(report.path, old.path)) return withSettingsOf(old, { ...report, spelling: old.spelling });
  const reason = report.ok ? t('failure.leadsElsewhere', { path: old.path, target: report.path }) : report.message;
  return t('editor.skipped', { name: old.alias ?? baseName(old.spelling), reason });
}

export function broadRows({ members, extraPaths }: Draft): Row[] {
  return [...members, ...extraPaths].filter(({ broad, access }) => broad && access === 'write');
}

/** What `workspaces.create` and `workspaces.commit` are sent. */
export function toRequest({
  name,
  members,
  extraPaths,
  readablePaths,
  network,
}: Draft): CallInput<'workspaces.create'> {
  return {
    name: name.trim(),
    members: members.map(({ path, spelling, access, alias, gitData, movedFrom }) => ({
      path,
      spelling,
      movedFrom,
      access,
      alias: alias?.trim() || null,
      // Git data that the editor showed no switch for is not granted, whatever main finds there now.
      gitData: { writable: gitData?.writable ?? false },
    })),
    extraPaths: extraPaths.map(({ path, spelling }) => ({ path, spelling })),
    readablePaths: readablePaths.map(({ path, spelling }) => ({ path, spelling })),
    ...toStoredNetwork(network),
  };
}

export function isEdited(draft: Draft): boolean {
  return JSON.stringify(toRequest(draft)) !== JSON.stringify(toRequest(beginDraft(draft.base)));
}

/** One path a line. File managers end their lists with a blank one. */
export function splitPaths(text: string): string[] {
  return text.split(/[\r\n]+/).flatMap((line) => line.trim() || []);
}
