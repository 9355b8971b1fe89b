// When to compact a session, and what text the model is given to summarise.
import type { ModelMessage } from 'ai';
import type { SessionEvent } from '../../app/events/events.ts';
import { messagesFrom, truncated, userText } from './history.ts';

/** The share of the context window at which to compact. The rest is for the next response, and for estimation error. */
const COMPACT_AT = 0.8;
/** The size of the system prompt and the tools' schemas. */
const FIXED_TOKENS = 1500;

/** An estimate. Three bytes per token is about right for Chinese. It overcounts code and English, which is the safe side. */
const tokensIn = (value: unknown): number => Buffer.byteLength(JSON.stringify(value)) / 3;

/** Uses the provider's token count up to the last response, and an estimate for what has been logged since. */
export function shouldCompact(events: readonly SessionEvent[], contextWindow: number): boolean {
  const at = events.findLastIndex((event) => event.type === 'assistant' && Boolean(event.usage?.inputTokens));
  const last = events[at];
  const counted = last?.type === 'assistant' && last.usage ? last.usage.inputTokens : FIXED_TOKENS;
  const hasHistory = events.some(({ type }) => type === 'assistant' || type === 'command-result');
  return hasHistory && counted + tokensIn(messagesFrom(events.slice(Math.max(at, 0)))) > contextWindow * COMPACT_AT;
}

function truncatedToTokens(text: string, tokens: number): string {
  return tokensIn(text) <= tokens ? text : truncated(text, Math.floor((text.length * tokens) / tokensIn(text)));
}

function asPlainText({ role, content }: ModelMessage): string {
  if (typeof content === 'string') return `${role}: ${content}`;
  const lines = content.flatMap((part) => {
    if (part.type === 'text') return [`${role}: ${part.text}`];
    if (part.type === 'tool-call') return [`${part.toolName}: ${truncated(JSON.stringify(part.input), 2000)}`];
    return part.type === 'tool-result' && 'value' in part.output
      ? [`result: ${truncated(String(part.output.value), 2000)}`]
      : [];
  });
  return lines.join('\n');
}

/** The session as plain text, of at most `tokens`. The description of the workspace is left out, since it is sent again. */
export function transcriptAsText(events: readonly SessionEvent[], tokens: number): string {
  const withoutContext = events.map((event) => (event.type === 'context' ? { ...event, text: '' } : event));
  return truncatedToTokens(messagesFrom(withoutContext).map(asPlainText).join('\n\n'), tokens);
}

/** The user's latest message. A compaction keeps it word for word, if it fits in `tokens`. */
export function latestUserMessage(events: readonly SessionEvent[], tokens: number): string {
  const event = events.findLast(({ type }) => type === 'user' || type === 'compaction');
  return truncatedToTokens(
    event?.type === 'user' ? userText(event) : event?.type === 'compaction' ? event.request : '',
    tokens,
  );
}
