import type { KeptReason } from '../../../app/undo.ts';

/** What became of a step. `needless`: it is as it should be already. */
export type Outcome = 'done' | 'needless' | KeptReason;
