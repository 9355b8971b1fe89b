import { posix, win32 } from 'node:path';

interface Launch {
  readonly argv: readonly string[];
  readonly cwd: string;
  /** Whether the first argument is the app's own path, as it is when Electron runs from source. */
  readonly hasAppPath: boolean;
  readonly windows: boolean;
}

/** Returns the paths on a command line, made absolute. After `--`, a word that starts with a dash is a path too. */
export function launchPaths({ argv, cwd, hasAppPath, windows }: Launch): string[] {
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const words = [...argv.slice(1, end).filter((word) => !word.startsWith('-')), ...argv.slice(end + 1)];
  return words
    .slice(hasAppPath ? 1 : 0)
    .filter((word) => word !== '')
    .map((word) => {
      // A Linux desktop's application menu passes URIs.
      if (/^file:\/\//i.test(word)) return word;
      // PowerShell completes a folder as `"C:\my game\"`. The last backslash escapes the quote, so the argument arrives
      // ending in a quote, which is turned back into a backslash here.
      return windows ? win32.resolve(cwd, word.replace(/"$/, '\\')) : posix.resolve(cwd, word);
    });
}
