import { homedir } from 'node:os';
import { resolve, sep } from 'node:path';
import type { CommandTask } from './protocol.ts';

const CHANGE = /(?:^|[\s;&|(])(?:cd|pushd|Set-Location|git -C|make -C)\s+((?:"[^"]*"|'[^']*'|\\.|[^\s;&|)"'])+)/g;
/** PowerShell has no escape that is common in a path. */
const QUOTING = sep === '/' ? /"([^"]*)"|'([^']*)'|\\(.)/g : /"([^"]*)"|'([^']*)'()/g;
const KNOWN_ONLY_TO_THE_SHELL = /[$`?]|^-|\*./;
const MAX_CHANGES = 20;

/**
 * Where a command may have been when it named a relative path, latest first. None if it went where its text does not
 * tell: no explanation is better than one that names another folder.
 */
export function directoriesOf(
  { command, cwd }: Pick<CommandTask, 'command' | 'cwd'>,
  members: readonly { readonly path: string }[],
): string[] {
  let visited = [cwd];
  for (const [, word = ''] of [...command.matchAll(CHANGE)].slice(-MAX_CHANGES)) {
    if (KNOWN_ONLY_TO_THE_SHELL.test(word)) return [];
    const target = word.replace(/^~(?=[\\/]|$)/, homedir).replace(QUOTING, '$1$2$3');
    // The change before this one may have been a subshell's, or one program's.
    const places = [visited[0] as string, cwd].map((start) => resolve(start, target));
    const found = target.endsWith('*')
      ? members
          .map(({ path }) => path)
          .filter((path) => places.some((pattern) => path.startsWith(pattern.slice(0, -1))))
      : places;
    if (found.length === 0) return [];
    visited = [...new Set([...found, ...visited])];
  }
  return visited;
}
