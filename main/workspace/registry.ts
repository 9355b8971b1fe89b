import { deepestAt, segmentsOf } from '../../app/paths.ts';
import type { Session } from '../../app/session.ts';
import type { Scope } from '../../app/workspace.ts';
import { type Disposer, Sources } from './sources.ts';

export interface RevisedScope extends Scope {
  readonly revision: number;
}

export interface Directories extends RevisedScope {
  /** They keep their sessions listed, and grant nothing. */
  readonly formerDirectories: readonly string[];
}

type DirectorySource = () => ReadonlyMap<string, RevisedScope>;
type HistoricalSource = (workspaceId: string) => readonly string[];
type SessionSource = () => ReadonlyMap<string, Session>;

/** Which directories and sessions belong to which workspace. It asks its sources each time and never reads the disk. */
export class WorkspaceRegistry {
  private readonly directorySources = new Sources<{ current: DirectorySource; historical?: HistoricalSource }>();
  private readonly sessionSources = new Sources<SessionSource>();
  private sessionIdsByWorkspace = new Map<string | null, string[]>();

  registerDirectories(source: DirectorySource, historical?: HistoricalSource): Disposer {
    return this.directorySources.register({ current: source, historical });
  }

  /** Current members, primary first, and former directories. */
  directoriesOf(id: string): Directories | undefined {
    return this.directorySources.soleAnswer(`workspace ${id}`, ({ current, historical }) => {
      const scope = current().get(id);
      if (!scope) return undefined;
      const { revision, members, extraPaths, network } = scope;
      return { revision, members, extraPaths, network, formerDirectories: historical?.(id) ?? [] };
    });
  }

  /** The ids of the workspaces with a member at or above a real path, deepest member first. */
  resolveByPath(path: string): string[] {
    return this.directorySources
      .list()
      .flatMap(({ current }) => [...current()])
      .flatMap(([id, { members }]) => {
        const member = deepestAt(members, path);
        return member ? [{ id, depth: segmentsOf(member.path).length }] : [];
      })
      .sort((a, b) => b.depth - a.depth)
      .map(({ id }) => id);
  }

  /** A header is enough to be listed, so a new session with no log appears at once. */
  registerSessionSource(source: SessionSource): Disposer {
    const unregister = this.sessionSources.register(source);
    const dispose = (): void => {
      unregister();
      this.refreshSessionHeaders();
    };
    try {
      this.refreshSessionHeaders();
    } catch (error) {
      dispose();
      throw error;
    }
    return dispose;
  }

  /** To be called when a source has gained or lost a session, or a session's owner has changed. */
  refreshSessionHeaders(): void {
    const headers = new Map<string, Session>();
    for (const source of this.sessionSources.list()) {
      for (const [id, session] of source()) {
        if (headers.has(id)) throw new Error(`Two sources claim session ${id}`);
        headers.set(id, session);
      }
    }
    this.sessionIdsByWorkspace = Map.groupBy(headers.keys(), (id) => headers.get(id)?.workspaceId ?? null);
  }

  sessionOf(id: string): Session | undefined {
    return this.sessionSources.soleAnswer(`session ${id}`, (source) => source().get(id));
  }

  /** Most recently used first. Null gives the unassigned ones. */
  sessionsOf(workspaceId: string | null): Session[] {
    return (this.sessionIdsByWorkspace.get(workspaceId) ?? [])
      .flatMap((id) => this.sessionOf(id) ?? [])
      .reverse()
      .sort((a, b) => b.updatedAt - a.updatedAt);
  }

  /** The directories of the workspace that owns a session, if one does. */
  rootsOfSession(sessionId: string): Directories | undefined {
    const workspaceId = this.sessionOf(sessionId)?.workspaceId;
    return workspaceId ? this.directoriesOf(workspaceId) : undefined;
  }
}
