import { realpathSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { IgnoreRules } from '../../git/ignore-rules.ts';
import { isRepository } from '../../git/layout.ts';
import { BY_ITSELF } from '../../git/ripgrep-options.ts';
import type { ToolInput } from '../definitions.ts';
import type { StartJob } from './job.ts';
import { matcherOf } from './path-pattern.ts';
import type { FileAnswer } from './read.ts';
import { ToolError } from './text-file.ts';

const MAX_RESULTS = 500;
const MAX_LENGTH = 40_000;
const COMMON = ['--no-config', '--hidden', '--no-messages', '--glob', '!.git'];

interface Search {
  readonly ripgrep: StartJob;
  readonly roots: readonly string[];
  readonly signal: AbortSignal;
}

/** Outside a repository, or in one that ignores it whole, only a root's own ignore files count. */
function rulesFor(root: string): readonly string[] {
  const real = realpathSync.native(root);
  return isRepository(real) || IgnoreRules.enclosing(real) ? [] : BY_ITSELF;
}

/** `take` returns whether it wants more. */
function linesUnder(
  root: string,
  args: readonly string[],
  { ripgrep, signal }: Search,
  take: (line: string) => boolean,
): Promise<void> {
  signal.throwIfAborted();
  const job = ripgrep([...COMMON, ...rulesFor(root), ...args, '--', root]);
  const stop = (): void => job.stop();
  signal.addEventListener('abort', stop);
  let unfinished = '';
  let complaint = '';
  let wantsMore = true;
  return new Promise((resolve, reject) => {
    job.run('', {
      output(text) {
        const lines = (unfinished + text).split(/\r?\n/);
        unfinished = lines.pop() as string;
        for (const line of lines) {
          // Results start with their path. The rest is ripgrep's own.
          if (!isAbsolute(line)) complaint = `${complaint}${line}\n`.slice(0, 2000);
          else if (wantsMore && !take(line)) {
            wantsMore = false;
            stop();
          }
        }
      },
      exited: (code) => (code > 1 && wantsMore && complaint ? reject(new ToolError(complaint.trim())) : resolve()),
      ended: () => signal.removeEventListener('abort', stop),
    });
  });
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
  search.signal.throwIfAborted();
  const lines = [...found].sort(new Intl.Collator('en', { numeric: true }).compare);
  return {
    output: [...lines, ...(isCut ? ['[There are more. Narrow the search.]'] : [])].join('\n') || 'Nothing was found.',
  };
}

export function glob({ pattern }: ToolInput<'glob'>, search: Search): Promise<FileAnswer> {
  // Matched here, because ripgrep's own --glob would bring ignored files back.
  const matches = matcherOf(pattern, search.roots, process.platform === 'win32');
  return collect(search, ['--files'], (path, root) => (matches(path, root) ? path : undefined));
}

export function grep({ pattern, glob: only, ignore_case }: ToolInput<'grep'>, search: Search): Promise<FileAnswer> {
  const matches = matcherOf(only || '**', search.roots, process.platform === 'win32');
  const args = ['--null', '--with-filename', '--line-number', '--crlf', '--max-columns=400', '--max-columns-preview'];
  return collect(search, [...args, ...(ignore_case ? ['--ignore-case'] : []), '--regexp', pattern], (line, root) =>
    matches(line.split('\0', 1)[0] as string, root) ? line.replace('\0', ':') : undefined,
  );
}
