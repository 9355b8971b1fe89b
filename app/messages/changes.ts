import type { Catalogue } from './catalogue.ts';

export const changes = {} as const satisfies Catalogue;
