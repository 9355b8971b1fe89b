import { deepestAt, segmentsOf } from '../../app/paths.ts';
import { inListOrder, type ListTop, type Session, type SessionTotals } from '../../app/session.ts';
import { type Scope, type StoredScope, scopeOf } from '../../app/workspace.ts';
import { type Disposer, Sources } from './sources.ts';

export interface Directories extends Scope {
  readonly revision: number;
  /** They keep their sessions listed, and grant nothing. */
  readonly formerDirectories: readonly string[];
}

type DirectorySource = () => ReadonlyMap<string, StoredScope & { readonly revision: number }>;
type HistoricalSource = (workspaceId: string) => readonly string[];

interface SessionSource {
  find(id: string): Session | undefined;
  /** The first `limit` in list order, or all. */
  listIn(workspaceId: string | null, limit?: number): readonly Session[];
  totalsOf(workspaceId: string | null): SessionTotals;
}

/** Which directories and sessions belong to which workspace. It asks its sources, and never looks at a folder. */
export class WorkspaceRegistry {
  private readonly directorySources = new Sources<{ current: DirectorySource; historical?: HistoricalSource }>();
  private readonly sessionSources = new Sources<SessionSource>();
  private readonly totals = new Map<string | null, SessionTotals>();

  registerDirectories(source: DirectorySource, historical?: HistoricalSource): Disposer {
    return this.directorySources.register({ current: source, historical });
  }

  /** Current members, primary first, and former directories. */
  directoriesOf(id: string): Directories | undefined {
    return this.directorySources.findUnique(`workspace ${id}`, ({ current, historical }) => {
      const record = current().get(id);
      return record && { ...scopeOf(record), revision: record.revision, formerDirectories: historical?.(id) ?? [] };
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
    this.refreshSessionHeaders();
    return () => {
      unregister();
      this.refreshSessionHeaders();
    };
  }

  /** To be called when a source has gained or lost a session, or has changed more of one than its title and time. */
  refreshSessionHeaders(): void {
    this.totals.clear();
  }

  sessionOf(id: string): Session | undefined {
    return this.sessionSources.findUnique(`session ${id}`, (source) => source.find(id));
  }

  /** In list order. Null gives the unassigned ones. */
  sessionsOf(workspaceId: string | null, limit?: number): Session[] {
    return this.sessionSources
      .list()
      .flatMap((source) => source.listIn(workspaceId, limit))
      .sort(inListOrder)
      .slice(0, limit);
  }

  topOf(workspaceId: string | null, limit: number): ListTop {
    const totals = this.totals.get(workspaceId) ?? this.count(workspaceId);
    this.totals.set(workspaceId, totals);
    return { workspaceId, ...totals, sessions: this.sessionsOf(workspaceId, limit) };
  }

  private count(workspaceId: string | null): SessionTotals {
    const parts = this.sessionSources.list().map((source) => source.totalsOf(workspaceId));
    return {
      active: parts.reduce((sum, { active }) => sum + active, 0),
      archived: parts.reduce((sum, { archived }) => sum + archived, 0),
      hasFullAccess: parts.some(({ hasFullAccess }) => hasFullAccess),
    };
  }
}
