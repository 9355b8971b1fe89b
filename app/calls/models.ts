import { z } from 'zod';
import { CONTEXT_RANGE, type ModelSettings, PROVIDER_KINDS } from '../models.ts';
import { MAX_NAME_LENGTH } from '../workspace.ts';
import { id, name, takes } from './declare.ts';

const modelName = z.string().trim().min(1).max(MAX_NAME_LENGTH);
const provider = {
  /** Left out for a new one. */
  id: id.optional(),
  kind: z.enum(PROVIDER_KINDS),
  baseUrl: z.string().max(2000),
  /** Left out, the stored key is kept, unless the address has changed. Empty removes it. */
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
  /** It becomes the preferred model too. */
  'models.choose': takes({ sessionId: id.optional(), providerId: id, model: modelName }).gives(),
} as const;

export interface ModelEvents {
  'models.changed': ModelSettings;
}
