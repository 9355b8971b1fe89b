// Git's hooks and config can make it run programs later, outside the sandbox, so they are read-only for the agent.
import { existsSync, lstatSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Places } from '../disk/places.ts';
import { namesIn, tryLstat } from '../disk/read.ts';
import { configValues, gitLayoutAt, isGitDir, localPaths } from '../git/layout.ts';
import type { PathFingerprints } from './path-fingerprints.ts';

export interface GitProtection {
  /** The files and folders that decide what Git runs, or where it reads its config. Not all of them exist. */
  readonly readOnly: string[];
  /**
   * Each repository's `hooks` folder. Only an existing path can be mounted read-only, so a missing folder must be
   * created.
   */
  readonly hookFolders: string[];
  /**
   * Files that must not be created. A `commondir` file in a repository's main Git directory would redirect Git to
   * another config.
   */
  readonly forbidden: string[];
}

/** How deep to search below `modules`. A submodule's name may contain slashes, which nest its Git directory. */
const MAX_MODULE_DEPTH = 8;

/** Git's own limit on nested includes. */
const MAX_INCLUDE_DEPTH = 10;

const childrenOf = (folder: string): string[] => namesIn(folder).map((name) => join(folder, name));

const worktreeConfigIn = (gitDir: string): string => join(gitDir, 'config.worktree');

function moduleDirs(folder: string, depth = 0): string[] {
  if (depth === MAX_MODULE_DEPTH) return [];
  return childrenOf(folder).flatMap((child) => (isGitDir(child) ? [child] : moduleDirs(child, depth + 1)));
}

/**
 * Finds the paths to protect in the repository at each root, and in its submodules. If a root is not a repository, its
 * direct subfolders are checked instead.
 */
export function findGitProtection(
  roots: readonly string[],
  { home, configHome }: Pick<Places, 'home' | 'configHome'>,
  fingerprints: PathFingerprints,
): GitProtection {
  const found: GitProtection = { readOnly: [], hookFolders: [], forbidden: [] };
  const globalConfigs = [join(home, '.gitconfig'), join(configHome, 'git', 'config')];
  const visited = new Set<string>();
  /** Returns the paths in every setting named `key`, whatever its section. Relative paths start at `base`. */
  const configuredPaths = (config: string, key: string, base: string): string[] =>
    localPaths(
      base,
      configValues(config, key).map((path) => path.replace(/^~(?=\/)/, () => home)),
    );

  /** Returns `configs` and every file that they include through `include.path` or `includeIf.<condition>.path`. */
  function withIncludes(configs: readonly string[]): string[] {
    const all = new Set(configs);
    let latest = configs;
    for (let depth = 0; depth < MAX_INCLUDE_DEPTH && latest.length > 0; depth++) {
      latest = latest
        .flatMap((config) => configuredPaths(config, 'path', dirname(config)))
        // An included `.gitmodules` has `path` settings too, which name the submodules' folders.
        .filter((path) => !all.has(path) && !tryLstat(path)?.isDirectory());
      for (const path of latest) all.add(path);
    }
    return [...all];
  }

  function protectGitDir(commonDir: string): void {
    if (visited.has(commonDir)) return;
    visited.add(commonDir);
    const config = join(commonDir, 'config');
    const hooks = join(commonDir, 'hooks');
    const worktrees = childrenOf(join(commonDir, 'worktrees'));
    found.hookFolders.push(hooks);
    found.forbidden.push(join(commonDir, 'commondir'));
    found.readOnly.push(
      hooks,
      ...withIncludes([config, ...[commonDir, ...worktrees].map(worktreeConfigIn).filter(existsSync)]),
      ...worktrees.map((gitDir) => join(gitDir, 'commondir')),
    );
    for (const module of moduleDirs(join(commonDir, 'modules'))) {
      // `core.worktree` names the submodule's working folder.
      configuredPaths(join(module, 'config'), 'worktree', module).forEach(protectWorktree);
      protectGitDir(module);
    }
  }

  /** Protects the repository whose working folder is `top`. Returns false if `top` has no valid `.git`. */
  function protectWorktree(top: string): boolean {
    const dotGit = fingerprints.lstat(join(top, '.git'));
    const layout = dotGit && gitLayoutAt(top);
    if (!layout) return false;
    if (dotGit.isFile()) found.readOnly.push(join(top, '.git'));
    const configs = withIncludes([...globalConfigs, join(layout.commonDir, 'config'), worktreeConfigIn(layout.gitDir)]);
    found.readOnly.push(...configs.flatMap((config) => configuredPaths(config, 'hooksPath', top)));
    protectGitDir(layout.commonDir);
    return true;
  }

  for (const root of roots) {
    if (protectWorktree(root)) continue;
    if (isGitDir(root)) protectGitDir(root);
    else
      childrenOf(root)
        .filter((child) => existsSync(join(child, '.git')))
        .forEach(protectWorktree);
  }
  return found;
}

/**
 * Deletes any forbidden file that a command has created, and returns the deleted paths. The sandbox cannot always
 * prevent the creation: a read-only mount needs an existing file, and the folder around it has to stay writable.
 */
export function removeForbidden({ forbidden }: { readonly forbidden: readonly string[] }): string[] {
  return forbidden.filter((path) => {
    try {
      // A dangling symlink counts too, since its target may be created later.
      if (!lstatSync(path, { throwIfNoEntry: false })) return false;
      rmSync(path, { force: true, recursive: true });
      return true;
    } catch (error) {
      // The command has ended and must still return its result. The deletion is retried after the next command.
      console.error(error);
      return false;
    }
  });
}
