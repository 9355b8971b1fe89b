import { Failure } from '../../app/failure.ts';
import type { Session } from '../../app/session.ts';
import type { Database } from './database.ts';

export type SessionChange = Partial<Omit<Session, 'id' | 'cwd' | 'directory' | 'createdAt'>>;

/** As one JSON text, which takes a third of the time of a row for each. */
const SELECT = `SELECT json_group_array(json_object(
  'id', id, 'workspaceId', owner, 'cwd', cwd, 'directory', directory, 'createdAt', created_at, 'updatedAt', updated_at,
  'mode', iif(owner IS NULL, 'read-only', mode), 'title', title, 'model', json(model),
  'pinned', json(iif(pinned, 'true', 'false')), 'archived', json(iif(archived, 'true', 'false'))
)) AS list FROM located_sessions`;

/** Session headers and their settings. Memory follows the disk, and only after a write has succeeded. */
export class SessionStore {
  private readonly records = new Map<string, Session>();

  constructor(private readonly database: Database) {
    this.load(SELECT);
  }

  get byId(): ReadonlyMap<string, Session> {
    return this.records;
  }

  require(id: string): Session {
    const session = this.records.get(id);
    if (!session) throw new Failure('not-found', 'failure.noSession');
    return session;
  }

  insert(id: string, workspaceId: string, cwd: string, now: number): Session {
    this.database.transaction(() =>
      this.database.run(
        "INSERT INTO sessions VALUES (?1, ?2, ?3, ?4, ?2, ?4, 'workspace-write', '', 0, 0, 'null')",
        id,
        workspaceId,
        cwd,
        now,
      ),
    );
    return this.reread(id);
  }

  /** `alongside` runs in the same transaction. */
  update(id: string, change: SessionChange, alongside?: () => void, options?: { flush: boolean }): Session {
    const next = { ...this.require(id), ...change };
    this.database.transaction(() => {
      alongside?.();
      this.database.run(
        'UPDATE sessions SET owner = ?, updated_at = ?, mode = ?, title = ?, pinned = ?, archived = ?, model = ? WHERE id = ?',
        next.workspaceId,
        next.updatedAt,
        next.mode,
        next.title,
        Number(next.pinned),
        Number(next.archived),
        JSON.stringify(next.model),
        id,
      );
    }, options);
    this.records.set(id, next);
    return next;
  }

  delete(id: string): void {
    this.database.transaction(() => this.database.run('DELETE FROM sessions WHERE id = ?', id));
    this.records.delete(id);
  }

  /** For a row that the database itself has changed, as it does when a workspace is removed. */
  reread(id: string): Session {
    this.load(`${SELECT} WHERE id = ?`, id);
    return this.require(id);
  }

  private load(select: string, ...values: string[]): void {
    const [row] = this.database.all<{ list: string }>(select, ...values);
    for (const session of JSON.parse(row?.list ?? '[]') as Session[]) this.records.set(session.id, session);
  }
}
