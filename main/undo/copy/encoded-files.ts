// Git converts a file with the attribute `working-tree-encoding`, and the blob may still have the file's size.
import { dirname, join, relative, sep } from 'node:path';
import ignore from 'ignore';
import { readSmallFile } from '../../disk/read.ts';
import type { TreeDraft } from '../store/tree.ts';

type PathTest = (path: string) => boolean;

const ATTRIBUTES = '.gitattributes';

function testsIn(folder: string): PathTest[] {
  const lines = readSmallFile(join(folder, ATTRIBUTES)).split('\n');
  const patterns = lines.flatMap((line) => /^\s*([^#\s]\S*)\s.*working-tree-encoding=/.exec(line)?.[1] ?? []);
  if (patterns.length === 0) return [];
  // Macros and quoted patterns are not worked out: any file may be meant.
  if (patterns.some((pattern) => /^("|\[attr\])/.test(pattern))) return [() => true];
  const matcher = ignore({ allowRelativePaths: true }).add(patterns);
  return [(path) => matcher.ignores(relative(folder, path).replaceAll(sep, '/'))];
}

/** Returns a test for whether an attributes file in the work tree at `top` may give a file an encoding. */
export function encodedFileTest(draft: TreeDraft, top: string): (folder: string, name: string) => boolean {
  const byFolder = new Map<string, PathTest[]>();
  function testsFor(folder: string): PathTest[] {
    let tests = byFolder.get(folder);
    if (!tests) {
      const outer = folder === top || dirname(folder) === folder ? [] : testsFor(dirname(folder));
      // A folder above the root has no listing.
      tests = draft.get(folder)?.names.includes(ATTRIBUTES) === false ? outer : [...outer, ...testsIn(folder)];
      byFolder.set(folder, tests);
    }
    return tests;
  }
  return (folder, name) => testsFor(folder).some((test) => test(join(folder, name)));
}
