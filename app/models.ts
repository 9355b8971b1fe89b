export const PROVIDER_KINDS = ['deepseek', 'openai', 'anthropic', 'ollama', 'compatible'] as const;
export type ProviderKind = (typeof PROVIDER_KINDS)[number];

/** `contextWindow` is in tokens, and is a cautious figure for the provider's current models. */
export const PROVIDER_DEFAULTS: Readonly<
  Record<ProviderKind, { name: string; baseUrl: string; contextWindow: number }>
> = {
  deepseek: { name: 'DeepSeek', baseUrl: 'https://api.deepseek.com', contextWindow: 128_000 },
  openai: { name: 'OpenAI', baseUrl: 'https://api.openai.com/v1', contextWindow: 128_000 },
  anthropic: { name: 'Anthropic', baseUrl: 'https://api.anthropic.com/v1', contextWindow: 200_000 },
  ollama: { name: 'Ollama', baseUrl: 'http://localhost:11434/v1', contextWindow: 32_000 },
  compatible: { name: '', baseUrl: '', contextWindow: 128_000 },
};

/** A provider as the window sees it. Its key never comes back. */
export interface Provider {
  readonly id: string;
  readonly kind: ProviderKind;
  readonly name: string;
  readonly baseUrl: string;
  readonly contextWindow: number;
  readonly models: readonly string[];
  readonly hasKey: boolean;
  /** Set by the `BANYAN_*` variables, and so not editable. */
  readonly isFromEnvironment: boolean;
}

export interface ModelChoice {
  readonly providerId: string;
  readonly model: string;
}

export interface ModelSettings {
  readonly providers: readonly Provider[];
  /** What a session uses until its first turn, or until a model is picked for it. Null when there is no model at all. */
  readonly preferred: ModelChoice | null;
  /** False where the system has no real key store: keys then last until Banyan quits. */
  readonly keysPersist: boolean;
}

/** A session stays with its provider for as long as that exists, even if its model is no longer offered. */
export function modelOf(own: ModelChoice | null, { providers, preferred }: ModelSettings): ModelChoice | null {
  const models = providers.find(({ id }) => id === own?.providerId)?.models;
  if (!own || !models) return preferred;
  return models.includes(own.model) ? own : { ...own, model: models[0] ?? own.model };
}

/** The sizes of context window that a provider may be given, in tokens. */
export const CONTEXT_RANGE = { min: 4000, max: 10_000_000 } as const;
