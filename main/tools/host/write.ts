import { closeSync, openSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import type { HasOwnAttributes } from '../../disk/attributes.ts';
import { changeBetween } from '../../disk/text-diff.ts';
import { isEnvFile } from '../../secrets/env-files.ts';
import type { ToolInput } from '../definitions.ts';
import type { Knowledge, SeenFile } from '../protocol.ts';
import { lineEndPattern, lineEndStyle, lineEndsIn, withLf, withLineEndsOf } from './line-ends.ts';
import type { FileAnswer } from './read.ts';
import { assertSecretsKept, withRealValues } from './secret-values.ts';
import { readText, type TextFile, ToolError, writeText } from './text-file.ts';

type Written = FileAnswer & Required<Pick<FileAnswer, 'file'>>;

const LINE_ENDS = { lf: '\n', crlf: '\r\n' } as const;
const MAX_LISTED_RANGES = 10;

/** An instruction file is known by its path in the member, which may be a link. All others go by their real path. */
const seenOf = (file: TextFile, path: string, { seen }: Knowledge): SeenFile | undefined =>
  seen[file.path] ?? seen[path];

function assertUnchanged(file: TextFile, seen: SeenFile | undefined): void {
  if (seen && seen.hash !== file.hash) {
    throw new ToolError(`${file.path} has changed since you read it, so it was left as it is. Read it again.`);
  }
}

function assertSeenWhole(file: TextFile, seen: SeenFile | undefined): void {
  if (seen?.hash === file.hash && seen.unseen?.length === 0) return;
  // Reading would not help with a file that cannot be written, so that error comes first.
  closeSync(openSync(file.path, 'r+'));
  assertUnchanged(file, seen);
  if (!seen?.unseen) {
    throw new ToolError(
      `${file.path} exists and you have not read all of it, so it was left as it is. Read it with read_file, and write it in a later response. Or use edit_file.`,
    );
  }
  const ranges = seen.unseen.slice(0, MAX_LISTED_RANGES).map(([from, to]) => (from === to ? from : `${from}-${to}`));
  throw new ToolError(
    `You have read only part of ${file.path}, so it was left as it is. Read the rest (lines ${ranges.join(', ')}), or use edit_file.`,
  );
}

function written(
  verb: string,
  path: string,
  old: TextFile | undefined,
  text: string,
  hasOwnAttributes: HasOwnAttributes,
): Written {
  if (old?.text === text) {
    return { output: `Unchanged: ${old.path} already has this text.`, file: { path: old.path, hash: old.hash } };
  }
  const wasLinked = old && statSync(old.path).nlink > 1;
  const file = writeText(path, old, text, hasOwnAttributes);
  const [before, after] = [lineEndStyle(old?.text ?? ''), lineEndStyle(text)];
  const lines = [
    `${verb} ${file.path}`,
    before && after && before !== after && `[Its line ends were ${before}, and are now ${after}.]`,
    wasLinked && '[It was a hard link, and is now a file of its own. Its other names keep the old text.]',
  ];
  return {
    output: lines.filter(Boolean).join('\n'),
    file,
    change: changeBetween(old?.text ?? '', text, undefined, 'compared'),
  };
}

/** What `write_file` puts in place of `old`. A text that differs only in its line ends can only be meant to change them. */
export function rewritten(old: string, content: string, lineEnds?: keyof typeof LINE_ENDS): string {
  if (lineEnds) return content.replace(/\r?\n/g, LINE_ENDS[lineEnds]);
  return withLf(old) === withLf(content) ? content : withLineEndsOf(old, content);
}

export function writeFile(task: ToolInput<'write_file'> & Knowledge, hasOwnAttributes: HasOwnAttributes): FileAnswer {
  const { path, line_ends, masked } = task;
  if (path.endsWith('/') || path.endsWith(sep)) throw new ToolError(`${path} names a folder, not a file.`);
  const old = statSync(path, { throwIfNoEntry: false }) && readText(path);
  // Nothing can be lost from a file that is empty, or that has this text already.
  if (old && old.text !== '' && (old.text !== task.content || line_ends)) assertSeenWhole(old, seenOf(old, path, task));
  const content = withRealValues(task.content, path, old, masked);
  const text = rewritten(old?.text ?? '', content, line_ends);
  if (old) assertSecretsKept(old, text, masked);
  const { output, file, change } = written(old ? 'Replaced' : 'Created', path, old, text, hasOwnAttributes);
  const note =
    text === content || line_ends
      ? ''
      : `\n[It keeps its ${lineEndStyle(text)} line ends. To change them, set line_ends.]`;
  return { output: output + note, file: { ...file, unseen: [] }, change };
}

/** What `edit_file` makes of `text`. A `\n` in `oldText` matches any line end, unless `oldText` spells out a CR. */
export function replaced(text: string, oldText: string, newText: string, isEvery: boolean): string {
  const isExact = oldText.includes('\r') && text.includes(oldText);
  const plain = isExact ? text : withLf(text);
  const wanted = isExact ? oldText : oldText.replaceAll('\r\n', '\n');
  const first = plain.indexOf(wanted);
  if (first < 0) throw new ToolError('old_text was not found. Read the file, and copy the text exactly.');
  if (!isEvery && plain.includes(wanted, first + 1)) {
    throw new ToolError('old_text is not unique: it matches more than once. Include more lines, or set replace_all.');
  }
  const changesOnlyLineEnds = oldText !== newText && withLf(oldText) === withLf(newText);
  const [usual, other] = lineEndsIn(text);
  const nextLineEnd = lineEndPattern(text);
  let result = '';
  let at = 0;
  /** Moves past what is `length` long in `plain`, and returns it as it is in `text`. */
  const take = (length: number): string => {
    const start = at;
    for (let left = length; left > 0; left--) at += !isExact && text.startsWith('\r\n', at) ? 2 : 1;
    return text.slice(start, at);
  };
  for (const between of plain.split(wanted).slice(0, -1)) {
    result += take(between.length);
    const match = take(wanted.length);
    nextLineEnd.lastIndex = at;
    const endHere = (other && nextLineEnd.exec(text)?.[0]) || usual;
    result += changesOnlyLineEnds ? newText : withLineEndsOf(match, newText, endHere);
  }
  return result + text.slice(at);
}

/** The file need not have been read: an exact match shows that the model knows the text that it replaces. */
export function editFile(task: ToolInput<'edit_file'> & Knowledge, hasOwnAttributes: HasOwnAttributes): FileAnswer {
  const { path, old_text, new_text, replace_all = false, masked } = task;
  const old = readText(path);
  assertUnchanged(old, seenOf(old, path, task));
  const real = (text: string): string => withRealValues(text, path, old, masked);
  const text = replaced(old.text, real(old_text), real(new_text), replace_all);
  // Taking a token out of source code is a fair edit. An env file is where the only copy is likely to be.
  if (isEnvFile(old.path)) assertSecretsKept(old, text, masked);
  return written('Edited', path, old, text, hasOwnAttributes);
}
