// Line ends in the file tools. The model reads and writes `\n`, so a `\n` in its text stands for the file's own line end.
import { diffArrays } from 'diff';
import { ToolError } from './tool-error.ts';

export interface Line {
  readonly text: string;
  /** The line end. Empty for a last line that has none. */
  readonly end: string;
}

const NAMES: Readonly<Record<string, string>> = { '\n': 'LF', '\r\n': 'CRLF', '\r': 'CR' };
const DIFF_TIMEOUT_MS = 2000;
const MAX_LISTED_LINES = 30;

/** Matches the line ends of `text`. A lone CR ends a line only in a file that has no LF, as on the classic Mac OS. */
export const lineEndPattern = (text: string): RegExp => (text.includes('\n') ? /(\r?\n)/g : /(\r)/g);

export const withLf = (text: string): string => text.replace(lineEndPattern(text), '\n');

export function linesOf(text: string, lineEnd: RegExp = lineEndPattern(text)): Line[] {
  const parts = text.split(lineEnd);
  const lines: Line[] = [];
  for (let at = 0; at < parts.length; at += 2) lines.push({ text: parts[at] as string, end: parts[at + 1] ?? '' });
  return parts.at(-1) === '' ? lines.slice(0, -1) : lines;
}

/** The kinds of line end in `text`, the most frequent first. */
export function lineEndsIn(text: string): string[] {
  const counts = new Map<string, number>();
  for (const end of text.match(lineEndPattern(text)) ?? []) counts.set(end, (counts.get(end) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a).map(([end]) => end);
}

/** Such as `CRLF`, or `mixed`. Undefined for a text without any line end. */
export function lineEndStyle(text: string): string | undefined {
  const [usual = '', other] = lineEndsIn(text);
  return other ? 'mixed' : NAMES[usual];
}

/** The note about a file's line ends that follows its text. Undefined for LF. */
export function describeLineEnds(text: string): string | undefined {
  const [usual = '\n', other] = lineEndsIn(text);
  if (!other) return usual === '\n' ? undefined : `[Line ends: ${NAMES[usual]}]`;
  const numbers = linesOf(text).flatMap(({ end }, index) => (end === other ? [index + 1] : []));
  const rest = numbers.length > MAX_LISTED_LINES ? ` and ${numbers.length - MAX_LISTED_LINES} more` : '';
  return `[Line ends: mixed. ${NAMES[usual]}, but ${NAMES[other]} on these lines: ${numbers.slice(0, MAX_LISTED_LINES).join(', ')}${rest}]`;
}

/**
 * `next`, with the line ends of the text `old` that it replaces. An unchanged line keeps its line end. A new line gets
 * that of the line it replaces or follows, or `usual` if `old` has no line ends. An explicit CRLF in `next` is kept.
 */
export function withLineEndsOf(old: string, next: string, usual = '\n'): string {
  const [first = usual, other] = lineEndsIn(old);
  if (!other) return next.replace(/(?<!\r)\n/g, first);

  const [before, after] = [linesOf(old), linesOf(next, /(\r?\n)/)];
  const textsOf = (lines: Line[]): string[] => lines.map(({ text }) => text);
  const changes = diffArrays(textsOf(before), textsOf(after), { timeout: DIFF_TIMEOUT_MS });
  if (!changes) {
    throw new ToolError(
      'The file has mixed line ends, and too much changes to tell which lines keep theirs. Make smaller edits, or use write_file with line_ends.',
    );
  }
  const ends: string[] = [];
  let at = 0;
  let replaced: Line[] = [];
  for (const { added, removed, count } of changes) {
    const taken = added ? replaced : before.slice(at, at + count);
    if (!added) at += count;
    replaced = removed ? taken : [];
    if (!removed) for (let index = 0; index < count; index++) ends.push(taken[index]?.end || ends.at(-1) || first);
  }
  return after.map(({ text, end }, index) => text + (end === '\n' ? ends[index] : end)).join('');
}
