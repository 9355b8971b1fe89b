import type { AccessRequest, ToolResult } from '../../app/agent.ts';
import { Failure } from '../../app/failure.ts';
import { deepestAt, samePath } from '../../app/paths.ts';
import type { SessionStore } from '../store/session-store.ts';
import type { WorkspaceStore } from '../store/workspace-store.ts';
import type { ToolInput } from '../tools/definitions.ts';
import type { Approvals, Permission } from '../turns/approvals.ts';
import type { Commits } from '../workspace/commit.ts';
import type { Folders } from '../workspace/folders.ts';
import { absolutePath, type CallScope, type Toolbox } from './toolbox.ts';

interface Parts {
  readonly sessionStore: SessionStore;
  readonly workspaceStore: WorkspaceStore;
  readonly commits: Commits;
  readonly folders: Folders;
  readonly approvals: Approvals;
  readonly toolbox: Toolbox;
}

/** `request_access`. The model only proposes; what the user allows is an ordinary commit, or one unconfined command. */
export class AccessRequests {
  constructor(private readonly parts: Parts) {}

  async run(scope: CallScope, input: ToolInput<'request_access'>): Promise<ToolResult> {
    const { approvals, toolbox } = this.parts;
    const request = await this.requestFrom(scope.sessionId, input);
    if (typeof request === 'string') return { outcome: 'failed', output: request };
    const permission = await approvals.ask(scope.sessionId, scope.callId, request, input.reason ?? '', scope.signal);
    if (!permission) {
      return {
        outcome: 'denied',
        output: '',
        remark: 'The user did not allow this. Go on without it, or explain why you cannot.',
      };
    }
    if (request.kind === 'command') return toolbox.runUnconfined(scope, request.command, request.cwd);
    await this.commit(scope.sessionId, request, permission);
    return {
      outcome: 'done',
      output: '',
      remark: 'Allowed. The workspace has changed, and its background commands were stopped.',
    };
  }

  /** Or why there is nothing to ask. */
  private async requestFrom(
    sessionId: string,
    { path, read, network, command }: ToolInput<'request_access'>,
  ): Promise<AccessRequest | string> {
    const { sessionStore, workspaceStore, folders } = this.parts;
    const { workspaceId, mode, directory: cwd } = sessionStore.require(sessionId);
    if ([path, read, network, command].filter(Boolean).length !== 1)
      return 'Give exactly one of path, read, network and command.';
    if (mode === 'full-access') return 'Nothing is confined in this session, so there is nothing to ask for.';
    if (workspaceId === null) return 'This session has no workspace. The user has to move it to one first.';
    if (command) return { kind: 'command', command, cwd };

    const workspace = workspaceStore.require(workspaceId);
    if (read) {
      const pinned = await folders.pinReadable(absolutePath(cwd, read));
      if (workspace.readablePaths.some((readable) => samePath(readable.path, pinned.path)))
        return `${pinned.path} is already readable.`;
      return { kind: 'read', path: pinned.path, broad: folders.mayHoldCredentials(pinned.path) };
    }
    if (!path) return workspace.network ? 'The network is already on.' : { kind: 'network' };
    if (mode === 'read-only') return 'This session is read-only. Only the user can change its mode.';
    const pinned = await folders.pin(absolutePath(cwd, path));
    if (deepestAt(workspace.members, pinned.path)?.access === 'write')
      return `${pinned.path} is already inside a writable member. To change what is protected in one, such as Git's config, ask for the command.`;
    return { kind: 'folder', path: pinned.path, broad: folders.isBroad(pinned.path) };
  }

  private async commit(
    sessionId: string,
    request: Exclude<AccessRequest, { kind: 'command' }>,
    { stopRunning }: Permission,
  ): Promise<void> {
    const { sessionStore, workspaceStore, commits, folders } = this.parts;
    const folder = request.kind === 'folder' ? request.path : undefined;
    const readable = request.kind === 'read' ? request.path : undefined;
    // The user allowed this real path, and not wherever it may have come to lead since.
    if (readable && !samePath((await folders.pinReadable(readable)).path, readable))
      throw new Failure('invalid', 'failure.missingFolder', { path: readable });
    if (folder && !samePath((await folders.pin(folder)).path, folder))
      throw new Failure('invalid', 'failure.missingFolder', { path: folder });
    const { id, revision, members, readablePaths, network } = workspaceStore.require(
      sessionStore.require(sessionId).workspaceId ?? '',
    );
    const isAsked = ({ path }: { path: string }): boolean => folder !== undefined && samePath(path, folder);
    // Git data outside the folder was not part of the question, so it is not granted.
    const granted = { access: 'write', gitData: { writable: false } } as const;
    await commits.commit({
      id,
      revision,
      stopRunning,
      network: network || request.kind === 'network',
      // Another session may have been allowed the same path while this one waited.
      readablePaths:
        readable && !readablePaths.some(({ path }) => samePath(path, readable))
          ? [...readablePaths, { path: readable }]
          : undefined,
      members: [
        ...members.map((member) => (isAsked(member) ? { ...member, ...granted } : member)),
        ...(folder && !members.some(isAsked) ? [{ path: folder, ...granted }] : []),
      ],
    });
  }
}
