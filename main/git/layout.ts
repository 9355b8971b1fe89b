// Reads where Git keeps a repository's parts. Git itself is not run: these files are a member's, and so untrusted.

import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isNetworkPath, isWithin, samePath } from '../../app/paths.ts';
import type { GitData } from '../../app/workspace.ts';
import { readSmallFile, realPathOf } from '../disk/read.ts';

/** Resolved, and without shares: a look at one would send the user's credentials to the server that a file names. */
export const localPaths = (base: string, named: readonly string[]): string[] =>
  named.map((path) => resolve(base, path)).filter((path) => !isNetworkPath(path));

/** Follows a file that holds one path, relative to the file's own folder. */
function follow(file: string, prefix = ''): string | undefined {
  const text = readSmallFile(file).trim();
  const [path] = text !== '' && text.startsWith(prefix) ? localPaths(dirname(file), [text.slice(prefix.length)]) : [];
  return path && realPathOf(path);
}

/** The values of one key in a Git config file, in whichever section. */
export function configValues(file: string, key: string): string[] {
  const entries = readSmallFile(file).matchAll(new RegExp(`^\\s*${key}\\s*=\\s*"?(.+?)"?\\s*$`, 'gim'));
  return [...entries].map((entry) => entry[1] as string);
}

export interface GitLayout {
  /** Holds HEAD and the index. */
  readonly gitDir: string;
  /** Holds objects, refs, hooks and config. It differs from `gitDir` in a linked worktree. */
  readonly commonDir: string;
}

/** The same as `commonDir`, from the path alone, so that it holds for a directory that has been deleted too. */
export const commonDirOf = (gitDir: string): string =>
  basename(dirname(gitDir)) === 'worktrees' && !gitDir.endsWith('.git') ? dirname(dirname(gitDir)) : gitDir;

export const isGitDir = (path: string): boolean =>
  readSmallFile(join(path, 'HEAD')) !== '' && realPathOf(join(path, 'objects')) !== undefined;

/** The layout of the repository whose top is `folder`, if it is one. */
export function gitLayoutAt(folder: string): GitLayout | undefined {
  const gitDir = follow(join(folder, '.git'), 'gitdir: ') ?? realPathOf(join(folder, '.git'));
  if (!gitDir) return undefined;
  const commonDir = follow(join(gitDir, 'commondir')) ?? gitDir;
  return isGitDir(commonDir) ? { gitDir, commonDir } : undefined;
}

export const isRepository = (folder: string): boolean =>
  existsSync(join(folder, '.git')) && gitLayoutAt(folder) !== undefined;

/** The top of the repository at or above `folder`. */
export function repositoryAround(folder: string): string | undefined {
  if (isRepository(folder)) return folder;
  return dirname(folder) === folder ? undefined : repositoryAround(dirname(folder));
}

/** A `.git` file can name any folder. Only data that names the member in return is the member's own. */
function pointsBack({ gitDir, commonDir }: GitLayout, member: string): boolean {
  if (gitDir !== commonDir) {
    const gitFile = follow(join(gitDir, 'gitdir'));
    return (
      dirname(gitDir) === join(commonDir, 'worktrees') && gitFile !== undefined && samePath(dirname(gitFile), member)
    );
  }
  return localPaths(gitDir, configValues(join(gitDir, 'config'), 'worktree')).some(
    (path) => realPathOf(path) === member,
  );
}

/** The Git data outside a member that a commit in it writes to, with the switch at its default. */
export function findGitData(member: string): GitData | undefined {
  for (let folder = member; ; folder = dirname(folder)) {
    const layout = gitLayoutAt(folder);
    if (layout) {
      if (isWithin(layout.commonDir, member)) return undefined;
      const isOwn = folder === member && pointsBack(layout, member);
      return { kind: isOwn ? 'own' : 'enclosing', path: layout.commonDir, writable: isOwn };
    }
    if (dirname(folder) === folder) return undefined;
  }
}
