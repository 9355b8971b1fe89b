import { baseName } from '../../app/paths.ts';

/** The highlighter knows most languages by their extensions, and `Makefile` and `Dockerfile` by their names. */
export function languageOf(fileName: string): string {
  const name = baseName(fileName).toLowerCase();
  return name === 'cmakelists.txt' ? 'cmake' : name.slice(name.lastIndexOf('.') + 1);
}

const MIN_STRETCH = 80;
const MAX_STRETCH = 240;

/**
 * Long code in stretches that are highlighted apart, so that only the last is done again as it grows. A cut falls
 * before an unindented line that follows a blank one where it can, since a string or a comment seldom spans that.
 */
export function stretchesOf(code: string): string[] {
  const lines = code.split('\n');
  const stretches: string[] = [];
  let start = 0;
  for (const [index, line] of lines.entries()) {
    const length = index - start;
    if (length >= MAX_STRETCH || (length >= MIN_STRETCH && lines[index - 1] === '' && /^\S/.test(line))) {
      stretches.push(lines.slice(start, index).join('\n'));
      start = index;
    }
  }
  return [...stretches, lines.slice(start).join('\n')];
}
