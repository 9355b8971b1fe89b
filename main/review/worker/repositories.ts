import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { tryFs } from '../../disk/read.ts';
import { IgnoreRules } from '../../git/ignore-rules.ts';
import { isRepository } from '../../git/layout.ts';
import type { MemberPaths } from '../../sandbox/member-paths.ts';

/** The most folders searched in one member, breadth first. A member may be as large as a home directory. */
const MAX_FOLDERS = 50_000;

/** Yields the top of each repository in the members, and each member that an outside repository encloses. */
export function* findRepositories({ roots, excluded }: MemberPaths): Generator<string> {
  const visited = new Set(excluded);
  for (const root of roots.toSorted((a, b) => a.length - b.length)) {
    if (visited.has(root)) continue;
    if (!isRepository(root) && IgnoreRules.enclosing(root)) yield root;
    const queue = [{ folder: root, outer: IgnoreRules.inheritedBy(root) }];
    for (const { folder, outer } of queue) {
      visited.add(folder);
      const entries = tryFs(() => readdirSync(folder, { withFileTypes: true })) ?? [];
      const names = entries.map(({ name }) => name);
      const folders = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
      if (names.includes('.git') && isRepository(folder)) yield folder;
      const rules = outer.withRulesFrom(folder, names);
      for (const name of queue.length < MAX_FOLDERS ? folders : []) {
        const path = join(folder, name);
        if (name !== '.git' && !visited.has(path) && !rules.ignores(path, true))
          queue.push({ folder: path, outer: rules });
      }
    }
  }
}
