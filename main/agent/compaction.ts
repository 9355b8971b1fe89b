import type { ModelMessage } from 'ai';
import type { SessionEvent } from '../../app/session.ts';
import { bounded, messagesFrom, userText } from './history.ts';

/** Leaves room for the next response, and for what the estimate misses. */
const COMPACT_AT = 0.8;
/** The instructions and the tools' schemas. */
const FIXED_TOKENS = 1500;

/** Three bytes a token is about right for Chinese, and on the safe side for code and English. */
const tokensIn = (value: unknown): number => Buffer.byteLength(JSON.stringify(value)) / 3;

/** By the provider's own count up to its last response, and by estimate from there. */
export function shouldCompact(events: readonly SessionEvent[], contextWindow: number): boolean {
  const at = events.findLastIndex((event) => event.type === 'assistant' && Boolean(event.usage?.inputTokens));
  const last = events[at];
  const counted = last?.type === 'assistant' && last.usage ? last.usage.inputTokens : FIXED_TOKENS;
  const hasHistory = events.some(({ type }) => type === 'assistant' || type === 'command-result');
  return hasHistory && counted + tokensIn(messagesFrom(events.slice(Math.max(at, 0)))) > contextWindow * COMPACT_AT;
}

function boundedByTokens(text: string, tokens: number): string {
  return bounded(text, Math.floor(text.length * Math.min(1.5, tokens / tokensIn(text))));
}

function recordOf({ role, content }: ModelMessage): string {
  if (typeof content === 'string') return `${role}: ${content}`;
  const lines = content.flatMap((part) => {
    if (part.type === 'text') return [`${role}: ${part.text}`];
    if (part.type === 'tool-call') return [`${part.toolName}: ${bounded(JSON.stringify(part.input), 2000)}`];
    return part.type === 'tool-result' && 'value' in part.output
      ? [`result: ${bounded(String(part.output.value), 2000)}`]
      : [];
  });
  return lines.join('\n');
}

/** The session as plain text, of at most `tokens`. The context is left out, since it is sent again whole. */
export function recordToSummarise(events: readonly SessionEvent[], tokens: number): string {
  const withoutContext = events.map((event) => (event.type === 'context' ? { ...event, text: '' } : event));
  return boundedByTokens(messagesFrom(withoutContext).map(recordOf).join('\n\n'), tokens);
}

/** The user's latest message, which survives a compaction word for word if it is at most `tokens`. */
export function latestRequest(events: readonly SessionEvent[], tokens: number): string {
  const event = events.findLast(({ type }) => type === 'user' || type === 'compaction');
  return boundedByTokens(
    event?.type === 'user' ? userText(event) : event?.type === 'compaction' ? event.request : '',
    tokens,
  );
}
