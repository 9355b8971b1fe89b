import { Failure } from '../../app/failure.ts';
import type { MessageKey } from '../../app/messages/index.ts';
import type { Connection } from './providers.ts';

/** As OpenAI, DeepSeek, Anthropic, vLLM and llama.cpp word it. */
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

/** What a provider or the network did wrong, in the user's terms. Providers quote keys in errors, so it is taken out. */
export function modelFailure(thrown: unknown, { name: provider, apiKey }: Connection): Failure {
  if (thrown instanceof Failure) return thrown;
  const { lastError: error = thrown } = Object(thrown) as { lastError?: unknown };
  const {
    statusCode,
    message = String(error),
    responseBody = '',
    cause,
  } = Object(error) as Partial<Error & { statusCode: number; responseBody: string }>;
  const said = cause instanceof Error && !message.includes(cause.message) ? `${message}: ${cause.message}` : message;
  const told = [(statusCode ?? 200) >= 300 && `HTTP ${statusCode}`, said].filter(Boolean).join(': ');
  // Chromium's name for a network fault says it all. What the SDK puts around it is about the SDK.
  const gist = /net::ERR_\w+/.exec(told)?.[0] ?? told;
  const detail = (apiKey ? gist.replaceAll(apiKey, '…') : gist).slice(0, DETAIL_LENGTH);
  const key = keyFor(statusCode, `${said} ${responseBody}`);
  return new Failure('model', key === 'model.key' && !apiKey ? 'model.noKey' : key, { provider, detail });
}

export const needsSettings = ({ key, code }: Failure): boolean =>
  code === 'no-model' || ['model.key', 'model.noKey', 'model.notFound', 'model.overflow'].includes(key);
