import { statSync } from 'node:fs';
import { sep } from 'node:path';
import type { ToolInput } from '../definitions.ts';
import { changeBetween } from '../text-diff.ts';
import type { FileAnswer } from './read.ts';
import { assertUnchanged, readText, type TextFile, ToolError, withLineEndsOf, writeText } from './text-file.ts';

function written(verb: string, path: string, old: TextFile | undefined, text: string): FileAnswer {
  const wasLinked = old && statSync(old.path).nlink > 1;
  const file = writeText(path, old, text);
  const note = wasLinked
    ? '\n[It was a hard link, and is now a file of its own. Its other names keep the old text.]'
    : '';
  return { output: `${verb} ${file.path}${note}`, file, change: changeBetween(old?.text ?? '', text) };
}

export function writeFile({ path, content, seen }: ToolInput<'write_file'> & { seen?: string }): FileAnswer {
  if (path.endsWith('/') || path.endsWith(sep)) throw new ToolError(`${path} names a folder, not a file.`);
  const old = statSync(path, { throwIfNoEntry: false }) && readText(path);
  if (old) assertUnchanged(old, seen);
  const text = withLineEndsOf(old?.text ?? '', content);
  return written(old ? 'Replaced' : 'Created', path, old, text);
}

/** The model sees no carriage returns, so its text is matched without them. Untouched lines keep theirs. */
export function replaced(text: string, oldText: string, newText: string, isEvery: boolean): string {
  const plain = text.replaceAll('\r\n', '\n');
  const wanted = oldText.replaceAll('\r\n', '\n');
  const first = plain.indexOf(wanted);
  if (first < 0) throw new ToolError('old_text was not found. Read the file, and copy the text exactly.');
  if (!isEvery && plain.includes(wanted, first + 1)) {
    throw new ToolError('old_text is not unique: it matches more than once. Include more lines, or set replace_all.');
  }
  const replacement = withLineEndsOf(text, newText);
  let result = '';
  let at = 0;
  /** Moves past what is `length` long in `plain`, and returns it as it is in `text`. */
  const take = (length: number): string => {
    const start = at;
    for (let left = length; left > 0; left--) at += text.startsWith('\r\n', at) ? 2 : 1;
    return text.slice(start, at);
  };
  for (const between of plain.split(wanted).slice(0, -1)) {
    result += take(between.length) + replacement;
    take(wanted.length);
  }
  return result + text.slice(at);
}

export function editFile({
  path,
  old_text,
  new_text,
  replace_all,
  seen,
}: ToolInput<'edit_file'> & { seen?: string }): FileAnswer {
  const old = readText(path);
  assertUnchanged(old, seen);
  return written('Edited', path, old, replaced(old.text, old_text, new_text, replace_all ?? false));
}
