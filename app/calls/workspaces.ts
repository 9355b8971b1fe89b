import { z } from 'zod';
import { type FolderReport, MAX_MEMBERS, type MemberSet, type Withheld, type Workspace } from '../workspace.ts';
import { id, name, path, stopRunning, takes } from './declare.ts';

/** With a `spelling`, `path` is a real path that the user was shown, and is refused if it has come to lead elsewhere. */
const folder = z.object({ path, spelling: path.optional() });
const member = folder.extend({
  access: z.enum(['write', 'read']).default('write'),
  alias: name.nullish(),
  /** Locate: the `path` of the current member that this one is, in its new place. Its sessions follow. */
  movedFrom: path.optional(),
  /** Left out, a member keeps its setting, and a new one gets the default. Main finds the path itself. */
  gitData: z.object({ writable: z.boolean() }).nullish(),
});
/** In a commit, what is left out stays as it is. */
const draft = {
  name: name.optional(),
  members: z.array(member),
  extraPaths: z.array(folder).optional(),
  readablePaths: z.array(folder).optional(),
  network: z.boolean().optional(),
};

export const workspaceCalls = {
  'workspaces.list': takes({}).gives<Workspace[]>(),
  'workspaces.create': takes(draft).gives<Workspace>(),
  'workspaces.commit': takes({ ...draft, id, revision: z.int(), stopRunning }).gives<Workspace>(),
  'workspaces.remove': takes({ id, stopRunning }).gives(),
  'workspaces.reorder': takes({ ids: z.array(id) }).gives(),
  /** The latest sets of members, newest first. */
  'workspaces.history': takes({ id }).gives<MemberSet[]>(),
  'workspaces.resolveByPath': takes({ path }).gives<Workspace[]>(),
  /** Takes paths as people paste them: quoted, with `~`, a trailing slash or `file://`. Stores nothing. */
  'workspaces.inspectFolders': takes({ paths: z.array(path).max(MAX_MEMBERS) }).gives<FolderReport[]>(),
  /** The same for readable paths, which may be files too. */
  'workspaces.inspectReadable': takes({ paths: z.array(path).max(MAX_MEMBERS) }).gives<FolderReport[]>(),
  /** Looks at the disk now. */
  'workspaces.withheld': takes({ id }).gives<readonly Withheld[]>(),
  /** Bytes in the private temp and tool caches. */
  'workspaces.scratchSize': takes({ id }).gives<number>(),
  'workspaces.clearScratch': takes({ id, stopRunning }).gives(),
} as const;

export interface WorkspaceEvents {
  'workspaces.changed': readonly Workspace[];
}
