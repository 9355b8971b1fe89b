// Translates the paths in a Git directory into the items that the user is shown, such as branches and stashes.
import { basename, dirname, join, relative, sep } from 'node:path';
import type { GitItem } from '../../../app/undo.ts';
import { commonDirOf } from '../../git/layout.ts';
import type { Change, State } from '../entry.ts';
import { STASH_PREFIX } from './refs.ts';

/** The settings files that an undo reports. Other files, such as ORIG_HEAD, are restored without being reported. */
const SETTINGS =
  /^(config(\.worktree)?|hooks\/.*(?<!\.sample)|info\/(exclude|attributes|sparse-checkout)|objects\/info\/alternates|shallow|commondir|reftable)$/;
/** The files that mark an unfinished merge, rebase or similar operation. An undo reports these too. */
const IN_PROGRESS =
  /^((MERGE|CHERRY_PICK|REVERT)_HEAD|rebase-(merge|apply)\/(head-name|autostash)|sequencer\/todo|BISECT_LOG)$/;
const SHORT_ID = 7;

/** Converts an absolute path to its name in the Git directory, such as `refs/heads/main`. */
export const nameInGit = (gitDir: string, path: string): string => relative(gitDir, path).replaceAll(sep, '/');

/** The pseudo-path that stands for all of a repository's object files. */
export const objectsPathOf = (gitDir: string): string => join(gitDir, 'objects', '*');

/** The ref that a value of HEAD points to, or undefined if HEAD is detached. */
export const branchOf = (head = ''): string | undefined =>
  head.startsWith('ref: ') ? head.slice('ref: '.length) : undefined;

function targetOf({ content = '' }: State): string {
  return content.startsWith('ref: ') ? content.replace(/^ref: (refs\/heads\/)?/, '') : content.slice(0, SHORT_ID);
}

/**
 * Describes a change for the user, or returns undefined if it is not reported. `to` is the state that the path will
 * get.
 */
export function gitItemOf({ path, git, before, after }: Change, to: State | undefined): GitItem | undefined {
  const state = to ?? before ?? after;
  if (!git || !state) return undefined;
  const name = nameInGit(git.gitDir, path);
  // Folders are not reported, except `reftable` when Git could not read the refs in it.
  if (state.kind === 'folder' && !(name === 'reftable' && (before?.skip || after?.skip))) return undefined;
  const commonDir = commonDirOf(git.gitDir);
  const item = {
    path,
    repository: basename(commonDir) === '.git' ? dirname(commonDir) : commonDir,
    ...(!to && { isRemoved: true }),
  };
  if (state.kind === 'objects') return { ...item, kind: 'objects', name: '' };
  if (name === 'index') return { ...item, kind: 'index', name };
  const isCutShort = name === 'logs/HEAD' && before && (after?.size ?? 0) < before.size;
  // In the reftable format, ORIG_HEAD and similar names are refs too.
  if (state.kind !== 'ref' || !/^(HEAD$|refs\/)/.test(name))
    return SETTINGS.test(name) || IN_PROGRESS.test(name) || isCutShort ? { ...item, kind: 'file', name } : undefined;
  if (name.startsWith('refs/remotes/')) return undefined;
  if (name.startsWith(STASH_PREFIX)) return { ...item, kind: 'stash', name: state.content?.split('\t')[1] ?? '' };
  const ref = { ...item, ...(to && { target: targetOf(to) }) };
  if (name === 'HEAD') return { ...ref, kind: 'head', name };
  const [, group, short = name] = /^refs\/(heads|tags)\/(.*)$/s.exec(name) ?? [];
  return { ...ref, kind: group === undefined ? 'ref' : group === 'heads' ? 'branch' : 'tag', name: short };
}

/**
 * The files in a Git directory that are not copied: locks, caches, the files of running programs, and those that are
 * read as refs instead.
 */
const NOT_COPIED = /\.lock$|^(HEAD|packed-refs|logs\/refs\/stash|gc\.pid|fsmonitor.*|cursor|lfs\/(?!objects$).*)$/;

export const isCopiedGitFile = (gitDir: string, path: string): boolean => !NOT_COPIED.test(nameInGit(gitDir, path));

/**
 * Whether an undo removes this folder with everything in it, rather than only when it is empty. That applies to a Git
 * directory and its main folders, whose files do not all have steps of their own.
 */
export const isRemovedRecursively = ({ path, git }: Pick<Change, 'path' | 'git'>): boolean =>
  git !== undefined && ['', 'objects', 'refs', 'reftable', 'logs', 'lfs'].includes(nameInGit(git.gitDir, path));
