// One request to a model. This is the only module that loads the AI SDK, and it is itself loaded at first use.
import { type LanguageModel, type ModelMessage, streamText, type ToolSet } from 'ai';
import type { ResponsePart, Usage } from '../../app/agent.ts';
import { Failure } from '../../app/failure.ts';
import { TOOLS } from '../tools/definitions.ts';
import { forgivingLooseStreams } from './loose-streams.ts';
import { modelFailure } from './model-faults.ts';
import type { Model } from './providers.ts';

export interface ModelRequest {
  readonly model: Model;
  readonly instructions: string;
  readonly messages: ModelMessage[];
  readonly hasTools: boolean;
  readonly signal: AbortSignal;
  readonly fetch: typeof globalThis.fetch;
  onDelta(type: ResponsePart['type'], text: string): void;
}

export interface ModelCall {
  readonly providerCallId: string;
  readonly name: string;
  readonly input: unknown;
  readonly providerOptions?: unknown;
}

/** With neither `usage` nor `failure`, it was aborted. The parts are whatever had arrived. */
export interface ModelResponse {
  readonly parts: readonly ResponsePart[];
  readonly calls: readonly ModelCall[];
  readonly usage?: Usage;
  readonly failure?: Failure;
}

/** A local model may take minutes over a long prompt before it says anything. */
const TIMEOUT = { firstChunkMs: 600_000, chunkMs: 300_000 };

/** These begin their answer at once, even if the model then thinks for long. */
const HOSTED_ANSWER_MS = 120_000;

/** The SDK's own clocks start only when an answer has begun. */
function withDeadline(fetch: typeof globalThis.fetch, { kind }: Model): typeof globalThis.fetch {
  const ms = kind === 'compatible' || kind === 'ollama' ? TIMEOUT.firstChunkMs : HOSTED_ANSWER_MS;
  return (input, init) => {
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(new Error(`timeout after ${ms / 1000} s`)), ms);
    const signal = AbortSignal.any([deadline.signal, ...(init?.signal ? [init.signal] : [])]);
    return fetch(input, { ...init, signal })
      .catch((error) => Promise.reject(deadline.signal.reason ?? error))
      .finally(() => clearTimeout(timer));
  };
}

/** Without `execute`: the turn runs the calls itself, in order, so that each is logged and gets exactly one result. */
const tools: ToolSet = Object.fromEntries(
  Object.entries(TOOLS).map(([name, inputSchema]) => [
    name,
    { description: inputSchema.description, inputSchema, strict: false },
  ]),
);

/** Loading a provider's package blocks main, so only the one in use is. */
async function languageModel(
  { kind, baseUrl: baseURL, apiKey, model }: Model,
  fetch: typeof globalThis.fetch,
): Promise<LanguageModel> {
  const settings = { baseURL, apiKey, fetch };
  if (kind === 'deepseek') return (await import('@ai-sdk/deepseek')).createDeepSeek(settings)(model);
  if (kind === 'openai') return (await import('@ai-sdk/openai')).createOpenAI(settings)(model);
  if (kind === 'anthropic') return (await import('@ai-sdk/anthropic')).createAnthropic(settings)(model);
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  return createOpenAICompatible({ ...settings, fetch: forgivingLooseStreams(fetch), name: kind, includeUsage: true })(
    model,
  );
}

export async function ask({
  model,
  instructions,
  messages,
  hasTools,
  signal,
  fetch,
  onDelta,
}: ModelRequest): Promise<ModelResponse> {
  const byId = new Map<string, ResponsePart>();
  const calls: ModelCall[] = [];
  const parts = (): ResponsePart[] =>
    [...byId.values()].filter(({ text, providerOptions }) => text !== '' || providerOptions);

  function extend(type: ResponsePart['type'], id: string, more: string, metadata: unknown): void {
    const { text = '', providerOptions } = byId.get(type + id) ?? {};
    byId.set(type + id, { type, text: text + more, providerOptions: metadata ?? providerOptions });
    if (more !== '') onDelta(type, more);
  }

  try {
    const { stream } = streamText({
      model: await languageModel(model, withDeadline(fetch, model)),
      instructions,
      messages,
      tools: hasTools ? tools : undefined,
      abortSignal: signal,
      timeout: TIMEOUT,
      // Anthropic caches only when asked. OpenAI would otherwise keep the conversation on its servers.
      providerOptions: { anthropic: { cacheControl: { type: 'ephemeral' } }, openai: { store: false } },
      // Errors are read from the stream. By default they would also be printed, with the request in them.
      onError: () => undefined,
    });
    for await (const part of stream) {
      switch (part.type) {
        case 'text-start':
        case 'text-delta':
        case 'text-end':
        case 'reasoning-start':
        case 'reasoning-delta':
        case 'reasoning-end':
          extend(
            part.type.startsWith('text') ? 'text' : 'reasoning',
            part.id,
            'text' in part ? part.text : '',
            part.providerMetadata,
          );
          break;
        case 'tool-call':
          calls.push({
            providerCallId: part.toolCallId,
            name: part.toolName,
            input: part.input,
            providerOptions: part.providerMetadata,
          });
          break;
        case 'error':
          throw part.error;
        case 'abort':
          throw new Error('timeout');
        case 'finish': {
          const { finishReason, rawFinishReason, totalUsage } = part;
          // A stream that is closed early, but cleanly, carries no error.
          if (finishReason === 'interrupted' || (finishReason === 'other' && rawFinishReason === undefined))
            throw new Error('no finish reason');
          const { inputTokens = 0, outputTokens = 0, inputTokenDetails } = totalUsage;
          const usage = {
            inputTokens,
            outputTokens,
            cachedTokens: inputTokenDetails.cacheReadTokens ?? 0,
            contextWindow: model.contextWindow,
          };
          const isCutOff = calls.length === 0 && ['length', 'content-filter', 'error'].includes(finishReason);
          const failure = isCutOff
            ? new Failure('model', finishReason === 'length' ? 'model.outputLimit' : 'model.cutOff', {
                detail: rawFinishReason ?? finishReason,
              })
            : undefined;
          return { parts: parts(), calls, usage, failure };
        }
      }
    }
    throw new Error('no finish reason');
  } catch (error) {
    return { parts: parts(), calls: [], failure: signal.aborted ? undefined : modelFailure(error, model) };
  }
}
