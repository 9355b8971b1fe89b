import { z } from 'zod';
import { MAX_QUERY_LENGTH, type TranscriptHit } from '../search.ts';
import { takes } from './declare.ts';

export const transcriptCalls = {
  /** Finds the sessions that have a message, reply or command containing every word. The newest match comes first. */
  'transcripts.search': takes({ query: z.string().max(MAX_QUERY_LENGTH) }).gives<TranscriptHit[]>(),
} as const;
