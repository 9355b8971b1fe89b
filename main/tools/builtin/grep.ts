import { z } from 'zod';
import { matcherOf } from '../files/path-pattern.ts';
import { searchWithRipgrep } from '../files/search.ts';
import { defineTool, searchPathField, type Tool } from '../tool.ts';

const FORMAT = ['--null', '--with-filename', '--line-number', '--crlf', '--max-columns=400', '--max-columns-preview'];

export const grep: Tool = defineTool({
  name: 'grep',
  schema: z
    .object({
      pattern: z.string().min(1).max(10_000).describe('A regular expression, as for ripgrep'),
      path: searchPathField,
      glob: z.string().max(1000).optional().describe('Search only files that match this'),
      ignore_case: z.boolean().optional(),
    })
    .describe('Search the contents of files, in all members. Ignored and binary files are left out.'),
  effect: 'read',
  describe: ({ pattern, path }) => ({ kind: 'search', title: pattern, paths: [path] }),
  runsIn: 'sandbox',
  run({ pattern, glob, ignore_case }, context) {
    const matches = matcherOf(glob || '**', context.roots, process.platform === 'win32');
    const args = [...FORMAT, ...(ignore_case ? ['--ignore-case'] : []), '--regexp', pattern];
    return searchWithRipgrep(context, args, (line, root) =>
      matches(line.split('\0', 1)[0] as string, root) ? line.replace('\0', ':') : undefined,
    );
  },
});
