import { baseName } from '../../app/paths.ts';

/** The highlighter knows most languages by their extensions, and `Makefile` and `Dockerfile` by their names. */
export function languageOf(fileName: string): string {
  const name = baseName(fileName).toLowerCase();
  return name === 'cmakelists.txt' ? 'cmake' : name.slice(name.lastIndexOf('.') + 1);
}

/** How many lines a stretch has before it is cut at each kind of place. */
const CUT_AFTER = { topLevel: 40, blankLine: 80, anywhere: 120 };

/**
 * Long code in stretches that are highlighted apart, so that only the last is done again as it grows. A cut falls
 * before an unindented line that follows a blank one where it can, since a string or a comment seldom spans that.
 */
export function splitIntoChunks(code: string): string[] {
  const lines = code.split('\n');
  const chunks: string[] = [];
  let start = 0;
  for (const [index, line] of lines.entries()) {
    const afterBlank = /^\S/.test(line) ? 'topLevel' : 'blankLine';
    if (index - start >= CUT_AFTER[lines[index - 1] === '' ? afterBlank : 'anywhere']) {
      chunks.push(lines.slice(start, index).join('\n'));
      start = index;
    }
  }
  return [...chunks, lines.slice(start).join('\n')];
}
