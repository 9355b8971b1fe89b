import { Failure } from '../../../app/failure.ts';
import type { MessageKey } from '../../../app/messages/index.ts';
import type { Connection } from './providers.ts';

/** Matches the errors of OpenAI, DeepSeek, Anthropic, vLLM and llama.cpp for a prompt that exceeds the context window. */
const OVERFLOW =
  /context[ _-]?(length|window|size|limit)|prompt is too long|too many tokens|input (is )?too long|maximum.{0,30}tokens/i;
const DETAIL_LENGTH = 400;

function keyFor(status: number | undefined, text: string): MessageKey {
  if (status === 401 || status === 403) return 'model.key';
  if (status === 402 || /insufficient_quota/.test(text)) return 'model.balance';
  if (status === 429) return 'model.rateLimit';
  if (status === 413 || OVERFLOW.test(text)) return 'model.overflow';
  if (status === 404) return 'model.notFound';
  const isDropped = /net::|fetch failed|terminated|ECONN|socket|network|timeout|finish reason|no output/i.test(text);
  return (status ?? 200) < 300 && isDropped ? 'model.connection' : 'model.other';
}

/** A provider's or the network's error as a failure for the user. Providers quote the API key in errors, so it is removed. */
export function modelFailure(thrown: unknown, { name: provider, apiKey }: Connection): Failure {
  if (thrown instanceof Failure) return thrown;
  const { lastError: error = thrown } = Object(thrown) as { lastError?: unknown };
  const {
    statusCode,
    message = String(error),
    responseBody = '',
    cause,
  } = Object(error) as Partial<Error & { statusCode: number; responseBody: string }>;
  const withCause =
    cause instanceof Error && !message.includes(cause.message) ? `${message}: ${cause.message}` : message;
  const full = [(statusCode ?? 200) >= 300 && `HTTP ${statusCode}`, withCause].filter(Boolean).join(': ');
  // For a network error, Chromium's error name is enough. The text around it is only about the SDK.
  const short = /net::ERR_\w+/.exec(full)?.[0] ?? full;
  const detail = (apiKey ? short.replaceAll(apiKey, '…') : short).slice(0, DETAIL_LENGTH);
  const key = keyFor(statusCode, `${withCause} ${responseBody}`);
  return new Failure('model', key === 'model.key' && !apiKey ? 'model.noKey' : key, { provider, detail });
}

/** Whether a retry is useless until the user changes the provider's settings. */
export const needsSettings = ({ key, code }: Failure): boolean =>
  code === 'no-model' || ['model.key', 'model.noKey', 'model.notFound', 'model.overflow'].includes(key);
