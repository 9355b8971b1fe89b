import { type NetworkPolicy, networkPolicyOf, type StoredNetwork, toStoredNetwork } from './network.ts';

export const MAX_MEMBERS = 256;
export const MAX_EXTRA_PATHS = 64;
export const MAX_READABLE_PATHS = 64;
export const MAX_NAME_LENGTH = 200;

export const WORKSPACE_EXTENSION = 'code-workspace';

export type Access = 'write' | 'read';

/** A directory as it was when it was granted. */
export interface PinnedPath {
  /** The native realpath. Grants use this one. */
  readonly path: string;
  /** The absolute path as the user gave it, perhaps through a link. The window shows this one. */
  readonly spelling: string;
}

/** A repository's data that lies outside the member that needs it. */
export interface GitData {
  /** `own`: the member is a linked worktree or a submodule. `enclosing`: a repository that merely holds the member. */
  readonly kind: 'own' | 'enclosing';
  readonly path: string;
  readonly writable: boolean;
}

export interface Member extends PinnedPath {
  readonly access: Access;
  readonly alias?: string;
  readonly gitData?: GitData;
}

/** A member as a commit gives it. */
export interface MovedMember extends Member {
  /** The path that it had until Locate pointed it here. */
  readonly movedFrom?: string;
}

/** An entry of a workspace's history: its members as one commit left them. */
export interface MemberSet {
  readonly revision: number;
  readonly at: number;
  readonly members: readonly MovedMember[];
}

/** What a `.code-workspace` file proposes. */
export interface FileDraft {
  readonly members: readonly { readonly path: string; readonly alias?: string; readonly access?: 'read' }[];
  /** `path` is as the file has it. `reason` is a sentence in the user's language. */
  readonly skipped: readonly { readonly path: string; readonly alias?: string; readonly reason: string }[];
}

/** The part of a workspace that grants derive from. */
export interface Scope {
  /** Ordered. The first is the primary. */
  readonly members: readonly Member[];
  /** Writable, but not members: an SDK or a shared build cache, say. */
  readonly extraPaths: readonly PinnedPath[];
  /** Files and folders in the hidden part of the home that the agent may read all the same. */
  readonly readablePaths: readonly PinnedPath[];
  readonly network: NetworkPolicy;
}

/** What a commit asks for. */
export interface NextScope extends Scope {
  readonly members: readonly MovedMember[];
}

/** A scope in the form that the store and the bridge use. */
export interface StoredScope extends Omit<Scope, 'network'>, StoredNetwork {}

export function scopeOf(stored: StoredScope): Scope {
  const { members, extraPaths, readablePaths } = stored;
  return { members, extraPaths, readablePaths, network: networkPolicyOf(stored) };
}

export function toStoredScope({ members, extraPaths, readablePaths, network }: NextScope): StoredScope {
  const unmoved = members.map(({ movedFrom: _, ...member }) => member);
  return { members: unmoved, extraPaths, readablePaths, ...toStoredNetwork(network) };
}

export interface Workspace extends StoredScope {
  readonly id: string;
  readonly name: string;
  readonly revision: number;
  /** The path the workspace was created with. It never changes and grants nothing. */
  readonly anchor: string;
  readonly formerDirectories: readonly string[];
}

/** The reasons why a member is not granted right now. The other members go on working. */
export const WITHHELD_REASONS = [
  'missing',
  // Its path now leads somewhere else.
  'moved',
  'unreadable',
  // It is part of Banyan itself.
  'protected',
  // It holds something that must stay out of reach, and this backend cannot exclude a subtree.
  'holds-protected',
  'holds-read-only',
  // The backend cannot make it writable: a drive's root, or a folder whose ACL the user may not change.
  'not-grantable',
] as const;
export type WithheldReason = (typeof WITHHELD_REASONS)[number];

export interface Withheld {
  readonly path: string;
  readonly reason: WithheldReason;
}

/** What a typed, dropped or picked path would be as a member. */
export type FolderReport =
  | (PinnedPath & {
      readonly ok: true;
      /** A drive's root, a home directory or one above it, or a credential store: granting it asks for confirmation. */
      readonly broad: boolean;
      /** With `writable` at its default. */
      readonly gitData?: GitData;
    })
  | { readonly ok: false; readonly spelling: string; readonly message: string };
