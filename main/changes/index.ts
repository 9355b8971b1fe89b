import type { Handlers, Publish } from '../../app/bridge.ts';
import type { Translate } from '../../app/messages/index.ts';
import type { Session } from '../../app/session.ts';
import type { Workspace } from '../../app/workspace.ts';
import type { TurnRecorder } from '../agent/agent.ts';
import type { Places } from '../sandbox/grant.ts';
import type { Grants } from '../sandbox/grants.ts';
import type { Spawner } from '../sandbox/spawner.ts';
import type { SessionLog } from '../session/log.ts';
import type { ToolHosts } from '../tools/tool-hosts.ts';

interface Parts {
  readonly sessionOf: (id: string) => Session;
  readonly workspaceOf: (id: string) => Workspace;
  readonly grants: Grants;
  readonly spawner: Spawner;
  readonly toolHosts: ToolHosts;
  readonly places: Places;
  readonly outFolder: string;
  readonly ripgrep: string;
  readonly publish: Publish;
  readonly t: Translate;
  readonly log: SessionLog;
  readonly isInTurn: (sessionId: string) => boolean;
}

export interface Changes {
  readonly calls: Handlers<'changes'>;
  readonly recorder: TurnRecorder;
  /** After a commit, and before its gate reopens. Without `workspace`, it was removed. */
  workspaceChanged(id: string, workspace: Workspace | undefined): void;
  close(): Promise<void>;
}

export function startChanges(_parts: Parts): Changes {
  return {
    calls: {},
    recorder: { begin: async () => {}, end: async () => {} },
    workspaceChanged: () => {},
    close: async () => {},
  };
}
