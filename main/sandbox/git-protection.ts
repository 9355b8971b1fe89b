// Hooks and config make Git run programs, later and outside the sandbox, so they are read-only for the agent.
import { existsSync, lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn } from '../disk/read.ts';
import { configValues, gitLayoutAt, isGitDir, localPaths } from '../git/layout.ts';
import type { PathFingerprints } from './path-fingerprints.ts';

export interface GitProtection {
  /** Files and folders that say what Git runs, or where it looks for that. Not all of them exist. */
  readonly readOnly: string[];
  /** Each repository's `hooks`. Only what exists can be mounted read-only, so a missing one has to be made. */
  readonly hookFolders: string[];
  /** A `commondir` file in a repository's own data would send Git elsewhere for its config. It never belongs there. */
  readonly forbidden: string[];
}

/** Submodule names may contain slashes, so their data can lie this deep below `modules`. */
const MAX_MODULE_DEPTH = 8;

const childrenOf = (folder: string): string[] => namesIn(folder).map((name) => join(folder, name));

function moduleDirs(folder: string, depth = 0): string[] {
  if (depth === MAX_MODULE_DEPTH) return [];
  return childrenOf(folder).flatMap((child) => (isGitDir(child) ? [child] : moduleDirs(child, depth + 1)));
}

/** For the repository at each root or, where a root is none, those directly inside it; and for their submodules. */
export function findGitProtection(
  roots: readonly string[],
  home: string,
  fingerprints: PathFingerprints,
): GitProtection {
  const found: GitProtection = { readOnly: [], hookFolders: [], forbidden: [] };
  const visited = new Set<string>();
  const pathsIn = (config: string, key: string, base: string): string[] =>
    localPaths(
      base,
      configValues(config, key).map((path) => path.replace(/^~(?=\/)/, () => home)),
    );

  function protectData(commonDir: string): void {
    if (visited.has(commonDir)) return;
    visited.add(commonDir);
    const config = join(commonDir, 'config');
    const hooks = join(commonDir, 'hooks');
    const worktrees = childrenOf(join(commonDir, 'worktrees'));
    found.hookFolders.push(hooks);
    found.forbidden.push(join(commonDir, 'commondir'));
    found.readOnly.push(
      config,
      hooks,
      ...[commonDir, ...worktrees].map((gitDir) => join(gitDir, 'config.worktree')).filter(existsSync),
      ...worktrees.map((gitDir) => join(gitDir, 'commondir')),
      ...pathsIn(config, 'path', commonDir),
    );
    for (const module of moduleDirs(join(commonDir, 'modules'))) {
      pathsIn(join(module, 'config'), 'worktree', module).forEach(protectTree);
      protectData(module);
    }
  }

  function protectTree(top: string): boolean {
    const dotGit = fingerprints.lstat(join(top, '.git'));
    const layout = dotGit && gitLayoutAt(top);
    if (!layout) return false;
    if (dotGit.isFile()) found.readOnly.push(join(top, '.git'));
    found.readOnly.push(...pathsIn(join(layout.commonDir, 'config'), 'hooksPath', top));
    protectData(layout.commonDir);
    return true;
  }

  for (const root of roots) {
    if (protectTree(root)) continue;
    if (isGitDir(root)) protectData(root);
    else
      childrenOf(root)
        .filter((child) => existsSync(join(child, '.git')))
        .forEach(protectTree);
  }
  return found;
}

/** No mount can forbid one new name in a writable folder, so such a file is taken away again. Returns what was. */
export function removeForbidden({ forbidden }: { readonly forbidden: readonly string[] }): string[] {
  return forbidden.filter((path) => {
    try {
      // A link counts though it leads nowhere yet.
      if (!lstatSync(path, { throwIfNoEntry: false })) return false;
      rmSync(path, { force: true, recursive: true });
      return true;
    } catch (error) {
      // The command has ended, and must get its result. This is tried again after the next.
      console.error(error);
      return false;
    }
  });
}
