import { DatabaseSync } from 'node:sqlite';
import { parseStoredEvent } from '../../../app/events/upgrades.ts';
import { MAX_TRANSCRIPT_HITS, type TranscriptHit } from '../../../app/search.ts';
import { parseQuery, type TextQuery } from '../../../app/text-match.ts';
import { matchExpression, passageOf } from '../tokens.ts';

/** The index ignores punctuation, so each passage that it offers is read. This bounds a query such as `a§`. */
const MAX_MISSES = 2000;
const LEAD = 24;
const SNIPPET_LENGTH = 160;

function snippetOf(passage: string, query: TextQuery): string {
  const line = passage.replace(/\s+/g, ' ').trim();
  const start = Math.max(0, (query.rangesIn(line)[0]?.[0] ?? 0) - LEAD);
  // A cut may fall inside a surrogate pair.
  return (start > 0 ? '…' : '') + line.slice(start, start + SNIPPET_LENGTH).replace(/\p{Surrogate}/gu, '');
}

export class Finder {
  constructor(private readonly file: string) {}

  /** Connects for each query, so that no reader is left to hold up a checkpoint or the store's closing. */
  find(text: string): TranscriptHit[] {
    const query = parseQuery(text);
    const expression = matchExpression(query.words);
    if (expression === '') return [];
    const connection = new DatabaseSync(this.file, { readOnly: true, timeout: 1000 });
    try {
      const candidates = connection.prepare(
        `SELECT id, session_id, seq FROM passages JOIN events ON id = passages.rowid
         WHERE passages MATCH ? ORDER BY passages.rowid DESC`,
      );
      const read = connection.prepare('SELECT event FROM events WHERE id = ?');
      const hits = new Map<string, TranscriptHit>();
      let misses = 0;
      for (const row of candidates.iterate(expression)) {
        const sessionId = String(row.session_id);
        if (hits.has(sessionId)) continue;
        const passage = passageOf(parseStoredEvent(String(read.get(Number(row.id))?.event)));
        if (query.matches(passage))
          hits.set(sessionId, { sessionId, seq: Number(row.seq), snippet: snippetOf(passage, query) });
        else misses += 1;
        if (hits.size === MAX_TRANSCRIPT_HITS || misses === MAX_MISSES) break;
      }
      return [...hits.values()];
    } finally {
      connection.close();
    }
  }
}
