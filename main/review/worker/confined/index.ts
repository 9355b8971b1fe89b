import { commit, stopCommit } from '../commit.ts';
import { diff, status } from '../status.ts';

export const confined = { status, diff, commit, stopCommit };
export type Confined = typeof confined;
