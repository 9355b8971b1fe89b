/** A file that a reply mentions, as in `lib/view.js:16`. */
export interface FileReference {
  /** The path, with forward slashes. It may be only the end of the full path. */
  readonly path: string;
  readonly line?: number;
}

const REFERENCE = /^(?:\.\/)?((?:[a-z]:)?[\p{L}\p{N}_./@-]{1,400}\.[a-z]\w{0,9})(?:(?::|#L)(\d+)(?:[:-]L?\d+)?)?$/iu;

/**
 * Parses a file reference. A name without a slash needs a line number, since `res.json` is more often code than a file.
 */
export function parseFileReference(text: string): FileReference | undefined {
  const [, path, line] = REFERENCE.exec(text.replaceAll('\\', '/')) ?? [];
  return path && (line || path.includes('/')) ? { path, line: line ? Number(line) : undefined } : undefined;
}
