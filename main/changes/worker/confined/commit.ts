import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ChangedFile, CommitResult } from '../../../../app/changes.ts';
import type { Variables } from '../../../sandbox/environment.ts';
import { gitLayoutAt, repositoryAround } from '../../../workspace/git-layout.ts';
import { faultOf, type Git, gitIn, nameIn, namesOf } from './git.ts';

/** Hooks run linters and tests. */
const TIMEOUT_MS = 600_000;
const FROM_INPUT = ['--pathspec-from-file=-', '--pathspec-file-nul'];

/** Marked one by one: hooks would inherit --literal-pathspecs, and their own patterns would match nothing. */
const listed = (names: readonly string[]): string => names.map((name) => `:(literal)${name}`).join('\0');

async function namesInDiff(git: Git, option: string): Promise<string[]> {
  const names = await git(['diff', option, '--name-only', '-z', '--no-renames', '--no-relative']);
  return names.toString().split('\0').slice(0, -1);
}

/** Git allows a merge no partial commit. True if it would be a whole one: nothing is staged, or in conflict, besides. */
async function concludesMerge(git: Git, top: string, files: readonly ChangedFile[]): Promise<boolean> {
  const gitDir = gitLayoutAt(top)?.gitDir;
  if (!gitDir || !existsSync(join(gitDir, 'MERGE_HEAD')) || files.some(({ status }) => status === 'conflicted'))
    return false;
  return new Set(await namesInDiff(git, '--cached')).isSubsetOf(new Set(namesOf(top, files)));
}

/** Newer versions of Git refuse to include a file whose deletion is staged, so a merge names only what is not staged. */
async function unstagedAmong(git: Git, root: string, top: string, names: readonly string[]): Promise<string[]> {
  const unstaged = await namesInDiff(git, '--ignore-submodules=dirty');
  return [...new Set(unstaged.map((name) => nameIn(root, join(top, name)))).intersection(new Set(names))];
}

/** `--only` takes the files from the disk, and leaves all else in the index as it is. */
export async function commit(
  variables: Variables,
  root: string,
  files: readonly ChangedFile[],
  message: string,
): Promise<CommitResult> {
  const git = gitIn(root, variables, [], TIMEOUT_MS);
  const top = repositoryAround(root) ?? root;
  const fresh = files.filter(({ status }) => status === 'untracked');
  const untracked = listed(namesOf(root, fresh));
  try {
    const isMerge = await concludesMerge(git, top, files);
    if (untracked) await git(['add', '--intent-to-add', ...FROM_INPUT], untracked);
    try {
      const chosen = namesOf(root, files);
      const names = isMerge ? await unstagedAmong(git, root, top, chosen) : chosen;
      const scope = isMerge && names.length === 0 ? [] : [isMerge ? '--include' : '--only', ...FROM_INPUT];
      await git(['commit', '--quiet', `--message=${message}`, ...scope], listed(names));
    } catch (error) {
      if (untracked) await git(['rm', '--quiet', '--cached', '--force', ...FROM_INPUT], untracked);
      throw error;
    }
    return { root, commit: (await git(['rev-parse', '--short', 'HEAD'])).toString().trim() };
  } catch (error) {
    return { root, fault: faultOf(error) };
  }
}
