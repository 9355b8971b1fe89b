// The context of a folder: the facts, mostly inherited from its parents, that decide how a scan treats its entries.
import { basename } from 'node:path';
import { IgnoreRules } from '../../git/ignore-rules.ts';
import { gitLayoutAt, repositoryAround } from '../../git/layout.ts';
import type { Rank } from '../entry.ts';
import { nameInGit } from '../git/items.ts';
import { type Environment, isEnvironment, isPackageFolder, readEnvironment } from './environments.ts';
import {
  isAlwaysToolFolderName,
  isBuildFolderName,
  isTaggedAsCache,
  isToolFolderInCache,
  isToolFolderName,
} from './rebuildable.ts';
import type { Repositories, Repository } from './repository.ts';

export interface FolderContext {
  readonly root: string;
  readonly rules: IgnoreRules;
  /** The work tree that contains the folder. */
  readonly repository?: Repository;
  /** The Git directory that is or contains the folder. */
  readonly gitDir?: string;
  /** Whether this is a folder of Git or LFS object files. */
  readonly holdsObjects?: boolean;
  readonly isIgnored?: boolean;
  /**
   * The build folder that is or contains the folder: an ignored folder with a name such as `build`, or one with a
   * CACHEDIR.TAG.
   */
  readonly buildFolder?: string;
  /** Whether this folder, or one above it, has a CACHEDIR.TAG. */
  readonly isTagged?: boolean;
  /** The Python or conda environment around the entries. */
  readonly environment?: Environment;
  /** Whether a tool can rebuild the folder. Only files that Git tracks or a file tool writes are then copied. */
  readonly isRebuildable?: boolean;
  /** Whether the root is an extra writable path. */
  readonly isExtra?: boolean;
}

const OBJECT_FOLDER = /^(objects(?!\/info(\/|$))|lfs\/objects)(\/|$)/;

/** A key for a context. Contexts with equal keys treat a folder's entries alike. */
export function keyOf(context: FolderContext): string {
  const { rules, environment, isTagged, repository, gitDir, isIgnored, buildFolder, isRebuildable, isExtra } = context;
  const flags = [environment, isTagged, repository, gitDir, isIgnored, buildFolder, isRebuildable, isExtra];
  return rules.key + flags.reduce((bits, flag) => bits * 2 + (flag ? 1 : 0), 0) + (environment?.stamp ?? '');
}

export function rankOf({ gitDir, buildFolder, isExtra }: FolderContext): Rank | undefined {
  if (gitDir) return 'git';
  return buildFolder ? 'output' : isExtra ? 'extra' : undefined;
}

/** The context that a root inherits from the repository around it, if there is one. */
export function contextOfRoot(root: string, isExtra: boolean, repositories: Repositories): FolderContext {
  const top = repositoryAround(root);
  const layout = top === undefined ? undefined : gitLayoutAt(top);
  const repository = top !== undefined && layout ? repositories.at(top, layout) : undefined;
  return { root, rules: IgnoreRules.inheritedBy(root), repository, isExtra };
}

/** The context that a subfolder inherits from its parent, before its own content is known. */
export function inheritedContext(
  parent: FolderContext,
  folder: string,
  path: string,
  siblings: readonly string[],
): FolderContext {
  if (parent.gitDir) return { ...parent, holdsObjects: OBJECT_FOLDER.test(nameInGit(parent.gitDir, path)) };
  const name = basename(path);
  if (parent.isRebuildable || name === '.git') return parent;
  const isOwnedByTool =
    (parent.environment && isPackageFolder(parent.environment, path, siblings)) ||
    (parent.isTagged && isToolFolderInCache(name, basename(folder), siblings));
  if (isOwnedByTool) return { ...parent, isRebuildable: true };
  if (!(parent.isIgnored || parent.rules.ignores(path, true))) return parent;
  return {
    ...parent,
    isIgnored: true,
    buildFolder: parent.buildFolder ?? (isBuildFolderName(name) ? path : undefined),
    isRebuildable: isToolFolderName(name, basename(folder), siblings),
  };
}

/**
 * Whether a folder is a Git directory. A `.git` folder always is, even if damaged. A bare repository that an outer
 * repository tracks, such as a test fixture, is treated as ordinary files.
 */
function isGitDir(inherited: FolderContext, folder: string, names: readonly string[]): boolean {
  if (basename(folder) === '.git') return true;
  const hasLayout = names.includes('HEAD') && (names.includes('objects') || names.includes('commondir'));
  return hasLayout && (inherited.gitDir !== undefined || !inherited.repository?.tracks(folder));
}

/**
 * The context inside a folder, once its names are known. `wasGitDir` means that the last snapshot treated it as a Git
 * directory.
 */
export function contextInside(
  inherited: FolderContext,
  folder: string,
  names: readonly string[],
  wasGitDir: boolean,
  repositories: Repositories,
): FolderContext {
  const { root, rules, isExtra } = inherited;
  if (inherited.holdsObjects) return inherited;
  if (wasGitDir || isGitDir(inherited, folder, names)) return { root, rules, isExtra, gitDir: folder };
  if (inherited.gitDir) return inherited;
  const inner = rules.withRulesFrom(folder, names);
  const layout = names.includes('.git') ? gitLayoutAt(folder) : undefined;
  if (layout) return { root, rules: inner, isExtra, repository: repositories.at(folder, layout) };
  const context = inner === rules ? inherited : { ...inherited, rules: inner };
  if (folder === root || inherited.isRebuildable) return context;
  if (isEnvironment(names)) return { ...context, environment: readEnvironment(folder) };
  if (!isTaggedAsCache(names)) return context;
  // A cache such as `.mypy_cache` ignores itself with a .gitignore of its own, so its parent does not list it as ignored.
  const isRebuildable = isAlwaysToolFolderName(basename(folder));
  return { ...context, isTagged: true, buildFolder: context.buildFolder ?? folder, isRebuildable };
}
