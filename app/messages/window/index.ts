import type { Catalogue } from '../catalogue.ts';

export const windowMessages = {} as const satisfies Catalogue;
