import { z } from 'zod';
import { MAX_NAME_LENGTH } from '../workspace.ts';

export interface Call<Schema extends z.ZodType, Value> {
  readonly schema: Schema;
  /** Carries the type alone. */
  readonly value?: Value;
}

export function takes<Shape extends z.ZodRawShape>(
  shape: Shape,
): { gives<Value = void>(): Call<z.ZodObject<Shape>, Value> } {
  return { gives: () => ({ schema: z.object(shape) }) };
}

export const id = z.string().min(1).max(64);
export const path = z.string().max(32_767);
export const name = z.string().trim().max(MAX_NAME_LENGTH);
export const stopRunning = z.boolean().default(false);
