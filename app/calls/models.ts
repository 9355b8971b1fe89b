import { z } from 'zod';
import { CONTEXT_RANGE, type ModelSettings, PROVIDER_KINDS } from '../models.ts';
import { MAX_NAME_LENGTH } from '../workspace.ts';
import { id, name, takes } from './declare.ts';

const modelName = z.string().trim().min(1).max(MAX_NAME_LENGTH);
const provider = {
  /** Omitted for a provider that has not been saved yet. */
  id: id.optional(),
  kind: z.enum(PROVIDER_KINDS),
  baseUrl: z.string().max(2000),
  /**
   * If omitted, the stored key is used, unless the URL's scheme, host or port has changed. An empty string means no
   * key, and saving it deletes the stored key.
   */
  apiKey: z.string().max(8000).optional(),
};

export const modelCalls = {
  'models.settings': takes({}).gives<ModelSettings>(),
  /** Tests the connection, and lists the provider's models. Stores nothing. */
  'models.probe': takes(provider).gives<string[]>(),
  'models.save': takes({
    ...provider,
    name,
    contextWindow: z.int().min(CONTEXT_RANGE.min).max(CONTEXT_RANGE.max),
    models: z.array(modelName).min(1).max(2000),
  }).gives(),
  'models.remove': takes({ id }).gives(),
  /** Makes a model the default for new sessions and, with `sessionId`, that session's model. */
  'models.choose': takes({ sessionId: id.optional(), providerId: id, model: modelName }).gives(),
} as const;

export interface ModelEvents {
  'models.changed': ModelSettings;
}
