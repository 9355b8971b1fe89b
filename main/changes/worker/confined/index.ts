import { commit } from './commit.ts';
import { copy } from './copy.ts';
import { Restorer } from './restore.ts';
import { diff, status, statusOf } from './status.ts';

const restorer = new Restorer();

export const confined = { copy, restore: restorer.restore.bind(restorer), status, statusOf, diff, commit };
export type Confined = typeof confined;
