import { isUtf8 } from 'node:buffer';
import type { ChangedFile, FileDiff, Form } from '../../../app/changes.ts';
import { changeBetween } from '../../tools/text-diff.ts';

/** A file's bytes, which are none if it does not exist, or why they cannot be had. */
export type Side = Buffer | Form;
export type Counts = Pick<ChangedFile, 'added' | 'removed' | 'form'>;

export const ABSENT: Buffer = Buffer.alloc(0);
const MAX_DIFF_LENGTH = 1_000_000;

/** Undefined for binary data. Bytes do not name their encoding, so all but UTF-8 and UTF-16 is a guess. */
function decode(bytes: Buffer): { text: string; encoding?: string } | undefined {
  const as = (encoding: string): { text: string; encoding: string } => ({
    text: new TextDecoder(encoding).decode(bytes),
    encoding,
  });
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return as('UTF-16LE');
  if (bytes.includes(0)) return undefined;
  if (isUtf8(bytes)) return { text: bytes.toString() };
  const chinese = as('GB18030');
  return chinese.text.includes('\ufffd') ? as('Windows-1252') : chinese;
}

export function compare(before: Side, after: Side): FileDiff & Counts {
  if (typeof before === 'string') return { diff: '', form: before };
  if (typeof after === 'string') return { diff: '', form: after };
  const [old, current] = [decode(before), decode(after)];
  if (!old || !current) return { diff: '', form: 'binary' };
  const change = changeBetween(old.text, current.text, MAX_DIFF_LENGTH);
  const isCut = change.diff === '' && change.added + change.removed > 0;
  return { ...change, form: isCut ? 'large' : undefined, encoding: current.encoding ?? old.encoding };
}

export function countLines(before: Side, after: Side): Counts {
  const { added, removed, form } = compare(before, after);
  return { added, removed, form };
}
