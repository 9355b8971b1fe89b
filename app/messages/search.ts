import type { Catalogue } from './catalogue.ts';

export const search = {} as const satisfies Catalogue;
