import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { dirname, relative, sep } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import picomatch from 'picomatch';
import type { ToolInput } from '../definitions.ts';
import type { FileAnswer } from './read.ts';
import { ToolError } from './text-file.ts';

const MAX_RESULTS = 500;
const MAX_LENGTH = 40_000;
const COMMON = ['--no-config', '--hidden', '--no-require-git', '--no-messages', '--glob', '!.git'];

interface Search {
  readonly ripgrep: string;
  readonly roots: readonly string[];
  readonly signal: AbortSignal;
}

/** A pattern may be a bare name, or start at a root, at a root's parent, or at the top of the disk. */
function matcherOf(pattern: string): (path: string, root: string) => boolean {
  const matches = picomatch(pattern.replace(/^\.\//, ''), {
    dot: true,
    basename: !pattern.includes('/'),
    windows: sep === '\\',
  });
  return (path, root) =>
    [relative(root, path), relative(dirname(root), path), path].some((form) => form && matches(form));
}

async function linesUnder(
  root: string,
  args: readonly string[],
  search: Search,
  take: (line: string) => boolean,
): Promise<void> {
  const child = spawn(search.ripgrep, [...COMMON, ...args, '--', root], {
    signal: search.signal,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const reading = async (): Promise<void> => {
    for await (const line of createInterface(child.stdout)) if (!take(line)) break;
    child.stdout.destroy();
  };
  const [complaint] = await Promise.all([text(child.stderr), once(child, 'close'), reading()]);
  if (complaint && child.exitCode === 2) throw new ToolError(complaint.trim().slice(0, 2000));
}

/** Each root has a share of the results, so that a large one cannot crowd the others out. Nested roots give no doubles. */
async function collect(
  search: Search,
  args: readonly string[],
  lineOf: (line: string, root: string) => string | undefined,
): Promise<FileAnswer> {
  const found = new Set<string>();
  let length = 0;
  let isCut = false;
  for (const [index, root] of search.roots.entries()) {
    statSync(root);
    const rootsLeft = search.roots.length - index;
    const [mostResults, mostLength] = [
      found.size + (MAX_RESULTS - found.size) / rootsLeft,
      length + (MAX_LENGTH - length) / rootsLeft,
    ];
    await linesUnder(root, args, search, (printed) => {
      const line = lineOf(printed, root);
      if (line === undefined || found.has(line)) return true;
      const isFull = found.size >= mostResults || length >= mostLength;
      isCut ||= isFull;
      if (isFull) return false;
      found.add(line);
      length += line.length;
      return true;
    });
  }
  const lines = [...found].sort(new Intl.Collator('en', { numeric: true }).compare);
  return {
    output: [...lines, ...(isCut ? ['[There are more. Narrow the search.]'] : [])].join('\n') || 'Nothing was found.',
  };
}

export function glob({ pattern }: ToolInput<'glob'>, search: Search): Promise<FileAnswer> {
  // Matched here, because ripgrep's own --glob would bring ignored files back.
  const matches = matcherOf(pattern);
  return collect(search, ['--files'], (path, root) => (matches(path, root) ? path : undefined));
}

export function grep({ pattern, glob: only, ignore_case }: ToolInput<'grep'>, search: Search): Promise<FileAnswer> {
  const matches = matcherOf(only || '**');
  const args = ['--null', '--with-filename', '--line-number', '--crlf', '--max-columns=400', '--max-columns-preview'];
  return collect(search, [...args, ...(ignore_case ? ['--ignore-case'] : []), '--regexp', pattern], (line, root) =>
    matches(line.split('\0', 1)[0] as string, root) ? line.replace('\0', ':') : undefined,
  );
}
