import { z } from 'zod';
import { modelFailure } from './errors.ts';
import type { Connection } from './providers.ts';

const TIMEOUT_MS = 15_000;
const listing = z.object({ data: z.array(z.object({ id: z.string() })).nullable() });
/** Models that cannot chat, which OpenAI and Ollama list along with those that can. */
const NOT_FOR_CHAT = /embed|whisper|tts|dall-e|moderation|transcribe|realtime|gpt-image|sora/;

/** The provider's chat models, from the `/models` endpoint that every provider has. This also tests the API key. */
export async function listModels(connection: Connection, fetch: typeof globalThis.fetch): Promise<string[]> {
  const { kind, baseUrl, apiKey } = connection;
  const bearer: Record<string, string> = apiKey ? { authorization: `Bearer ${apiKey}` } : {};
  const headers = kind === 'anthropic' ? { 'x-api-key': apiKey, 'anthropic-version': '2023-06-01' } : bearer;
  try {
    const url = `${baseUrl}/models${kind === 'anthropic' ? '?limit=1000' : ''}`;
    const response = await fetch(url, { headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
    const body = await response.json().catch(() => undefined);
    const { data: listed } = listing.safeParse(body);
    if (response.ok && listed) return (listed.data ?? []).map(({ id }) => id).filter((id) => !NOT_FOR_CHAT.test(id));
    // Any other successful response, such as a web page, means that there is no API at this address.
    throw Object.assign(new Error(String(body?.error?.message ?? url)), {
      statusCode: response.ok ? 404 : response.status,
    });
  } catch (error) {
    throw modelFailure(error, connection);
  }
}
