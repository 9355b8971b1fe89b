import { baseName } from '../../app/paths.ts';

/** Returns the highlighter's name for a file's language: the extension, or the whole name, as for `Makefile`. */
export function languageOf(fileName: string): string {
  const name = baseName(fileName).toLowerCase();
  return name === 'cmakelists.txt' ? 'cmake' : name.slice(name.lastIndexOf('.') + 1);
}

/** The minimum number of lines in a chunk before it is split at each kind of position. */
const MIN_CHUNK_LINES = { topLevel: 40, blankLine: 80, anywhere: 120 };

/**
 * Splits long code into chunks that are highlighted separately, so that only the last is redone while code streams in.
 * It prefers to split before an unindented line that follows a blank one, since strings and comments seldom span that.
 */
export function splitIntoChunks(code: string): string[] {
  const lines = code.split('\n');
  const chunks: string[] = [];
  let start = 0;
  for (const [index, line] of lines.entries()) {
    const afterBlank = /^\S/.test(line) ? 'topLevel' : 'blankLine';
    if (index - start >= MIN_CHUNK_LINES[lines[index - 1] === '' ? afterBlank : 'anywhere']) {
      chunks.push(lines.slice(start, index).join('\n'));
      start = index;
    }
  }
  return [...chunks, lines.slice(start).join('\n')];
}
