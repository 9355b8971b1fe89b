// The format of a mask: the placeholder that the model gets instead of a secret.
import { createHmac } from 'node:crypto';

/** A mask that the model has been shown, and the text that it stands for. */
export interface MaskedValue {
  readonly mask: string;
  readonly value: string;
}

/**
 * Returns a mask such as `[masked:API_KEY:3f9a1c]`. The id tells values apart. It is salted, so it reveals nothing
 * about them.
 */
export function maskFor(name: string, value: string, salt: string): string {
  const id = createHmac('sha256', salt).update(value).digest('hex').slice(0, 6);
  return `[masked:${name.replace(/[^\w.-]/g, '_').slice(0, 60)}:${id}]`;
}

export const nameIn = (mask: string): string => mask.split(':')[1] ?? '';

/** Matches a mask, even if the model dropped its id or its brackets. */
export const MASK: RegExp = /\[masked:[\w.-]+(:[\da-f]*)?\]?|masked:[\w.-]+:[\da-f]{6}/g;
