import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { tryFs } from '../../disk/read.ts';
import { IgnoreRules } from '../../git/ignore-rules.ts';
import { isRepository } from '../../git/layout.ts';
import type { MemberPaths } from '../../sandbox/member-paths.ts';

/** In each member, shallowest first. A home directory has no end of them. */
const MAX_FOLDERS = 50_000;

/** The tops of the repositories in the members, and the members that a repository outside all of them encloses. */
export function* findRepositories({ roots, excluded }: MemberPaths): Generator<string> {
  const seen = new Set(excluded);
  for (const root of roots.toSorted((a, b) => a.length - b.length)) {
    if (seen.has(root)) continue;
    if (!isRepository(root) && IgnoreRules.enclosing(root)) yield root;
    const queue = [{ folder: root, outer: IgnoreRules.above(root) }];
    for (const { folder, outer } of queue) {
      seen.add(folder);
      const entries = tryFs(() => readdirSync(folder, { withFileTypes: true })) ?? [];
      const names = entries.map(({ name }) => name);
      const folders = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
      if (names.includes('.git') && isRepository(folder)) yield folder;
      const rules = outer.inside(folder, names);
      for (const name of queue.length < MAX_FOLDERS ? folders : []) {
        const path = join(folder, name);
        if (name !== '.git' && !seen.has(path) && !rules.ignores(path, true))
          queue.push({ folder: path, outer: rules });
      }
    }
  }
}
