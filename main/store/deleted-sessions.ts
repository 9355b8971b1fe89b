// The SQL that erasure runs on the store and on its backups. The ids of deleted sessions that may still have traces on
// disk are listed in a setting. That list changes in the same transaction as the delete, so erasure resumes after a
// crash.
import type { SQLInputValue } from 'node:sqlite';

/** A connection to the store or to a backup. */
export interface Sql {
  run(sql: string, ...values: SQLInputValue[]): void;
  all<Row>(sql: string, ...values: SQLInputValue[]): Row[];
}

const SETTING_NAME = 'deleted-sessions';

/** Returns the ids of deleted sessions that may still have traces in this database file. */
export function pendingErasures(sql: Sql): string[] {
  const [row] = sql.all<{ value: string }>('SELECT value FROM settings WHERE name = ?', SETTING_NAME);
  return row ? JSON.parse(row.value) : [];
}

function savePending(sql: Sql, ids: readonly string[]): void {
  if (ids.length === 0) sql.run('DELETE FROM settings WHERE name = ?', SETTING_NAME);
  else sql.run('REPLACE INTO settings VALUES (?, ?)', SETTING_NAME, JSON.stringify(ids));
}

export function addPendingErasure(sql: Sql, id: string): void {
  savePending(sql, [...pendingErasures(sql), id]);
}

export function removePendingErasures(sql: Sql, ids: readonly string[]): void {
  savePending(sql, [...new Set(pendingErasures(sql)).difference(new Set(ids))]);
}

/** How many pages one merge step writes. A step takes a few milliseconds. */
const STEP_PAGES = 100;

/**
 * Runs one FTS5 merge step, and returns false if nothing was left to merge. A negative `pages` starts a merge of all
 * segments.
 */
function merge(sql: Sql, pages: number): boolean {
  const changes = (): number => sql.all<{ count: number }>('SELECT total_changes() AS count')[0]?.count ?? 0;
  const before = changes();
  sql.run(`INSERT INTO passages (passages, rank) VALUES ('merge', ${pages})`);
  // FTS5 documents that a merge which did any work raises total_changes() by at least 2.
  return changes() - before > 1;
}

/**
 * Rewrites the transcript index (the `passages` table) without its deleted rows. FTS5 only marks a row as deleted, and
 * keeps its words until the segments are merged. Each `next()` does one short step, and must run in a transaction.
 */
export function* rewriteIndex(sql: Sql): Generator<void> {
  // Add a dummy row, so that the index has a second segment. FTS5 moves a lone segment up one level with each merge,
  // and reports corruption at level 2,000. With a second segment, the merge starts from a lower level. No event has the
  // id 0, so a search never returns this row.
  sql.run("INSERT OR REPLACE INTO passages (rowid, tokens) VALUES (0, 'placeholder')");
  yield;
  // A merge that was already in progress may have copied the deleted words. The second pass removes those copies.
  for (let pass = 0; pass < 2; pass++) {
    for (let pages = -STEP_PAGES; merge(sql, pages); pages = STEP_PAGES) yield;
  }
}
