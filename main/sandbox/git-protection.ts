// Hooks and config make Git run programs, later and outside the sandbox, so they are read-only for the agent.
import { existsSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { namesIn } from '../disk/look.ts';
import { configValues, gitLayoutAt, isGitDir } from '../workspace/git-layout.ts';
import type { Survey } from './survey.ts';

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
export function findGitProtection(roots: readonly string[], home: string, survey: Survey): GitProtection {
  const found: GitProtection = { readOnly: [], hookFolders: [], forbidden: [] };
  const visited = new Set<string>();
  const expand = (base: string, path: string): string =>
    resolve(
      base,
      path.replace(/^~(?=\/)/, () => home),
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
      ...configValues(config, 'path').map((included) => expand(dirname(config), included)),
    );
    for (const module of moduleDirs(join(commonDir, 'modules'))) {
      for (const worktree of configValues(join(module, 'config'), 'worktree')) protectTree(resolve(module, worktree));
      protectData(module);
    }
  }

  function protectTree(top: string): boolean {
    const dotGit = survey.entry(join(top, '.git'));
    const layout = dotGit && gitLayoutAt(top);
    if (!layout) return false;
    if (dotGit.isFile()) found.readOnly.push(join(top, '.git'));
    found.readOnly.push(
      ...configValues(join(layout.commonDir, 'config'), 'hooksPath').map((path) => expand(top, path)),
    );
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
  const planted = forbidden.filter((path) => existsSync(path));
  for (const path of planted) rmSync(path, { force: true, recursive: true });
  return planted;
}
