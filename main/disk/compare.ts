import type { ChangedFile, FileDiff, Form } from '../../app/changes.ts';
import { decodeText } from './text.ts';
import { changeBetween } from './text-diff.ts';

/**
 * One side of a diff: the file's bytes, which are empty if it does not exist, or the reason why they are unavailable.
 */
export type Side = Buffer | Form;
export type Counts = Pick<ChangedFile, 'added' | 'removed' | 'form'>;

export const ABSENT: Buffer = Buffer.alloc(0);
const MAX_DIFF_LENGTH = 1_000_000;

/** The diff and line counts of two versions of a file. If there can be no diff, `form` gives the reason. */
export function compare(before: Side, after: Side): FileDiff & Counts {
  if (typeof before === 'string') return { diff: '', form: before };
  if (typeof after === 'string') return { diff: '', form: after };
  const [old, current] = [decodeText(before), decodeText(after)];
  if (old.text === undefined || current.text === undefined)
    return { diff: '', form: old.isBinary || current.isBinary ? 'binary' : 'not-utf8' };
  const change = changeBetween(old.text, current.text, MAX_DIFF_LENGTH);
  const isDiffOmitted = change.diff === '' && change.added + change.removed > 0;
  return { ...change, form: isDiffOmitted ? 'large' : undefined };
}

export function countLines(before: Side, after: Side): Counts {
  const { added, removed, form } = compare(before, after);
  return { added, removed, form };
}
