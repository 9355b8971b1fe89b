// Finds private keys in PEM form. secretlint's rule misses a key whose lines are numbered, or that is shown only in
// part, as in a tool's output.
import type { Hit } from './hit.ts';

/** The name in a private key's masks. No variable can have this name. */
export const PRIVATE_KEY = 'private-key';

const BOUNDARY = /-----(BEGIN|END) [A-Z\d ]{0,20}PRIVATE KEY( BLOCK)?-----/g;
/**
 * Matches a line's text. A line ends at a real newline or, in a string literal, at `\n` or `\r`, which is matched
 * separately.
 */
const LINE = /(?:(?!\\[rn])[^\r\n])+|\\[rn]/g;
/**
 * Base64 at the end of a line. A line number, a path or a quote may precede it, and the end of a string literal may
 * follow.
 */
const BODY = /(?<![\w+/=])[A-Za-z\d+/]{2,}={0,2}(?=["'`,;+\s\\]*$)/;
const MIN_FULL_LINE = 40;
const MAX_KEY_LENGTH = 30_000;
/** How many other lines may precede a key's base64, such as the headers of an encrypted key. */
const MAX_OTHER_LINES = 6;

interface Line extends Hit {
  /** Whether the line is as long as a key's lines are. Only a key's last line is shorter. */
  readonly isFull: boolean;
}

/** For each line of `text` between `from` and `to`, returns the line's base64, if it has any. */
function base64Lines(text: string, from: number, to: number): (Line | undefined)[] {
  const lines = [...text.slice(from, to).matchAll(LINE)].filter(([line]) => !/^(\\[rn]|\W*)$/.test(line));
  return lines.map(({ 0: line, index }) => {
    const body = BODY.exec(line);
    if (!body) return undefined;
    const start = from + index + body.index;
    const isFull = body[0].length >= MIN_FULL_LINE && /[A-Z]/.test(body[0]);
    return { start, end: start + body[0].length, name: PRIVATE_KEY, isFull };
  });
}

/** Returns the first run of full-length lines, and the short line that may follow it. */
function leadingKeyLines(lines: readonly (Line | undefined)[]): Line[] {
  const first = lines.findIndex((line) => line?.isFull);
  if (first < 0 || first > MAX_OTHER_LINES) return [];
  const end = lines.findIndex((line, index) => index > first && !line?.isFull);
  return lines.slice(first, end < 0 ? undefined : end + 1).filter((line) => line !== undefined);
}

/** Finds the private keys in a text. Each line is a separate hit, so that masking keeps the line numbers. */
export function privateKeysIn(text: string): Hit[] {
  const boundaries = [...text.matchAll(BOUNDARY)];
  return boundaries.flatMap(({ 0: boundary, 1: kind, index }, at) => {
    if (kind === 'BEGIN') {
      const from = index + boundary.length;
      const next = boundaries[at + 1];
      const lines = base64Lines(text, from, Math.min(next?.index ?? text.length, from + MAX_KEY_LENGTH));
      return leadingKeyLines(lines).filter(({ isFull }) => isFull || next?.[1] === 'END');
    }
    const lines = base64Lines(text, Math.max(boundaries[at - 1]?.index ?? 0, index - MAX_KEY_LENGTH), index).reverse();
    const full = leadingKeyLines(lines).filter(({ isFull }) => isFull);
    // The lines are reversed here, so the key's short last line comes just before its full lines.
    const last = lines[lines.indexOf(full[0]) - 1];
    return full.length > 0 && last ? [last, ...full] : full;
  });
}
