/** A file that a reply names, as in `lib/view.js:16`. */
export interface FileReference {
  /** With `/`, and perhaps only the end of the whole. */
  readonly path: string;
  readonly line?: number;
}

const REFERENCE = /^(?:\.\/)?((?:[a-z]:)?[\p{L}\p{N}_./@-]{1,400}\.[a-z]\w{0,9})(?:(?::|#L)(\d+)(?:[:-]L?\d+)?)?$/iu;

/** A bare name needs a line number: `res.json` is more often code than a file. */
export function referenceIn(text: string): FileReference | undefined {
  const [, path, line] = REFERENCE.exec(text.replaceAll('\\', '/')) ?? [];
  return path && (line || path.includes('/')) ? { path, line: line ? Number(line) : undefined } : undefined;
}
